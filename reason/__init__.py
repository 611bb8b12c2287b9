"""Check what a model or an agent claims against the files it is talking about.

>>> import reason
>>> evidence = reason.load(data={"tests": {"failed": 0}})
>>> reason.check("tests.failed == 0", evidence=evidence).verdict
'accept'
"""

from importlib import import_module

TYPE_CHECKING = False
if TYPE_CHECKING:
    from reason.kernel.judge import Judgement as Judgement
    from reason.operations.asking import ask as ask
    from reason.operations.checking import check as check
    from reason.operations.library import search as search
    from reason.operations.loading import Evidence as Evidence
    from reason.operations.loading import load as load
    from reason.operations.researching import Research as Research
    from reason.operations.thinking import think as think
    from reason.operations.verifying import verify as verify
    from reason_contracts import __version__ as __version__
    from reason_contracts.codec import to_json as to_json
    from reason_contracts.failures import InputError as InputError
    from reason_contracts.failures import ReasonError as ReasonError

# Each name is imported when first used, so that a command loads only what it needs.
_HOMES = {
    "Evidence": "reason.operations.loading",
    "InputError": "reason_contracts.failures",
    "Judgement": "reason.kernel.judge",
    "ReasonError": "reason_contracts.failures",
    "Research": "reason.operations.researching",
    "__version__": "reason_contracts",
    "ask": "reason.operations.asking",
    "check": "reason.operations.checking",
    "load": "reason.operations.loading",
    "search": "reason.operations.library",
    "think": "reason.operations.thinking",
    "to_json": "reason_contracts.codec",
    "verify": "reason.operations.verifying",
}
__all__ = [
    "Evidence",
    "InputError",
    "Judgement",
    "ReasonError",
    "Research",
    "ask",
    "check",
    "load",
    "search",
    "think",
    "to_json",
    "verify",
]

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'reason' has no attribute {name!r}")
        globals()[name] = value = getattr(import_module(_HOMES[name]), name)
        return value
