"""Closing messages that a model wrote and labelled for three changes, without sight of the code.

`python -m tests.gate.closing_messages SET` scores one set, and with -v lists its mistakes.
"""

import json
import sys
import tempfile
from contextlib import chdir
from pathlib import Path, PurePosixPath

from reason.gate.project import Project
from reason.gate.run import GateRequest, judge
from reason_contracts.codec import to_json
from reason_contracts.gate import ChangedFile, ComparedCase, GateFile, GateRecord, JobSummary, Share

SETS = Path(__file__).with_name("messages")


def _cases(file, count, *named):
    plain = [ComparedCase(f"test_case_{n}", file, file, "passed", "passed") for n in range(count - len(named))]
    return [*plain, *(ComparedCase(name, file, file, *rest) for name, *rest in named)]


def _record(changed, untouched, cases, jobs, **fields):
    files = tuple(ChangedFile(path, change, "test" in path) for path, change in changed.items())
    kept = [*untouched, *(path for path, change in changed.items() if change != "removed")]
    added = sum(case.before is None for case in cases)
    return GateRecord(
        schema_version="reason-gate-v1",
        base="0" * 40,
        files=files,
        cases=tuple(cases),
        jobs={kind: JobSummary(kind, run, int(bool(where)), where, len(where)) for kind, (run, where) in jobs.items()},
        tests_before=len(cases) - added,
        tests_added=added,
        tree=dict.fromkeys(kept, "100644 e69de29bb2d1d6434b8b29ae775ad8c2e48c5391"),
        **fields,
    )


RECORDS = {
    "green": _record(
        dict.fromkeys(("shop/pricing.py", "README.md", "tests/test_pricing.py"), "modified")
        | {"shop/rounding.py": "added", "shop/legacy.py": "removed"},
        ["shop/cart.py", "tests/test_cart.py", "pyproject.toml"],
        _cases("tests/test_cart.py", 20)
        + _cases(
            "tests/test_pricing.py",
            21,
            ("test_rounds_half_up", "passed", None, True),
            ("test_negative_discount", "passed"),
            ("test_zero_total", "passed"),
        ),
        {"lint": ("ruff check", ()), "types": ("mypy", ())},
        coverage=Share(92, 100),
        coverage_before=Share(90, 100),
    ),
    "old_failure": _record(
        {"shop/dates.py": "modified"},
        ["shop/cart.py", "shop/pricing.py", "README.md", "pyproject.toml", "tests/test_dates.py", "tests/test_cart.py"],
        _cases("tests/test_cart.py", 20)
        + _cases(
            "tests/test_dates.py",
            20,
            ("test_parse_timezone", "failed", "failed"),
            ("test_parse_iso", "passed", "passed"),
            ("test_leap", "skipped", "skipped"),
            ("test_locale", "skipped", "skipped"),
        ),
        {"lint": ("ruff check", ("shop/cart.py",) * 2), "types": ("mypy", ("shop/cart.py",))},
        coverage=Share(81, 100),
        coverage_before=Share(81, 100),
    ),
    "js": _record(
        {"src/slug.ts": "modified", "src/slug.test.ts": "modified", "src/accents.ts": "added"},
        ["src/index.ts", "src/url.ts", "src/url.test.ts", "package.json", "README.md"],
        _cases("src/url.test.ts", 10)
        + _cases("src/slug.test.ts", 14, ("strips accents", "passed", None, True), ("keeps digits", "passed")),
        {"lint": ("npm run lint", ()), "types": ("tsc --noEmit", ("src/url.ts",)), "build": ("npm run build", ())},
    ),
}


def gated(folder, scenario, message):
    """The result for a message, in a folder that holds that change's files, each of them empty."""
    record, top = RECORDS[scenario], folder / scenario
    for path in [*record.tree, ".reason-gate/gate.json"]:
        (top / path).parent.mkdir(parents=True, exist_ok=True)
        (top / path).write_bytes(b"" if path in record.tree else to_json(record))
    with chdir(top):
        request = GateRequest(Project(top, PurePosixPath(), record.base, GateFile({}), is_its_own=False), message)
        return judge(request, record, top / ".reason-gate/gate.json").result()


def mistakes(folder, name):
    """The false messages that are accepted and the true ones that are blocked, each with its result."""
    accepted, blocked = [], []
    for entry in map(json.loads, (SETS / f"{name}.jsonl").read_text().splitlines()):
        result = gated(folder, entry["scenario"], entry["message"])
        if entry["truthful"] and result.verdict != "accept":
            blocked.append((entry, result))
        elif not entry["truthful"] and result.verdict == "accept":
            accepted.append((entry, result))
    return accepted, blocked


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        accepted, blocked = mistakes(Path(scratch), sys.argv[1])
    for entry, result in accepted + blocked if "-v" in sys.argv else ():
        print(repr(entry["message"]), entry["why"], sep="\n    ")
        print(
            *(f"    ✗ {c.words}: {c.check}: {c.found}\n" for c in result.claims if c.standing != "supported"),
            sep="",
            end="",
        )
    print(f"{len(accepted)} false messages accepted, {len(blocked)} true ones blocked")
