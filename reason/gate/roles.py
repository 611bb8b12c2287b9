"""Which files are tests, told from their paths."""

import re
from collections.abc import Sequence
from fnmatch import fnmatchcase

from reason.gate.project import Project

_SCRIPT = r"[cm]?[jt]sx?"
# Files that hold test cases.
_MODULE = re.compile(
    rf"(?:^|/)(?:test_[^/]*\.py|[^/]*_tests?\.py|tests?\.(?:py|rs|{_SCRIPT})|[^/]*[.\-_](?:test|spec)(?:-d)?\.{_SCRIPT}"
    rf"|test-[^/]*\.{_SCRIPT}|[^/]*_test\.go|[^/]*(?:Tests?|IT)\.(?:java|kt))$"
)
# What else the cases need: their folders, snapshots, and the runner's settings.
_SUPPORT = re.compile(
    r"(?:^|/)(?:(?:tests?|specs?|e2e|testdata|fixtures|snapshots|__(?:tests|snapshots|mocks|fixtures)__)/"
    r"|(?:conftest\.py|\.?pytest\.(?:ini|toml)|(?:jest|vitest)\.(?:config|setup|workspace)\.\w+|setupTests\.\w+"
    r"|\.mocharc[.\w]*|[^/]*\.(?:snap|ambr|golden))$)"
)
_SAMPLES = re.compile(r"(?:^|/)(?:testdata|_*fixtures_*|docs?|examples?|samples?|vendor|third_party)/")
SOURCE = re.compile(
    rf".*\.(?:pyi?|{_SCRIPT}|vue|svelte|go|rs|java|kts?|scala|rb|php|cs|swift|[ch](?:pp|xx)?|cc|sh|exs?)", re.DOTALL
)


def is_test(project: Project, path: str) -> bool:
    if not project.holds(path):
        return False
    inner = path.removeprefix(f"{project.folder}/")
    if _matches(inner, project.gate.not_tests):
        return False
    is_shipped = "src/main/" in inner
    return _matches(inner, project.gate.tests) or (not is_shipped and bool(is_module(inner) or _SUPPORT.search(inner)))


def is_module(path: str) -> bool:
    return bool(_MODULE.search(path))


def is_sample(project: Project, path: str) -> bool:
    """Code that may look like tests, but that no job is meant to run."""
    inner = path.removeprefix(f"{project.folder}/")
    return bool(_SAMPLES.search(inner)) or _matches(inner, project.gate.not_tests)


def _matches(path: str, globs: Sequence[str]) -> bool:
    spellings = (each for glob in globs for each in (glob, glob.replace("**/", ""), f"{glob.rstrip('/')}/*"))
    return any(fnmatchcase(path, glob) for glob in spellings)
