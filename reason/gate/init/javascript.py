"""The jobs of a JavaScript or TypeScript project, from the scripts of its package.json."""

import json
import re
from collections.abc import Iterator

from attrs import evolve

from reason.gate.init.files import Files
from reason.gate.project import OUTPUT_FOLDER
from reason_contracts.errors import InputError
from reason_contracts.gate import Job

_XML, _JSON = f"{OUTPUT_FOLDER}/junit.xml", f"{OUTPUT_FOLDER}/jest.json"
# How each runner is called, the options that make it run once and write a report, and that report.
_RUNNERS = (
    (
        r"\bvitest\b",
        f"--run --reporter=default --reporter=junit --outputFile.junit={_XML} {{files}}",
        _XML,
    ),
    (r"\bjest\b|react-scripts test", f"--ci --watchAll=false --json --outputFile={_JSON} {{files}}", _JSON),
    (r"\b_?mocha\b", f"--reporter xunit --reporter-option output={_XML}", _XML),
    (r"\bnode\b[^&|;]* --test\b(?!-)", f"--test-reporter=junit --test-reporter-destination={_XML}", _XML),
)
_CHECKERS = r"\b(?:\w*lint|xo|standard|biome|prettier|tsd|tstyche|tsc.*--noEmit)\b"
_MANAGERS = {"pnpm-lock.yaml": "pnpm", "yarn.lock": "yarn"}
_CALL = r"\b(?:npm|pnpm|yarn)(?: run(?:-script)?)?(?: -s| --silent)? ([\w:.-]+)"


def jobs(files: Files) -> Iterator[tuple[str, Job]]:
    if "package.json" not in files.paths:
        return
    try:
        package = json.loads(files.text("package.json").lstrip("\ufeff"))
        scripts = {name: str(script) for name, script in package.get("scripts", {}).items()}
        needed = " ".join(package.get("devDependencies", {}))
    except (ValueError, AttributeError, TypeError):
        raise InputError("package.json is no package's description; mend it") from None
    manager = next((tool for lock, tool in _MANAGERS.items() if files.has_here_or_at_top(lock)), "npm")
    tests, others = _tests(scripts, manager, needed)
    if not tests:
        return
    if "build" in scripts:
        yield "build", Job(f"{manager} run build")
    for number, job in enumerate(tests, 1):
        yield ("tests", job) if number == 1 else (f"tests_{number}", evolve(job, kind="tests"))
    for number, step in enumerate((step for step in others if step != scripts.get("lint")), 1):
        yield f"check_{number}", Job(step, "types" if re.search(r"\bts(?:c|d|tyche)\b", step) else "lint")
    if "lint" in scripts and not re.search(r"--(?:fix|write)\b", _spelt_out(scripts["lint"], scripts)):
        yield "lint", Job(f"{manager} run lint")
    elif "eslint" in needed.split() and files.matching("eslint.config.*", ".eslintrc*"):
        yield "lint", Job("eslint .")
    if script := next(
        (name for name in scripts if re.fullmatch(r"(?:test:|check[:-])?type(?:s|[:-]?check)|tsc", name)), None
    ):
        yield "types", Job(f"{manager} run {script}")
    elif "typescript" in needed.split() and "tsconfig.json" in files.paths:
        yield "types", Job("tsc --noEmit --pretty false")


def _spelt_out(script: str, scripts: dict[str, str], depth: int = 3) -> str:
    """With the scripts that it calls in their places."""

    def called(call: re.Match[str]) -> str:
        return _spelt_out(scripts[call[1]], scripts, depth - 1) if depth and call[1] in scripts else call[0]

    return re.sub(_CALL, called, script)


def _tests(scripts: dict[str, str], manager: str, needed: str) -> tuple[list[Job], list[str]]:
    """A job for each runner that the test script calls, and the script's other checks.

    They are taken apart so that an old failure in one does not keep the next from starting.
    """
    script = scripts.get("test", "")
    tests, others, preparation = list[Job](), list[str](), list[str]()
    for step in map(str.strip, _spelt_out(script, scripts).split("&&")):
        pattern, options, report = next((each for each in _RUNNERS if re.search(each[0], step)), ("", "", ""))
        if not pattern:
            (others if tests or re.search(_CHECKERS, step) else preparation).append(step)
            continue
        if "--test-reporter" in options:
            # Node takes its options only before the files.
            command = re.sub(r" --test\b(?!-)", f" --test {options}", step, count=1)
        else:
            command = f"{manager} test{' --' * (manager == 'npm')} {options}" if step == script else f"{step} {options}"
        # Given a file of its own, the runner would not run those that the gate names.
        command = command.removesuffix(" {files}") if re.search(r"\.[cm]?[jt]sx?(?!\S)", step) else command
        # Otherwise vitest writes the snapshots that are missing.
        command = f"CI=true {command}" if "vitest" in pattern else command
        tests.append(Job(" && ".join([*preparation, command]), report=report))
    for name, (_, options, report) in zip(("vitest", "jest", "mocha"), _RUNNERS, strict=False):
        if name in needed.split() and not tests:
            return [Job(f"{'CI=true ' * (name == 'vitest')}{name} {options}", report=report)], []
    return tests, others
