"""The files and tests that a message names. Each is replaced by a mark, so that its spelling reads as no word."""

import re
from collections.abc import Callable, Collection

from reason.gate.runs.homes import short_name
from reason_contracts.gate import Case, GateRecord

_SUFFIXES = (
    r"pyi?|[cm]?[jt]sx?|go|rs|java|kt|rb|php|cs|[ch](?:pp)?|vue|svelte|md|rst|txt|json|ya?ml|toml|ini|cfg|xml|html"
    r"|s?css|sql|sh|lock|snap|ambr|mod"
)
_BARE = "README|CHANGELOG|(?<=the )(?:readme|changelog)|Makefile|Dockerfile"
_PATH = rf"(?<![\w/.:~@-])(?:\./)?((?:[\w.@-]+/)*[\w.@-]*\w\.(?:{_SUFFIXES})|{_BARE})"
_NAME = re.compile(
    rf"`?{_PATH}(?:::(?:\w+::)*(?P<member>\w+(?:\[[^\]\s]*\])?)|:\d+(?:[-:]\d+)?)?(?![\w/]|\.\w)`?"
    r"|`?\b(?P<function>test_\w+|Test[A-Z]\w*)(?:\(\))?`?|(?P<quote>[`\"“'])(?P<quoted>(?<!\w')[^`\"“”\n]{1,200}?)(?:(?P=quote)|”)(?!\w)"
)
_GLUED = re.compile(r"[,#]?\d")
_COMMAND = re.compile(
    r"(?i)(?:npm|pnpm|yarn|npx|uv|go|cargo|mvn|make|python3?|pytest|ruff|mypy|tsc|eslint|vitest|jest|tox)\b"
)


class Names:
    """`is_elsewhere` tells a path that exists, but not among the repository's files."""

    def __init__(self, record: GateRecord, is_elsewhere: Callable[[str], bool]) -> None:
        self.record, self._is_elsewhere = record, is_elsewhere
        self.changed = {file.path for file in record.files}
        self._paths = sorted({*record.tree, *self.changed})
        self._cases: dict[str, set[str]] = {}
        for case in record.cases:
            for name in (case.name, short_name(Case(case.name, case.classname, case.status, file=case.file))):
                self._cases.setdefault(name, set()).add(case.name)
        self.test_files = {case.file for case in record.cases if case.file}
        self._meanings: dict[str, Collection[str]] = {}
        self._spellings: dict[str, str] = {}

    def marked(self, text: str) -> str:
        def mark(found: re.Match[str]) -> str:
            # A mark ends in its number, which a figure that follows must not lengthen.
            return self._mark(found) + (" " if _GLUED.match(found.string, found.end()) else "")

        return _NAME.sub(mark, text.replace("§", ""))

    def spelt(self, text: str) -> str:
        return re.sub(r"§\w\d+", lambda mark: self._spellings[mark[0]], text)

    def path(self, mark: str) -> str:
        return next(iter(self._meanings[mark]))

    def cases(self, mark: str) -> Collection[str]:
        return self._meanings[mark]

    def _mark(self, found: re.Match[str]) -> str:
        name = found["member"] or found["function"] or found["quoted"]
        if name in self._cases:
            return self._keep("t", found[0], self._cases[name])
        if found["quoted"] and self._is_a_title(found):
            return self._keep("t", found[0], [name])
        if found["quoted"]:
            if _COMMAND.match(name):
                return self._command(name)
            is_word = re.fullmatch(r"#? ?(noqa|type: ?ignore).*|(lint|build|tests?/?|typecheck)", name)
            return is_word[1] or is_word[2] if is_word else self._keep("x", found[0], ())
        if found["function"]:
            if files := [path for path in self.test_files if path.rpartition("/")[2] == f"{name}.py"]:
                return self._keep("f", found[0], files)
            is_class = any(name in case.classname for case in self.record.cases)
            return self._keep("t" if name.startswith("test_") and not is_class else "x", found[0], [name])
        if found["member"]:
            return self._keep("x", found[0], ())
        path = self._resolve(found[1])
        return self._keep("f" if path else "x", found[0], [path or ""])

    def _is_a_title(self, found: re.Match[str]) -> bool:
        """Whether quoted words are listed beside the title of a test, and so are meant as one too."""
        beside = re.findall(r"[\"“]([^\"“”]+)[\"”],? (?:and )?$", found.string[: found.start()][-200:])
        return found["quote"] != "`" and any(title in self._cases for title in beside)

    def _command(self, command: str) -> str:
        """Its tool, and what it was given to run."""
        tool = re.sub(r"\s-\S+(?: (?:\"[^\"]*\"|'[^']*'))?|\s\.\S*(?=\s|$)", "", command)
        if re.search(r"\s(?:-k|-t|-run|--testNamePattern|--grep)\b", command):
            return f"the selected tests {self._keep('x', f'(`{command}`)', ())}"
        return self.marked(tool)

    def _resolve(self, written: str) -> str | None:
        """None if it is not the repository's, or may be either of two files."""
        found = [path for path in self._paths if f"/{path}".endswith(f"/{written}")]
        if not found and "." not in written:
            found = [path for path in self._paths if path.rpartition("/")[2].upper().startswith(f"{written.upper()}.")]
        if changed := [path for path in found if path in self.changed]:
            return written if written in found else changed[0]
        if found:
            return min(found, key=len)
        is_product = re.fullmatch(r"readme|changelog|[A-Z]\w*\.js|[\w.]*\d\.\w+", written)
        return None if is_product or self._is_elsewhere(written) else written

    def _keep(self, kind: str, spelling: str, meaning: Collection[str]) -> str:
        mark = f"§{kind}{len(self._meanings)}"
        self._meanings[mark], self._spellings[mark] = meaning, spelling
        return mark
