id: scientific
description: For forming and weighing a hypothesis.
pass_mark: 0.85
chain:
  - protocol: gigathink
  - protocol: bedrock
  - protocol: proofguard
