id: decide
description: For choosing between options.
pass_mark: 0.85
chain:
  - protocol: laserlogic
  - protocol: bedrock
  - protocol: brutalhonesty
