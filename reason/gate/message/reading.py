"""What the readers of a message's clauses share: the claims so far, and what is being talked about."""

import json
import re
from typing import Literal, NamedTuple

from reason.gate.message.names import Names

About = Literal["tests", "files", "lint", "types", "build", "coverage", "fix", "other"]


class Said(NamedTuple):
    """A claim, with the `words` that make it. `detail` is the file that it is about, or its filter for tests."""

    words: str
    check: str
    about: About
    detail: str = ""


class Reading:
    """`topics` are what the last clause with a subject was about, and `scope` is a filter for the tests it meant.

    `words` are those of this clause as they were written, and `last` is the clause before it.
    """

    def __init__(self, names: Names, message: str) -> None:
        self.names, self.record = names, names.record
        self.said: list[Said] = []
        self.topics: list[About] = []
        self.scope: str | None = ""
        self.words = self.last = ""
        self._message, self._found = message, dict[str, list[str]]()

    def in_message(self, pattern: str) -> list[str]:
        """Each match in the whole message, which is searched once however many clauses ask."""
        if pattern not in self._found:
            self._found[pattern] = [found[0] for found in re.finditer(pattern, self._message, re.IGNORECASE)]
        return self._found[pattern]

    def claim(self, check: str, about: About, detail: str = "") -> None:
        self.said.append(Said(self.words, check, about, detail))


def quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def cases(*filters: str) -> str:
    """An expression for how many cases pass these filters."""
    where = " and ".join(filter(None, filters))
    return f"count(c for c in gate.tests.cases if {where})" if where else "gate.tests.total"


def files(*filters: str) -> str:
    where = " and ".join(filter(None, filters))
    return f"count(f for f in gate.files if {where})" if where else "len(gate.files)"
