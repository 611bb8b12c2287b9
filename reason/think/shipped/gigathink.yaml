id: gigathink
name: GigaThink
description: Look at the question from many sides.

input:
  required: [query]
  optional: [constraints]

steps:
  - id: identify_dimensions
    name: Angles
    action:
      type: generate
      min_count: 5
      max_count: 10
    prompt_template: |
      {{#if constraints}}Constraints: {{constraints}}{{/if}}
      Name the angles from which this question should be seen: the people affected, the time scales, the costs,
      the ways in which it could go wrong, and at least one angle that the asker is unlikely to have thought of.
      Say in a line why each matters here.

  - id: explore_perspectives
    name: What each shows
    depends_on: [identify_dimensions]
    action:
      type: analyze
    prompt_template: |
      {{#if constraints}}Constraints: {{constraints}}{{/if}}
      Angles:
      {{identify_dimensions}}

      Take each angle in turn. Say what someone who cared only about it would notice, what they would conclude,
      and what fact would most change their mind. Give an example wherever one helps.

  - id: synthesize
    name: Themes
    depends_on: [explore_perspectives]
    action:
      type: synthesize
    prompt_template: |
      {{#if constraints}}Constraints: {{constraints}}{{/if}}
      Findings:
      {{explore_perspectives}}

      Find where these views agree and where they pull apart. For each conflict, say which side should weigh
      more here and why. End with the answer that they point to, and the insight that no single angle gave.
