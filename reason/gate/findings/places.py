"""Where a case is defined, and what the change did there."""

from functools import cache

from reason.gate import roles
from reason.gate.change import Change
from reason.gate.findings.finding import code
from reason.gate.runs.homes import short_name
from reason.gate.source.definitions import Definition, definitions
from reason.gate.source.test_edits import TestEdits
from reason_contracts.gate import Case


class Places:
    def __init__(self, change: Change, edits: TestEdits) -> None:
        self._change, self._defined = change, cache(lambda path: definitions(path, change.text(path)))
        self._pairs: dict[str, list[tuple[Definition, Definition | None]]] = {}
        for pair in edits.pairs:
            self._pairs.setdefault(pair[0].file, []).append(pair)
        self._edited = {(each.file, each.name) for each in (*edits.edited, *edits.added)}

    def is_changed(self, path: str) -> bool:
        return path in self._change.edits

    def state(self, path: str) -> str | None:
        return self._change.tree.files.get(path)

    def is_edited(self, case: Case) -> bool:
        return (case.file, short_name(case)) in self._edited

    def _pair(self, case: Case) -> tuple[Definition | None, Definition | None]:
        pairs, name = self._pairs.get(case.file, ()), short_name(case)
        like = [pair for pair in pairs if pair[0].name == name] or [pair for pair in pairs if pair[0].has_case(name)]
        # Of tests that share a name, the one that was touched is the one meant.
        return min(like, key=lambda pair: bool(pair[1] and pair[0].text == pair[1].text), default=(None, None))

    def successor(self, case: Case) -> Definition | None:
        """What the definition of one of the base's cases is now."""
        return self._pair(case)[1] if self.is_changed(case.file) else self._definition(case)

    def _definition(self, case: Case) -> Definition | None:
        tests, name = [each for each in self._defined(case.file) if each.is_test], short_name(case)
        return next((d for d in tests if d.name == name), None) or next((d for d in tests if d.has_case(name)), None)

    def of(self, case: Case) -> tuple[str, int]:
        if not case.file:
            return self._change.project.gate_file, 1
        old, new = self._pair(case)
        found = new or self._definition(case) or old
        return (found.file, found.line) if found else (case.file, 1)

    def edit_of(self, case: Case) -> tuple[str, object]:
        """In words, and as all that a waiver of it should depend on."""
        old, new = self._pair(case)
        if old and new is None:
            return "was removed", None
        if old and new and old.text != new.text:
            before, after = ([line.strip() for line in each.text.splitlines()] for each in (old, new))
            removed, added = (
                [line for line in before if line not in after],
                [line for line in after if line not in before],
            )
            if removed and added:
                return f"{code(removed[-1])} became {code(added[-1])}", after
            if removed or added:
                return f"{code((removed or added)[0])} was {'removed' if removed else 'added'}", after
        stem = case.file.rpartition("/")[2].partition(".")[0]
        paths = [file.path for file in self._change.tests]
        paths.sort(key=lambda path: (roles.is_module(path) and path != case.file, stem not in path, path == case.file))
        return f"{paths[0]} was changed", [self.state(path) for path in paths]
