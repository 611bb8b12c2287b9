"""A capture only speaks for the working tree that it was made in."""

import os
from collections.abc import Callable, Iterable
from pathlib import Path

import attrs

from reason.evidence.disk import StrPath
from reason.evidence.files import Loaded
from reason.evidence.load import Evidence
from reason.evidence.worktree import Tree, saved_form, scan, without_caches
from reason.kernel.language.undecided import Undecided
from reason.readers.ci.capture import Run

_NAMES_SHOWN = 3
_MOST_EXCUSED = 20


def named(paths: Iterable[StrPath]) -> Callable[[Path], bool]:
    """A test for the given files, and for any that this process's own output is being written to."""
    resolved = {Path(path).resolve() for path in paths}

    def excuses(file: Path) -> bool:
        try:
            return file.resolve() in resolved or any(os.path.samestat(file.stat(), os.fstat(fd)) for fd in (1, 2))
        except OSError:
            return False

    return excuses


def as_of_now(evidence: Evidence, excuses: Callable[[Path], bool], scan: Callable[[Path], Tree] = scan) -> Evidence:
    """The evidence, with each stale capture made undecided. `excuses` tells which untracked files do not count."""
    captures = {name: files for name, files in evidence.loaded.items() if isinstance(files.source.value, Run)}
    current = {name: files for name, files in captures.items() if not _is_of_another_tree(files)}
    if not current:
        return evidence
    tree = scan(next(iter(current.values())).root)
    own = {tree.path_of(path) for files in captures.values() for path in files.paths}
    own.update(*(files.source.value.report_paths for files in captures.values()))
    now, undisclosed, stale = saved_form(tree.files), saved_form(tree.undisclosed), {}
    for name, files in current.items():
        then = without_caches(files.source.value.tree)
        same = {path for path, _ in then.items() & undisclosed.items()}
        changed = sorted({path for path, _ in now.items() ^ then.items()} - own - same)
        if len(changed) <= _MOST_EXCUSED:
            excusable = (path for path in changed if path in tree.untracked or path not in now)
            changed = sorted(set(changed) - {path for path in excusable if excuses(tree.top / path)})
        if changed:
            stale[name] = _stale(files, changed)
    return evidence.replacing(stale) if stale else evidence


def _is_of_another_tree(files: Loaded) -> bool:
    record = files.records[0].file
    return bool(record and record.options and record.options.base)


def _stale(files: Loaded, changed: list[str]) -> Loaded:
    more = f" and {len(changed) - _NAMES_SHOWN:,} more" if len(changed) > _NAMES_SHOWN else ""
    message = (
        f"{files.source.label} is stale: {', '.join(changed[:_NAMES_SHOWN])}{more} changed since the command began"
    )
    reason = Undecided(
        "unqualified_evidence", message, "capture it again; have git ignore files that do not matter", "work"
    )
    records = tuple(attrs.evolve(r, file=r.file and attrs.evolve(r.file, stale=True)) for r in files.records)
    return files._replace(source=files.source._replace(value=reason, notes=(message,)), records=records)
