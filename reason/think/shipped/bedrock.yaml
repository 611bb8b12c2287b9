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
      Set aside what is usually done or said. What is really wanted or being claimed here? Split it into the
      smaller questions that must be settled first, and split those until each could be answered by a fact, a
      calculation or a choice of values.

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

      List the basic truths that these parts rest on. Say of each whether it is a law, a measured fact, a
      convention or an assumption, and what would follow if it were false.

  - id: reconstruct
    name: Rebuilt answer
    depends_on: [identify_axioms]
    action:
      type: synthesize
    prompt_template: |
      {{#if domain}}Domain: {{domain}}{{/if}}
      Foundations:
      {{identify_axioms}}

      Build the answer from these alone, step by step, with rough numbers where they decide it. Say where it
      departs from the usual answer, and where the foundations are not enough.
