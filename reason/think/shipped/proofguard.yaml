id: proofguard
name: ProofGuard
description: Weigh a claim against separate lines of evidence. It fetches nothing.

input:
  required: [claim]
  optional: [sources]

steps:
  - id: identify_sources
    name: Lines of evidence
    action:
      type: cross_reference
      min_count: 3
    prompt_template: |
      {{#if sources}}Sources: {{sources}}{{/if}}
      Name separate kinds of evidence that could settle this. Invent no citation.

  - id: verify_each
    name: What each says
    depends_on: [identify_sources]
    action:
      type: validate
    prompt_template: |
      {{#if sources}}Sources: {{sources}}{{/if}}
      Lines of evidence:
      {{identify_sources}}

      For each, say what it shows, or that you were not given it.

  - id: triangulate
    name: Balance
    depends_on: [verify_each]
    action:
      type: synthesize
    prompt_template: |
      {{#if sources}}Sources: {{sources}}{{/if}}
      Findings:
      {{verify_each}}

      Say where they agree, where they conflict, and what is still open.
