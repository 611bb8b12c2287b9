id: laserlogic
name: LaserLogic
description: Test whether the conclusion follows.

input:
  required: [argument]
  optional: [context]

steps:
  - id: extract_claims
    name: Premises and conclusion
    action:
      type: analyze
    prompt_template: |
      {{#if context}}Context: {{context}}{{/if}}
      Set out the argument at stake: its premises, spoken or not, and then its conclusion.

  - id: detect_fallacies
    name: Faulty moves
    depends_on: [extract_claims]
    action:
      type: critique
    prompt_template: |
      {{#if context}}Context: {{context}}{{/if}}
      Argument:
      {{extract_claims}}

      Point to each faulty move in it, or say that you see none.

  - id: check_validity
    name: Does it follow?
    depends_on: [extract_claims]
    action:
      type: validate
    prompt_template: |
      {{#if context}}Context: {{context}}{{/if}}
      Argument:
      {{extract_claims}}

      Could the premises be true and the conclusion false? If so, show how.
