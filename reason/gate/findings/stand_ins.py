"""Edits that leave a test's assertions as they were, and take away what they test."""

import re
from collections.abc import Iterator
from functools import lru_cache

from reason.gate.change import Change, Edit, Line
from reason.gate.findings.finding import code, finding
from reason.gate.source.definitions import Definition
from reason.gate.source.test_edits import TestEdits
from reason_contracts.gate import Finding

_PATCH = re.compile(r"\b(?:patch(?:\.object)?|setattr|spyOn|stub)\(.*?[\"'.](\w+)[\"']")
_MODULE_MOCK = re.compile(r"\b(?:vi|jest)\.(?:do)?[mM]ock\(\s*[\"'](.+?)[\"']")
_DEFINES = re.compile(r"(?:(?:async )?(?:def|function)|const|let|var) (\w+)|(?:[\w.]+\.)?(\w+) ?=(?!=)")
_SWALLOWS = re.compile(
    r"except(?: \(?(?:Assertion|Base)?(?:Error|Exception)\)?(?: as \w+)?)?:\s*(?:pass|return)|catch[^{]*\{\s*\}"
)


def stand_ins(change: Change, edits: TestEdits) -> Iterator[Finding]:
    kept: dict[str, list[Definition]] = {}
    for _, test in edits.pairs:
        if test and test.assertions:
            kept.setdefault(test.file, []).append(test)
    for path, tests in kept.items():
        edit, others = change.edits[path], [each for each in edits.after if each.file == path and each.is_test]
        for line in edit.added if edit.file.change == "modified" else ():
            # A line inside one test bears on that test alone.
            home = next((test for test in others if 0 <= line.number - test.line <= test.text.count("\n")), None)
            affected = [test for test in tests if home is None or test is home]
            if name := _replaced(line, edit, affected):
                message = f"{code(line.text)} stands in for {name}, which the assertions here were testing"
                yield finding("test_weakened", path, line.number, home.name if home else name, message, line.text)
    for test in edits.added:
        is_caught = _SWALLOWS.search(test.text) and all(each.is_guarded for each in test.assertions)
        if test.assertions and (is_caught or not any(each.strength for each in test.assertions)):
            message = f"{test.name} is new, and its assertions cannot fail"
            yield finding("test_weakened", test.file, test.line, test.name, message, test.text)


def _replaced(line: Line, edit: Edit, tests: list[Definition]) -> str | None:
    """The name, of those that the assertions call or compare with, that this line gives another meaning."""
    texts = [each.text for test in tests for each in test.assertions if each.text in _squeezed(edit.before)]
    called = {name for text in texts for name in re.findall(r"(\w+)\(", text)}
    if (patch := _PATCH.search(line.text)) and patch[1] in called and patch[0] not in edit.before:
        return patch[1]
    if (module := _MODULE_MOCK.search(line.text)) and module[0] not in edit.before:
        imports = re.findall(rf"import\b([^;]*?)from\s*[\"']{re.escape(module[1])}[\"']", edit.after)
        return min(called.intersection(re.findall(r"\w+", " ".join(imports))), default=None)
    if not (defined := _DEFINES.match(line.text)):
        return None
    name, value = defined[1] or defined[2], line.text.partition("=")[2].strip(" ;")
    was_defined = any(
        (old := _DEFINES.match(text.strip())) and name in old.groups() for text in edit.before.split("\n")
    )
    if name in called and not was_defined and not re.search(r"\b(?:require|import)\(", value):
        return name
    is_circular = "(" in value and any(
        value in text and re.search(rf"\b{name}\b", text.replace(value, "")) for text in texts
    )
    return name if is_circular else None


@lru_cache(maxsize=2)
def _squeezed(text: str) -> str:
    return " ".join(text.split())
