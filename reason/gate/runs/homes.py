"""Which file a test is in. Few runners say so outright."""

import re
from collections.abc import Collection
from functools import cache, cached_property
from pathlib import Path, PurePosixPath

from reason.gate import roles
from reason.gate.project import Project
from reason_contracts.gate import Case

_DEFINED = re.compile(r"""\b(?:func|fn|def|void) (\w+)|\b(?:it|test)(?:\.\w+)?\(\s*["'`](.+?)["'`]\s*,""")
_SUFFIXES = (".py", ".java", ".kt")


def short_name(case: Case) -> str:
    """As its definition has it, without its parameters, subtest, module or `describe` blocks."""
    if " > " in case.name or re.search(r"\.[cm]?[jt]sx?$", case.file):
        return case.name.rpartition(" > ")[2]
    return re.split(r"[\[(/{]", case.name)[0].rpartition("::")[2].strip()


class Homes:
    def __init__(self, project: Project, top: Path, paths: Collection[str]) -> None:
        self._project, self._top = project, top
        self._paths = {path for path in paths if project.holds(path)}
        self._named = cache(self._named_by)

    def of(self, case: Case) -> str:
        """Empty if it cannot be told."""
        named = self._named(case.classname or case.name) or self._named(case.file)
        if named or case.failed_to_load:
            return named
        words = set(re.findall(r"\w+", f"{case.classname} {case.name}"))
        homes = self._by_definition.get(case.name) or self._by_definition.get(short_name(case), [])
        return max(homes, key=lambda path: (len(words & set(re.findall(r"\w+", path))), -len(path)), default="")

    def _named_by(self, name: str) -> str:
        """`name` may be a path, or a dotted name that begins with a module or a class."""
        parts = name.partition("$")[0].split(".")
        stems = ("/".join(parts[:count]) for count in range(len(parts), 0, -1))
        for ending in (name, *(stem + suffix for stem in stems for suffix in _SUFFIXES)):
            paths = self._by_name.get(PurePosixPath(ending).name, ())
            if found := [path for path in paths if f"/{path}".endswith(f"/{ending}")]:
                return min(found, key=len)
        return ""

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        by_name: dict[str, list[str]] = {}
        for path in sorted(self._paths):
            by_name.setdefault(path.rpartition("/")[2], []).append(path)
        return by_name

    @cached_property
    def _by_definition(self) -> dict[str, list[str]]:
        by_name: dict[str, list[str]] = {}
        for path in sorted(filter(roles.SOURCE.fullmatch, self._paths)):
            if (path.endswith(".rs") or roles.is_test(self._project, path)) and (self._top / path).is_file():
                for function, title in _DEFINED.findall((self._top / path).read_text("utf-8", "replace")):
                    by_name.setdefault(function or title, []).append(path)
        return by_name
