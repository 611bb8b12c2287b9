id: gigathink
name: GigaThink
description: Look at the question from many sides.

input:
  required: [query]
  optional: [context, constraints]

steps:
  - id: identify_dimensions
    name: Angles
    action:
      type: generate
      min_count: 5
      max_count: 10
    prompt_template: |
      {{#if context}}Context: {{context}}{{/if}}
      {{#if constraints}}Constraints: {{constraints}}{{/if}}
      Name the angles from which this question can be seen, in a few words each.

  - id: explore_perspectives
    name: What each shows
    depends_on: [identify_dimensions]
    action:
      type: analyze
    prompt_template: |
      {{#if context}}Context: {{context}}{{/if}}
      {{#if constraints}}Constraints: {{constraints}}{{/if}}
      Angles:
      {{identify_dimensions}}

      Say in one sentence what each angle reveals.

  - id: synthesize
    name: Themes
    depends_on: [explore_perspectives]
    action:
      type: synthesize
    prompt_template: |
      {{#if context}}Context: {{context}}{{/if}}
      {{#if constraints}}Constraints: {{constraints}}{{/if}}
      Findings:
      {{explore_perspectives}}

      Say what these have in common, where they clash, and what answer they point to.
