"""The test cases in what a runner writes: a report, or the output of a runner that has none."""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

from reason.kernel.language.undecided import Undecided
from reason.readers import registry
from reason.readers.ci.test_results import TestReport
from reason.readers.file import File
from reason_contracts.errors import InputError
from reason_contracts.gate import Case, Status

_STATUSES: dict[str, Status] = {
    **dict.fromkeys(("passed", "pass", "ok"), "passed"),
    **dict.fromkeys(("failed", "error", "fail", "FAILED"), "failed"),
}
_CARGO = re.compile(
    r"(?m)^\s*(?:Running (?:unittests )?(?P<target>\S+) \(.*/(?P<crate>[^/]+)-\w+(?:\.exe)?\)|Doc-tests (?P<docs>\S+)"
    r"|test (?P<name>.+?)(?: - should panic)? \.\.\. (?P<status>ok|FAILED|ignored)\b)"
)
_UNITTEST = re.compile(r"(?m)^(?P<failure>(?:FAIL|ERROR|UNEXPECTED SUCCESS): )?(?P<name>[\w.]+) \((?P<place>[\w.]+)\)")


def _status(word: str) -> Status:
    return _STATUSES.get(word, "skipped")


def in_reports(files: Sequence[File]) -> Iterator[Case]:
    if files[0].path.endswith(".json"):
        yield from (case for file in files for case in _jest(file))
        return
    report = registry.read(files, [registry.reader_for(file) for file in files], merged=True).value
    if not isinstance(report, TestReport):
        raise InputError(f"{files[0].path} is no test report")
    if isinstance(doubt := report["failed"], Undecided) and not doubt.message.startswith("no test ran"):
        # Node's own failures and an interrupted run show only so.
        yield Case("the run as a whole", "", "failed", doubt.message.partition(" ")[2])
    for case in report.listed:
        # pytest and vitest list a file that cannot be imported under its own name.
        is_file = case.status in ("error", "failed") and case.classname in ("", case.name)
        message = case.detail if case.message == "collection failure" else case.message
        # Node escapes its text twice.
        name, message = (text.replace("&quot;", '"') for text in (case.name, message))
        yield Case(name, case.classname, _status(case.status), message, case.source, is_file)


def _jest(file: File) -> Iterator[Case]:
    try:
        for suite in json.loads(file.data)["testResults"]:
            cases = suite["assertionResults"]
            for case in cases:
                name = " > ".join([*case["ancestorTitles"], case["title"]])
                yield Case(name, suite["name"], _status(case["status"]), "".join(case["failureMessages"][:1]))
            if suite["status"] == "failed" and all(case["status"] != "failed" for case in cases):
                message = suite["message"].replace("● Test suite failed to run", "")
                yield Case(suite["name"], suite["name"], "failed", message, failed_to_load=True)
    except (ValueError, KeyError, TypeError):
        raise InputError(f"{file.path} is not what jest --json writes") from None


def in_output(output: str) -> list[Case]:
    """That of `go test -json`, `cargo test` or `unittest -v`."""
    return list(_go(output)) or list(_cargo(output)) or _unittest(output)


def _go(output: str) -> Iterator[Case]:
    printed: dict[tuple[str, str], str] = {}
    failing = set()
    for event in _events(output):
        package, test, action = (
            event.get("Package") or event.get("ImportPath", ""),
            event.get("Test", ""),
            event["Action"],
        )
        key = package.partition(" ")[0], test
        if action.endswith("output") and not re.match(r"\s*(===|---|#)", event["Output"]):
            printed.setdefault(key, event["Output"])
        elif test and action in ("pass", "fail", "skip"):
            failing |= {package} if action == "fail" else set()
            yield Case(test, package, _status(action), "" if action == "pass" else printed.get(key, ""))
        elif action == "fail" and package not in failing:
            yield Case(package, package, "failed", printed.get(key, ""), failed_to_load=True)


def _events(output: str) -> Iterator[Any]:
    for line in output.splitlines():
        with suppress(ValueError):
            if line.startswith("{") and "Action" in (event := json.loads(line)):
                yield event


def _cargo(output: str) -> Iterator[Case]:
    panics = dict(re.findall(r"(?m)^thread '(.+?)' .*panicked at .*\n(.*)", output))
    target = ""
    for found in _CARGO.finditer(output):
        if not found["name"]:
            target = f"{found['crate']} {found['target']}" if found["target"] else f"{found['docs']} docs"
        else:
            name = re.sub(r" \(line \d+\)", "", found["name"])
            file = name.partition(" - ")[0] if target.endswith(" docs") else ""
            yield Case(name, target, _status(found["status"]), panics.get(name, ""), file)


def _unittest(output: str) -> list[Case]:
    if not (summary := re.search(r"(?m)^Ran \d+ tests? in ", output)):
        return []
    cases: dict[tuple[str, str], Case] = {}
    marks = list(_UNITTEST.finditer(output, 0, summary.start()))
    for mark, end in zip(marks, [*(later.start() for later in marks[1:]), summary.start()], strict=False):
        name, text = mark["name"], output[mark.end() : end]
        place = mark["place"].removesuffix(f".{name}")
        is_file = place.startswith("unittest.loader")
        case = cases.setdefault((place, name), Case(name, "" if is_file else place, "passed", failed_to_load=is_file))
        if mark["failure"]:
            case.status, case.message = "failed", "".join(re.findall(r"(?m)^[\w.]*(?:Error|Exception)\b.*", text)[-1:])
        elif skipped := re.search(r"(?m)(?:\.\.\. |^)(skipped .*|expected failure)$", text):
            case.status, case.message = "skipped", skipped[1]
    return list(cases.values())
