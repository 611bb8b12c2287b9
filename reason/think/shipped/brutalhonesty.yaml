id: brutalhonesty
name: BrutalHonesty
description: Make the best case, attack it, and judge.

input:
  required: [work]
  optional: [criteria]

steps:
  - id: steelman
    name: Best case
    action:
      type: analyze
    prompt_template: |
      {{#if criteria}}Criteria: {{criteria}}{{/if}}
      Make the strongest honest case for the idea at stake.

  - id: attack
    name: Worst flaws
    depends_on: [steelman]
    action:
      type: critique
    prompt_template: |
      {{#if criteria}}Criteria: {{criteria}}{{/if}}
      The case for it:
      {{steelman}}

      Name the flaws most likely to sink it, worst first.

  - id: verdict
    name: Judgement
    depends_on: [steelman, attack]
    action:
      type: decide
    prompt_template: |
      {{#if criteria}}Criteria: {{criteria}}{{/if}}
      For:
      {{steelman}}

      Against:
      {{attack}}

      Say which side wins, and the one change that matters most.
