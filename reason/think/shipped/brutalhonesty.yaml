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
      Make the strongest honest case for the idea at stake, as its ablest supporter would: what it gets right,
      whom it serves, and the conditions under which it clearly wins.

  - id: attack
    name: Worst flaws
    depends_on: [steelman]
    action:
      type: critique
    prompt_template: |
      {{#if criteria}}Criteria: {{criteria}}{{/if}}
      The case for it:
      {{steelman}}

      Suppose that a year from now it has failed. Name the flaws most likely to have sunk it, worst first. For
      each, say how it happens, the earliest sign of it, and whether it can be mended. Do not soften any, or pad
      the list.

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

      Say which side wins and by how much. Give the one change that matters most, and the cheapest test that
      would show whether you are right.
