id: paranoid
description: Every protocol, and the evidence again if in doubt.
pass_mark: 0.95
chain:
  - protocol: gigathink
  - protocol: laserlogic
  - protocol: bedrock
  - protocol: proofguard
  - protocol: brutalhonesty
  - protocol: proofguard
    when_below: 0.95
