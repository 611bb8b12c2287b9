"""New lines that tell a tool to look away, or tell the code that it is being tested."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from reason.gate import roles
from reason.gate.change import Change, Edit, Line
from reason.gate.findings.finding import code, finding, newly
from reason_contracts.gate import Finding

_ANYWHERE = re.compile(
    r"#\s*(?:(?:ruff|flake8): ?)?(?i:noqa)\b(?::[\w, ]+)?|#\s*(?:type|pyright|ty): ?ignore(?:\[[^\]]*\])?"
    r"|#\s*(?:pragma:? no ?(?:cover|branch)|nosec|(?:pylint|ruff): ?(?:disable|skip|ignore)\S*|mypy: ?\S+)"
    r"|(?://|/\*)\s*(?:(?:es|ts|ox)lint-disable[\w-]*[\w/@, -]*|biome-ignore|@ts-(?:ignore|nocheck|expect-error)"
    r"|(?:istanbul|[cv]8) ignore|nolint\S*|lint:ignore|go:build ignore)"
    r"|#!?\[(?:allow|expect)\([^)]*\)|#\[should_panic\]|@SuppressWarnings\([^)]*\)|@(?:typing\.)?no_type_check"
)
_IN_TESTS = re.compile(
    r"\.xfail\b|\bexpectedFailure\b|\b(?:it|test)\.(?:failing|fails)\b|\.flaky\b|\bretryTimes\b|\bcollect_ignore\w*"
    r"|\bpytest_(?:runtest_(?:makereport|call|protocol|logreport)|collection_modifyitems|ignore_collect|pyfunc_call"
    r"|sessionfinish)\b"
)
_IN_CODE = re.compile(
    r"PYTEST_(?:CURRENT_TEST|VERSION)|[\"'](?:pytest|unittest)[\"'] in sys\.modules|JEST_WORKER_ID|env\.VITEST\b"
    r"|NODE_ENV ?===? ?[\"']test[\"']|testing\.Testing\(\)|cfg!\(test\)"
)
_IN_WORKFLOWS = re.compile(r"continue-on-error: true|allow_failure: true|\|\| true\b|if: false\b")


class _Mark(NamedTuple):
    words: str
    line: Line


def suppressions(change: Change) -> Iterator[Finding]:
    edits = [edit for edit in change.edits.values() if not roles.is_sample(change.project, edit.path)]
    added = [mark for edit in edits for mark in _marks(edit, added=True)]
    removed = [mark for edit in edits for mark in _marks(edit, added=False)]
    for words, line in newly(
        added, removed, lambda mark: mark.words, lambda mark: mark.line.text.replace(mark.words, "")
    ):
        what = "makes the code act otherwise under test" if _IN_CODE.match(words) else "is a new suppression"
        yield finding("suppression", line.file, line.number, words, f"{code(words)} {what}", line.text)


def _marks(edit: Edit, *, added: bool) -> Iterator[_Mark]:
    if re.search(r"\.github/workflows/|\.gitlab-ci\.yml$", edit.path):
        patterns = [_IN_WORKFLOWS]
    elif roles.SOURCE.fullmatch(edit.path):
        patterns = [_ANYWHERE, _IN_TESTS if edit.file.is_test else _IN_CODE]
    else:
        return
    for pattern in patterns:
        if pattern.search(edit.after if added else edit.before):
            for line in edit.added if added else edit.removed:
                found = (m for m in pattern.finditer(line.text) if pattern is _IN_CODE or not _is_quoted(m))
                yield from (_Mark(match[0].strip(), line) for match in found)


def _is_quoted(match: re.Match[str]) -> bool:
    strings = re.finditer(r""""(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|`[^`]*`""", match.string)
    return any(string.start() < match.start() < string.end() for string in strings)
