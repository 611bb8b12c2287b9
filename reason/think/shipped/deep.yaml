id: deep
description: Four protocols, and an attack if in doubt.
pass_mark: 0.85
chain:
  - protocol: gigathink
  - protocol: laserlogic
  - protocol: bedrock
  - protocol: proofguard
  - protocol: brutalhonesty
    when_below: 0.85
