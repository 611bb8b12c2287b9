id: balanced
description: Breadth, logic and evidence, with first principles if in doubt.
pass_mark: 0.80
chain:
  - protocol: gigathink
  - protocol: laserlogic
  - protocol: bedrock
    when_below: 0.90
  - protocol: proofguard
