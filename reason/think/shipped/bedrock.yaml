id: bedrock
name: BedRock
description: Rebuild the answer from first principles.

input:
  required: [statement]
  optional: [domain]

steps:
  - id: decompose
    name: Parts
    action:
      type: analyze
    prompt_template: |
      {{#if domain}}Domain: {{domain}}{{/if}}
      Split this into the smaller questions that must be settled first.

  - id: identify_axioms
    name: Foundations
    depends_on: [decompose]
    action:
      type: generate
      min_count: 3
      max_count: 7
    prompt_template: |
      {{#if domain}}Domain: {{domain}}{{/if}}
      Parts:
      {{decompose}}

      List the basic truths that these parts rest on. Mark any that is only assumed.

  - id: reconstruct
    name: Rebuilt answer
    depends_on: [identify_axioms]
    action:
      type: synthesize
    prompt_template: |
      {{#if domain}}Domain: {{domain}}{{/if}}
      Foundations:
      {{identify_axioms}}

      Build an answer from these alone, and say where they are not enough.
