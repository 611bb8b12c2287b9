"""What a model may look at before it answers. A look changes no file, and never reaches private evidence."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from reason.ask.briefing import fenced, numbered_lines, offer_lines, on_one_line
from reason.ask.folding import folded
from reason.evidence.case import Case
from reason.evidence.load import Evidence
from reason.evidence.outline import compute
from reason.kernel.language.documents import Readout
from reason.kernel.language.patterns import compiled
from reason.kernel.language.undecided import Refused
from reason.library.ranking import best_texts
from reason.models.replies import TEXT, closed, list_of
from reason.reports.wording import attempt_note, place
from reason.resolution.resolve import NO_RESOLVERS, ResolverOptions, resolve
from reason_contracts.candidate import Candidate
from reason_contracts.errors import InputError, ResolverError, suggest
from reason_contracts.resolution import Round

MOST_LOOKS, MOST_AT_ONCE = 8, 8
_ROOM, _LINES_A_PAGE, _LONGEST_LINE = 4_000, 80, 1_200

_TOOLS = {
    "evaluate": "`text` is an expression, and `name` is empty. You get its value.",
    "search": "`name` is a document, log or table, and `text` a pattern or some words. You get the lines that match.",
    "read": "`name` is as for search, and `text` the number of a line. You get a page from there on.",
    "library": "`text` is words to search the library for. What is found can be quoted from `library`.",
    "fetch": "`text` is the key of a fact to ask the owner's sources for, such as stock.desks.",
}
SCHEMA = list_of(closed(tool=TEXT, name=TEXT, text=TEXT))

# Gives the evidence with the passages that match some words.
SearchLibrary = Callable[[Evidence, str], Evidence]


class Look(NamedTuple):
    tool: str
    name: str
    text: str


def looks_in(data: Any) -> list[Look]:
    given = data.get("looks") if isinstance(data, dict) else None
    listed = [each for each in given if isinstance(each, dict)] if isinstance(given, list) else []
    return [Look(*(str(each.get(field) or "").strip() for field in Look._fields)) for each in listed[:MOST_AT_ONCE]]


class Looker:
    """`evidence` grows by what the library and the resolvers give, and `rounds` records what those were asked."""

    def __init__(
        self, evidence: Evidence, library: SearchLibrary | None = None, resolvers: ResolverOptions = NO_RESOLVERS
    ) -> None:
        self.evidence, self._search_library, self._resolvers = evidence, library, resolvers
        self.rounds: list[Round] = []

    @property
    def tools(self) -> list[str]:
        has_evidence = bool(self.evidence.brief.evidence)
        offered = {"library": self._search_library is not None, "fetch": self._resolvers.can_fetch}
        return [tool for tool in _TOOLS if offered.get(tool, has_evidence or self._resolvers.can_fetch)]

    def instructions(self) -> str:
        if not self.tools:
            return "Leave `looks` empty: there is nothing more to see."
        return "\n".join(
            [
                "You see only part of the evidence. To see more first, fill in `looks` and leave the rest empty.",
                f"You have {MOST_LOOKS} rounds. Ask for up to {MOST_AT_ONCE} at once, each with a `tool`:",
                *(f"- {tool}: {_TOOLS[tool]}" for tool in self.tools),
                *([self._sources()] if self._resolvers.can_fetch else []),
            ]
        )

    def _sources(self) -> str:
        investigation = self._resolvers.config.investigation
        keys = [
            key for each in (investigation.capabilities if investigation else ()) for key in each.supported_fact_keys
        ]
        keys += (key for key, _ in self._resolvers.facts)
        known = f" They know: {', '.join(dict.fromkeys(keys))}." if keys else ""
        return f"The owner's sources may have what the evidence lacks, so fetch before you give up.{known}"

    def results(self, looks: Sequence[Look]) -> str:
        parts = []
        for look in looks:
            try:
                found = (
                    getattr(self, f"_{look.tool}")(look) if look.tool in self.tools else suggest(look.tool, self.tools)
                )
            except (InputError, Refused) as error:
                found = str(getattr(error, "reason", error))
            cut = found if len(found) <= 2 * _ROOM else f"{found[: 2 * _ROOM]}\n[cut short]"
            parts.append(f"{' '.join(filter(None, look))[:300]}\n{fenced(cut)}")
        return "\n".join(parts)

    def _evaluate(self, look: Look) -> str:
        found = compute(look.text or look.name, self.evidence)
        if found.problems:
            return f"undecided: {found.problems[0].message}; {found.problems[0].hint}"
        return "\n".join([found.text or "", *(f"  {place(w)}  {w.value}" for w in found.witnesses[:3])])

    def _lines(self, name: str) -> Iterator[tuple[int, str]]:
        value = self.evidence.namespace.read_public(tuple(name.split(".")))
        lines = numbered_lines(value.document if isinstance(value, Readout) else value)
        if lines is None:
            public = [name for name, source in self.evidence.namespace.sources.items() if not source.private]
            raise InputError(f"this is no document, log or table; {suggest(name, public)}")
        return lines

    def _search(self, look: Look) -> str:
        lines, pattern = list(self._lines(look.name)), _as_pattern(look.text)
        found = [(number, line) for number, line in lines if pattern.search(line.encode(errors="replace"))]
        if not found and len(lines) <= 20_000:
            best = set(best_texts(look.text, [line for _, line in lines if line.strip()], 6))
            return "No line matches. The nearest:\n" + _page([each for each in lines if each[1] in best][:6])
        if sum(len(line) for _, line in found) <= _ROOM:
            return f"{len(found):,} line(s) match\n{_page(found)}"
        return f"{len(found):,} lines match\n{folded(found, _ROOM)}"

    def _read(self, look: Look) -> str:
        start = int(found[0]) if (found := re.search(r"\d{1,9}", look.text)) else 1
        lines = (each for each in self._lines(look.name) if each[0] >= start and each[1].strip())
        return _page([each for each, _ in zip(lines, range(_LINES_A_PAGE), strict=False)]) or "There is no such line."

    def _library(self, look: Look) -> str:
        assert self._search_library
        before = set(self._passages())
        self.evidence = self._search_library(self.evidence, look.text or look.name)
        return "\n[...]\n".join(each for each in self._passages() if each not in before) or "Nothing new was found."

    def _passages(self) -> list[str]:
        documents = getattr(self.evidence.namespace.read_public(("library",)), "documents", ())
        return list(map(on_one_line, documents))

    def _fetch(self, look: Look) -> str:
        key = look.text or look.name
        if not re.fullmatch(r"\w[\w.-]{0,199}", key):
            raise InputError("a key is names with dots between them")
        before, wanted = self.evidence, Candidate((f'fact("{key}") is not None',))
        try:
            case, _, rounds = resolve(Case(self.evidence, wanted), self._resolvers)
        except ResolverError as error:
            error.rounds = [*self.rounds, *error.rounds]
            raise
        self.evidence = case.evidence
        self.rounds += rounds
        if self.evidence is before and rounds:
            return "\n".join(dict.fromkeys(attempt_note(each) for done in rounds for each in done.attempts))
        new = self.evidence.namespace.sources.keys() - before.namespace.sources.keys()
        if new:
            return "\n".join(offer_lines(self.evidence.brief.task, self.evidence, new))
        return self._evaluate(Look("evaluate", "", f'fact("{key}")'))


def _as_pattern(text: str) -> Any:
    try:
        return compiled(f"(?i){text[:200]}")
    except Refused:
        return compiled(f"(?i)\\Q{text[:200]}")


def _page(lines: Sequence[tuple[int, str]]) -> str:
    shown, room = list[str](), _ROOM
    for number, line in lines:
        if room < 0:
            return "\n".join([*shown, f"[it goes on at line {number}]"])
        shown.append(f"{number}: {line[:_LONGEST_LINE]}")
        room -= len(shown[-1])
    return "\n".join(shown)
