id: proofguard
name: ProofGuard
description: Weigh a claim against separate lines of evidence. It looks things up first.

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
      State exactly what is claimed. Then name separate kinds of evidence that could settle it, each of which
      could fail independently of the others, and say what each would show if the claim were false. Mark those
      that you have been given. Invent no citation.

  - id: verify_each
    name: What each says
    depends_on: [identify_sources]
    action:
      type: validate
    prompt_template: |
      {{#if sources}}Sources: {{sources}}{{/if}}
      Lines of evidence:
      {{identify_sources}}

      For each, say what any evidence and verified findings above show, with their figures or their very
      words, and how far that can be relied on. Where you were given nothing, give what you recall of studies
      and like cases, and mark it as memory.

  - id: triangulate
    name: Balance
    depends_on: [verify_each]
    action:
      type: synthesize
    prompt_template: |
      {{#if sources}}Sources: {{sources}}{{/if}}
      Findings:
      {{verify_each}}

      Say where they agree, where they conflict, and whether any two really rest on one source. Then give your
      finding: established, likely, open or false, and the one missing piece that would settle it.
