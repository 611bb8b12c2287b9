id: laserlogic
name: LaserLogic
description: Test whether the conclusion follows.

input:
  required: [argument]

steps:
  - id: extract_claims
    name: Premises and conclusion
    action:
      type: analyze
    prompt_template: |
      Set out the argument at stake, or if the question makes none, the argument for the answer that is favoured
      so far. Number its premises, including those that go unspoken, and state its conclusion. Mark each premise
      as known, likely or assumed, and define any term that could be taken in two ways.

  - id: detect_fallacies
    name: Faulty moves
    depends_on: [extract_claims]
    action:
      type: critique
    prompt_template: |
      Argument:
      {{extract_claims}}

      Go through it move by move. For each faulty one, quote it, name the fault, and say how much of the
      conclusion depends on it. Look hardest for a cause inferred from a correlation, a false choice, a biased
      sample and a shifting term. If it is sound, say so.

  - id: check_validity
    name: Does it follow?
    depends_on: [extract_claims]
    action:
      type: validate
    prompt_template: |
      Argument:
      {{extract_claims}}

      Try to describe a realistic case in which the premises are true and the conclusion is false. Then say
      which premise is weakest, and state the strongest conclusion that really follows.
