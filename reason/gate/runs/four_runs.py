"""The four runs, and the repeats that tell a change's fault from a flaky test or a poor copy."""

import re
from collections.abc import Collection, Sequence
from typing import NamedTuple, get_args

from reason.evidence.worktree import scan
from reason.gate import roles
from reason.gate.change import Change
from reason.gate.edits import Watch
from reason.gate.runs.baseline import Baseline
from reason.gate.runs.copy import Copies
from reason.gate.runs.jobs import NOT_FOUND, Runner
from reason_contracts.errors import InputError
from reason_contracts.gate import Case, ChangedFile, JobKind, JobRun

Results = dict[str, JobRun]

# pytest lists a folder again for each file that it is given. Past this many entries, the whole suite is quicker.
_MOST_LISTED = 50_000
_LACKS_SOMETHING = re.compile(
    r"(?i)NotFound|ImportError|ENOENT|no such file|no module named|cannot find|failed to (?:resolve|load)"
)
# A test file that does this as it is imported bears on the tests of other files.
_PATCHES = re.compile(r"(?m)^(?:[\w.]+[.\[]\S+\s*=[^=]|setattr\(|(?:mock\.)?patch\b|pytest_plugins\b)")


class Runs(NamedTuple):
    """`again` is a second main run, of the jobs that failed. `unlike` says why a job's baseline cannot be believed.

    `base_tests` ran on the new code, in the files `selected` if there are any. `new_tests` ran on the base's code.
    `tree` is the working tree that the main run tested, and `ignored` what git ignores in it.
    """

    main: Results
    again: Results
    base: Results
    unlike: dict[str, str]
    base_tests: Results
    selected: Sequence[str]
    new_tests: Results
    tree: dict[str, str]
    ignored: Sequence[str]


def lacks_something(case: Case) -> bool:
    """Whether it may have failed for want of a file or a package, rather than because of the code."""
    return case.status == "failed" and (case.failed_to_load or bool(_LACKS_SOMETHING.search(case.message)))


class FourRuns:
    def __init__(self, change: Change) -> None:
        self._change, self._project, self._copies = change, change.project, Copies(change)

    def run(self) -> Runs:
        change, top = self._change, self._project.top
        runner = Runner(self._project, top, change.tree.files, "the change")
        built = runner.run_all(["build"])
        watch = Watch(scan(top) if built else change.tree)
        main = built | runner.run_all(["tests", "lint", "types"])
        for name, run in main.items():
            if run.exit_code == NOT_FOUND and not run.cases:
                cause = run.output.strip().rpartition("\n")[2]
                raise InputError(f"the {name} job cannot start ({cause}); install the project's tools")
        base, unlike = self._baseline(main) if change.files else (main, {})
        again = {name: runner.run(name) for name, run in main.items() if _has_new_failure(run, base[name])}
        tree = watch.tested_files(scan(top))
        selected = self._selected(main, base)
        base_tests, new_tests = self._base_tests(selected, main, base), self._new_tests(main)
        return Runs(main, again, base, unlike, base_tests, selected or (), new_tests, tree, self._copies.ignored)

    def _in_copy(
        self, label: str, changed: Sequence[ChangedFile], kinds: Collection[str], files: Sequence[str] = ()
    ) -> Results:
        paths = {*self._change.base_files, *(file.path for file in changed)}
        with self._copies.of_base(changed) as copy:
            return Runner(self._project, copy, paths, label).run_all(kinds, files)

    def _baseline(self, main: Results) -> tuple[Results, dict[str, str]]:
        baseline = Baseline(self._project)
        if kept := baseline.load():
            return kept, {}
        base = self._in_copy("the base", (), get_args(JobKind))
        unlike = {}
        if doubted := [name for name, run in base.items() if _shortfall(run, main[name])]:
            # The base may be broken, or its copy may lack something. The new tree in such a copy tells which.
            control = self._in_copy("a copy of the change", self._change.files, get_args(JobKind))
            unlike = {name: cause for name in doubted if (cause := _shortfall(control[name], main[name]))}
        is_settled = all(run.exit_code is not None for run in base.values())
        if is_settled and not unlike and not any(_is_unproven(run, main[name]) for name, run in base.items()):
            baseline.keep(base)
        return base, unlike

    def _selected(self, main: Results, base: Results) -> list[str] | None:
        """The base's test files to run on the new code: None for none, and empty for all."""
        change = self._change
        edited = [file.path for file in change.tests if file.change != "added"]
        homes = {case.file for run in (*main.values(), *base.values()) for case in run.cases.values()}
        is_shared = any(file.path not in homes and not roles.is_module(file.path) for file in change.tests)
        patches = (
            _PATCHES.findall(change.edits[file.path].after) for file in change.tests if file.path.endswith(".py")
        )
        if is_shared or any(patches) or len(edited) * len(homes) > _MOST_LISTED:
            return []
        return edited or None

    def _base_tests(self, selected: list[str] | None, main: Results, base: Results) -> Results:
        if selected is None:
            return {}
        if not self._change.code:
            return base
        arguments = "the base's tests", self._change.code, ("build", "tests"), selected
        results = self._in_copy(*arguments)
        if any(_has_new_failure(run, main[name], base[name]) for name, run in results.items()):
            for name, run in self._in_copy(*arguments).items():
                results[name].cases |= {key: case for key, case in run.cases.items() if case.status == "passed"}
        return results

    def _new_tests(self, main: Results) -> Results:
        change = self._change
        homes = {case.file for run in main.values() for case in run.cases.values()}
        files = [file.path for file in change.tests if file.path in homes]
        named = files if len(files) * len(homes) <= _MOST_LISTED else ()
        return self._in_copy("the new tests", change.tests, ("build", "tests"), named) if files and change.code else {}


def _has_new_failure(run: JobRun, *others: JobRun) -> bool:
    known = {key for other in others for key, case in other.cases.items() if case.status == "failed"}
    return any(c.status == "failed" and not c.failed_to_load and key not in known for key, c in run.cases.items())


def _is_unproven(base: JobRun, main: JobRun) -> bool:
    """While the working tree fails too, nothing shows whether the copy is to blame."""
    return bool(base.exit_code and main.exit_code and not base.cases and base.kind in ("build", "tests"))


def _shortfall(copy: JobRun, main: JobRun) -> str | None:
    """What did not work in a copy, though it does in the working tree."""
    if main.trouble:
        return None
    if copy.trouble:
        return copy.trouble
    if copy.exit_code and not (copy.cases or copy.complaints) and (main.cases or main.exit_code == 0):
        return copy.output.strip().rpartition("\n")[2] or f"it exits with {copy.exit_code}"
    causes = [each.message for each in copy.complaints if _LACKS_SOMETHING.search(each.message)]
    if unusual := set(causes) - {each.message for each in main.complaints}:
        return min(unusual)
    for key, case in copy.cases.items():
        now = main.cases.get(key)
        if case.status == "skipped" and now and now.status != "skipped":
            return f"{case.name} is skipped ({case.message})"
        if lacks_something(case) and (not lacks_something(now) if now else case.failed_to_load):
            return f"{case.name} fails ({case.message})"
    return None
