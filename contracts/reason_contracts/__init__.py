"""The documents that `reason` reads and writes, and the ways it can fail."""

__version__ = "0.2.0"
# It goes up with any release in which a check could come out differently.
ENGINE_VERSION = "2"
CONTRACTS = {"artifact": "reasoning-artifact-v1", "candidate": "reasoning-candidate-v1", "config": "reason-config-v1"}
