"""Check what a model or an agent claims against the files it is talking about.

>>> import reason
>>> evidence = reason.load(data={"tests": {"failed": 0}})
>>> reason.check("tests.failed == 0", evidence=evidence).verdict
'accept'
"""

import sys
from importlib import import_module
from types import ModuleType

TYPE_CHECKING = False
if TYPE_CHECKING:
    from reason.api import ask as ask
    from reason.api import check as check
    from reason.api import gate as gate
    from reason.api import load as load
    from reason.api import think as think
    from reason.api import verify as verify
    from reason.evidence.load import Evidence as Evidence
    from reason.kernel.judge import Judgement as Judgement
    from reason.library.manage import search as search
    from reason.library.research import Research as Research
    from reason_contracts import __version__ as __version__
    from reason_contracts.codec import to_json as to_json
    from reason_contracts.errors import InputError as InputError
    from reason_contracts.errors import ReasonError as ReasonError

# Each name is imported when first used, so that a command loads only what it needs.
_HOMES = {
    "Evidence": "reason.evidence.load",
    "InputError": "reason_contracts.errors",
    "Judgement": "reason.kernel.judge",
    "ReasonError": "reason_contracts.errors",
    "Research": "reason.library.research",
    "__version__": "reason_contracts",
    "ask": "reason.api",
    "check": "reason.api",
    "gate": "reason.api",
    "load": "reason.api",
    "search": "reason.library.manage",
    "think": "reason.api",
    "to_json": "reason_contracts.codec",
    "verify": "reason.api",
}
__all__ = [
    "Evidence",
    "InputError",
    "Judgement",
    "ReasonError",
    "Research",
    "ask",
    "check",
    "gate",
    "load",
    "search",
    "think",
    "to_json",
    "verify",
]

if not TYPE_CHECKING:

    class _Package(ModuleType):
        """`reason.check` is a function, and also a folder. Importing the folder must not hide the function."""

        def __setattr__(self, name: str, value: object) -> None:
            if not (name in _HOMES and isinstance(value, ModuleType)):
                super().__setattr__(name, value)

    sys.modules[__name__].__class__ = _Package

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'reason' has no attribute {name!r}")
        globals()[name] = value = getattr(import_module(_HOMES[name]), name)
        return value
