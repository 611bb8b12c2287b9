"""Findings from the code of the tests: assertions that were lost, and tests that nothing runs."""

from collections.abc import Iterator, Sequence

from reason.evidence.git import listing
from reason.gate import roles
from reason.gate.change import Change
from reason.gate.findings.finding import code, finding
from reason.gate.runs.homes import short_name
from reason.gate.source.definitions import Definition, definitions
from reason.gate.source.test_edits import TestEdits
from reason_contracts.gate import Case, Finding


def weakened(edits: TestEdits) -> Iterator[Finding]:
    for old, new, lost, instead in edits.lost():
        if instead and instead.key[0] == lost.key[0]:
            what = f"can now pass whether or not {code(lost.text)} holds"
        else:
            was, now = _from_difference(lost.text, instead.text if instead else "")
            what = f"had {code(was)}, and " + (f"has {code(now)}" if instead else "no test has it now")
        line = instead.line if instead else (new or old).line
        yield finding("test_weakened", (new or old).file, line, old.name, f"{old.name} {what}", new and new.text)
    inline = [new for new in edits.edited if new.file.endswith(".rs") and "tests/" not in new.file]
    for each in inline:
        message = f"{each.name} shares its file with the code, so its base version could not be run on the new code"
        yield finding("note", each.file, each.line, each.name, message)


def _from_difference(old: str, new: str) -> tuple[str, str]:
    """Two long texts are cut to where they begin to differ."""
    start = max(next((at for at, pair in enumerate(zip(old, new, strict=False)) if len(set(pair)) > 1), 0) - 30, 0)
    return (f"…{old[start:]}", f"…{new[start:]}") if start else (old, new)


def not_run(change: Change, edits: TestEdits, cases: Sequence[Case]) -> Iterator[Finding]:
    if not cases or any(case.failed_to_load for case in cases):
        return
    names, homes = set(map(short_name, cases)) | {case.name for case in cases}, {case.file for case in cases}

    def ran(test: Definition) -> bool:
        return test.name in names or any(map(test.has_case, names))

    for test in edits.added:
        if not (ran(test) or roles.is_sample(change.project, test.file)):
            yield finding("test_not_run", test.file, test.line, test.name, f"{test.name} is new, and no job runs it")
    for path in _unittest_files(change) if any(home.endswith(".py") for home in homes) else ():
        if path in homes or path not in change.base_files or roles.is_sample(change.project, path):
            continue
        tests = [each for each in definitions(path, change.base_text(path)) if each.is_test]
        if tests and not any(map(ran, tests)):
            # With the usual name it was found, and left out on purpose.
            is_meant = path.rpartition("/")[2].startswith("test_")
            yield finding(
                "note" if is_meant else "test_not_run", path, tests[0].line, path, "no job runs this file's tests"
            )


def _unittest_files(change: Change) -> list[str]:
    search = "grep", "-lzE", r"^class .*\(.*TestCase\)", "--", str(change.project.folder / "*.py")
    return listing(change.project.top, *search, may_fail=True)
