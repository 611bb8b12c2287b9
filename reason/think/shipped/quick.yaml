id: quick
description: A wide look and a test of the logic.
pass_mark: 0.70
chain:
  - protocol: gigathink
  - protocol: laserlogic
