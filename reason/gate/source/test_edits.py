"""What a change did to the definitions of tests."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cached_property

from reason.gate.change import Change
from reason.gate.source.assertions import Assertion, literals
from reason.gate.source.definitions import Definition, definitions

Placed = tuple[Definition, Assertion]


class TestEdits:
    """`before` and `after` hold the definitions in the changed files."""

    def __init__(self, change: Change) -> None:
        self._change = change
        self.before, self.after = list[Definition](), list[Definition]()
        for edit in change.edits.values():
            # Rust keeps tests in the files of its code.
            if edit.file.is_test or (edit.path.endswith(".rs") and "test]" in edit.before + edit.after):
                self.before += (d for d in definitions(edit.path, edit.before) if d.is_test or edit.file.is_test)
                self.after += (d for d in definitions(edit.path, edit.after) if d.is_test or edit.file.is_test)

    @cached_property
    def successors(self) -> dict[int, Definition]:
        """What each definition of the base became, by its position: the same one, moved or renamed."""
        found: dict[int, Definition] = {}
        taken: set[int] = set()
        for identity in (_same_text, _same_place, _same_body, _same_name, _same_assertions):
            free: dict[object, list[int]] = {}
            for position, each in reversed(list(enumerate(self.after))):
                if position not in taken:
                    free.setdefault((each.is_test, identity(each)), []).append(position)
            for position, each in enumerate(self.before):
                if position not in found and identity(each) and (like := free.get((each.is_test, identity(each)))):
                    found[position] = self.after[like[-1]]
                    taken.add(like.pop())
        return found

    @cached_property
    def pairs(self) -> list[tuple[Definition, Definition | None]]:
        """Each test of the base, with what it became."""
        return [(old, self.successors.get(position)) for position, old in enumerate(self.before) if old.is_test]

    @cached_property
    def added(self) -> list[Definition]:
        kept = set(map(id, self.successors.values()))
        return [each for each in self.after if each.is_test and id(each) not in kept]

    @cached_property
    def edited(self) -> list[Definition]:
        return [new for old, new in self.pairs if new and _same_body(old) != _same_body(new)]

    def lost(self) -> Iterator[tuple[Definition, Definition | None, Assertion, Assertion | None]]:
        """Each assertion that no test has any more in as strict a form: whose it was, whose it would be, and what
        stands in its place."""
        gained = list(_beyond(self.after, self.before))
        copies = {assertion.key for each in self.before for assertion in each.assertions}
        spare = [(owner, each) for owner, each in gained if each.key not in copies]
        new_code = "\n".join(
            line.text for edit in self._change.edits.values() for line in edit.added if edit.file.is_test
        )
        new_words, new_literals = set(re.findall(r"\w+", new_code)), literals(new_code)
        # A function may be imported under another name.
        imported = set(re.findall(r"\w+", " ".join(re.findall(r"(?m)^.*\bimport\b.* as .*", new_code))))
        positions = {id(each): position for position, each in enumerate(self.before)}
        for old, assertion in _beyond(self.before, self.after):
            heir = self.successors.get(positions[id(old)])
            for placed in sorted(spare, key=lambda placed: placed[0] is not heir):
                owner, other = placed
                # One with fewer values written into it is fed from a table or by a caller, and may stand for many.
                is_general = len(literals(other.text)) < len(literals(assertion.text))
                words = set(re.findall(r"\w+", owner.text)) | (new_words if is_general else imported)
                values = literals(owner.text) | (new_literals if is_general else set())
                is_as_strict = other.strength >= assertion.strength and other.is_guarded <= assertion.is_guarded
                if is_as_strict and assertion.names <= words and literals(assertion.text) <= values:
                    spare.remove(placed) if not is_general else None
                    break
            else:
                if assertion.strength:
                    yield old, heir, assertion, next((each for owner, each in gained if owner is heir), None)


def _beyond(these: list[Definition], those: list[Definition]) -> Iterator[Placed]:
    """The assertions that `these` have more often than `those`. One that lost its guard is still there."""
    own = Counter((d.file, d.name, each.key) for d in those for each in d.assertions)
    left = []
    for definition in these:
        for each in definition.assertions:
            if own[key := (definition.file, definition.name, each.key)] > 0:
                own[key] -= 1
            else:
                left.append((definition, each))
    elsewhere = Counter(key for _, _, key in own.elements())
    for definition, each in left:
        elsewhere[each.key] -= 1
        if elsewhere[each.key] < 0:
            yield definition, each


def _same_text(definition: Definition) -> object:
    return definition.file, definition.name, definition.text


def _same_place(definition: Definition) -> object:
    return definition.file, definition.name


def _same_body(definition: Definition) -> object:
    return re.sub(r"[\s,;]+", "", definition.text.replace(definition.name, "", 1)).replace("'", '"')


def _same_name(definition: Definition) -> object:
    return definition.name


def _same_assertions(definition: Definition) -> object:
    return tuple(each.key for each in definition.assertions)
