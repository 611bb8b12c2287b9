"""Leads imports to a copy's own code, past an editable install of the working tree.

The project's Python runs this as it starts, so it needs nothing but the standard library of Python 3.8.
"""

from __future__ import annotations

import os
import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import module_from_spec
from pathlib import Path
from types import ModuleType

_TREE, _COPY = os.environ.get("REASON_GATE_TREE", ""), os.environ.get("REASON_GATE_COPY", "")


def _in_copy(path: str) -> str:
    real = os.path.realpath(path) + os.sep
    if not path or not real.startswith(_TREE + os.sep) or real.startswith(os.path.realpath(sys.prefix) + os.sep):
        return path
    return path if real.startswith(str(Path(__file__).resolve().parent)) else _COPY + real[len(_TREE) : -1]


class _Finder:
    """For the editable installs that add a finder of their own, and no folder to `sys.path`."""

    def find_spec(self, name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        path = path and [_in_copy(folder) for folder in path]
        later = sys.meta_path[sys.meta_path.index(self) + 1 :]
        specs = (finder.find_spec(name, path, target) for finder in later if hasattr(finder, "find_spec"))
        spec = next(filter(None, specs), None)
        if not (spec and spec.origin and spec.has_location) or spec.origin.startswith(_COPY):
            return spec
        if (moved := _in_copy(spec.origin)) == spec.origin:
            return spec
        folder = Path(moved).parents[1 if spec.submodule_search_locations else 0]
        if (own := PathFinder.find_spec(name, [str(folder)])) is None:
            raise ModuleNotFoundError(f"No module named {name!r}", name=name)
        return own


def _run_the_usual_one() -> None:
    others = [folder for folder in sys.path if Path(folder) != Path(__file__).parent]
    if (spec := PathFinder.find_spec("sitecustomize", others)) and spec.loader:
        spec.loader.exec_module(module_from_spec(spec))


if __name__ == "sitecustomize":
    sys.path[:] = map(_in_copy, sys.path)
    sys.meta_path.insert(0, _Finder())
    _run_the_usual_one()
