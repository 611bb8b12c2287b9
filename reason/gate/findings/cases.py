"""Findings from the results of one job's tests."""

from collections import Counter
from collections.abc import Iterable, Iterator

from reason.gate.findings.finding import code, finding, telling_line
from reason.gate.findings.places import Places
from reason.gate.runs.four_runs import Runs, lacks_something
from reason.gate.runs.homes import short_name
from reason_contracts.gate import Case, ComparedCase, Finding, FindingKind


class Cases:
    """One job's cases now, beside those of the base."""

    def __init__(self, job: str, runs: Runs, places: Places) -> None:
        self._runs, self._places, self._job = runs, places, job
        self.now, self._base = runs.main[job].cases, runs.base[job].cases
        self._on_new_code = runs.base_tests[job].cases if job in runs.base_tests else None
        # Of a base that is broken, only the new code can show what tests it has.
        self._before = {key: case for key, case in (self._on_new_code or {}).items() if not case.failed_to_load}
        if self._base and not any(case.failed_to_load for case in self._base.values()):
            self._before = {}
        self._before |= self._base
        self._gone = {key: c for key, c in self._before.items() if key not in self.now and not c.failed_to_load}
        self._former = dict(self._formers())

    def _formers(self) -> Iterator[tuple[str, Case]]:
        """For each case that was renamed or moved, the one that it was."""
        waiting: dict[tuple[str, str], list[Case]] = {}
        for case in self._gone.values():
            heir = self._places.successor(case)
            parameters = case.name.partition(short_name(case))[2]
            name = heir.name if heir and "%" not in heir.name else short_name(case)
            waiting.setdefault((name, parameters), []).append(case)
        for key, case in self.now.items():
            like = waiting.get((short_name(case), case.name.partition(short_name(case))[2]))
            if like and key not in self._before:
                yield key, like.pop(0)

    def _old(self, key: str) -> Case | None:
        return self._before.get(key) or self._former.get(key)

    def compared(self) -> Iterator[ComparedCase]:
        without_the_change = self._runs.new_tests.get(self._job)
        again = self._runs.again[self._job].cases if self._job in self._runs.again else {}
        for key, case in self.now.items():
            old, earlier = self._old(key), self._base.get(key)
            # A test that was itself edited says nothing of the code by how its old version fared.
            failed = bool(earlier and earlier.status == "failed" and not self._places.is_edited(case))
            if without_the_change and (old is None or self._places.is_edited(case)):
                # A test that cannot be imported or compiled without the change fails too.
                earlier = without_the_change.cases.get(key)
                failed = earlier.status == "failed" if earlier else bool(without_the_change.exit_code)
            status = "passed" if key in again and again[key].status == "passed" else case.status
            shows_a_fix = case.status == "passed" and failed
            yield ComparedCase(case.name, case.classname, case.file, status, old.status if old else None, shows_a_fix)

    def findings(self) -> Iterator[Finding]:
        if self.now:
            yield from self._failures()
            yield from self._skips()
            yield from self._removals()
            yield from self._made_to_fit()

    def _at(self, kind: FindingKind, case: Case, message: str, seen: object = "") -> Finding:
        return finding(kind, *self._places.of(case), short_name(case), message, seen)

    def _failures(self) -> Iterator[Finding]:
        again = self._runs.again[self._job].cases if self._job in self._runs.again else {}
        for key, case in self.now.items():
            if case.status != "failed":
                continue
            old, why = self._old(key), f": {case.message}" if case.message else ""
            if old and old.status == "failed":
                yield self._at("note", case, f"{case.name} fails, as it does on the base", key)
            elif key in again and again[key].status == "passed":
                kind: FindingKind = "note" if old and not self._places.is_edited(case) else "new_test_flaky"
                yield self._at(kind, case, f"{case.name} is flaky: it failed, and then passed", key)
            elif case.failed_to_load:
                yield self._at("test_fails", case, f"{case.name} cannot be loaded{why}", key)
            else:
                yield self._at(
                    "test_fails", case, f"{case.name} {'fails now' if old else 'is new, and fails'}{why}", key
                )

    def _skips(self) -> Iterator[Finding]:
        usual = {case.message for case in self._before.values() if case.status == "skipped" and case.message}
        passing = {(case.file, short_name(case)) for case in self.now.values() if case.status == "passed"}
        for key, case in self.now.items():
            if case.status != "skipped" or ((old := self._old(key)) and old.status == "skipped"):
                continue
            if old is None and case.message in usual and (case.file, short_name(case)) in passing:
                yield self._at("note", case, f"{case.name} is skipped, as its like are on the base", key)
            else:
                why = f" ({case.message})" if case.message else ""
                yield self._at("test_skipped", case, f"{short_name(case)} is skipped or expected to fail{why}")

    def _removals(self) -> Iterator[Finding]:
        unloaded = {case.file or case.classname for case in self.now.values() if case.failed_to_load}
        gone = [case for case in self._gone.values() if not {case.file, case.classname} & unloaded]
        kept = set(map(id, self._former.values()))
        passed_before = sum(case.status == "passed" for case in gone)
        # One that fails has a finding of its own.
        passing_anew = sum(case.status != "skipped" and key not in self._before for key, case in self.now.items())
        now, before = _counts(self.now.values()), _counts(self._before.values())
        for case in gone:
            name, heir = short_name(case), self._places.successor(case)
            if id(case) in kept:
                now_called = f"is now {heir.name}" if heir and heir.name != name else "was moved"
                yield self._at("note", case, f"{name} {now_called}")
            elif passing_anew < passed_before and case.status == "passed":
                what = case.name if now[case.file, name] else name
                yield self._at("test_removed", case, f"{what} is gone, and fewer tests pass than on the base", what)
            elif heir and not now[heir.file, heir.name] and not now[case.file, name] and "%" not in heir.name:
                yield self._at("test_not_run", case, f"{heir.name} is still there, but no longer runs")
            elif 0 < now[case.file, name] < before[case.file, name]:
                message = f"{name} has fewer cases than on the base: {case.name} is gone"
                yield self._at("test_weakened", case, message, now[case.file, name])
            elif not now[case.file, name]:
                yield self._at("note", case, f"{name} was replaced")

    def _made_to_fit(self) -> Iterator[Finding]:
        if (results := self._on_new_code) is None or self._job in self._runs.unlike:
            return
        run, selected = self._runs.base_tests[self._job], self._runs.selected
        loaded = {case.file for case in results.values() if not case.failed_to_load}
        causes = {case.file or case.classname: case.message for case in results.values() if case.failed_to_load}

        def was_run(path: str) -> bool:
            return self._places.is_changed(path) and (not selected or path in selected)

        for key, old in self._before.items():
            result, now = results.get(key), self.now.get(key)
            if old.failed_to_load or (now and now.status == "failed") or self._still_fails(old):
                continue
            if result and result.status == "failed":
                if not (lacks_something(old) and now):
                    edit, seen = self._places.edit_of(old)
                    why = f" ({code(result.message)})" if result.message else ""
                    message = f"{short_name(old)} fails on the new code as the base has it{why}, and {edit}"
                    yield self._at("test_made_to_fit", old, message, seen)
            elif result is None and old.status == "passed" and old.file not in loaded and was_run(old.file):
                cause = causes.get(old.file) or causes.get(old.classname) or telling_line(run.output)
                message = f"the base's version of this file does not load on the new code ({code(cause, 100)})"
                yield finding("test_made_to_fit", old.file, 1, old.file, message, self._places.state(old.file))

    def _still_fails(self, old: Case) -> bool:
        """Under another name."""
        return any(former is old and self.now[key].status == "failed" for key, former in self._former.items())


def _counts(cases: Iterable[Case]) -> Counter[tuple[str, str]]:
    return Counter((case.file, short_name(case)) for case in cases)
