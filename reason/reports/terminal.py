"""Reports for a person at a terminal: failures first, each with what was found, where, and what to do."""

from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

from attrs import evolve

from reason.reports.claim_view import Advice, advice_on, finding, view_of
from reason.reports.wording import (
    MARKS,
    clipped,
    escape_controls,
    failures_first,
    invalidity,
    not_checked_line,
    place,
    standing,
    summary,
)
from reason_contracts.claims import Claim, Verdict, Witness

if TYPE_CHECKING:
    from reason_contracts.artifact import NotChecked
    from reason_contracts.results.checks import Computed, Outline, Scores, Verification
    from reason_contracts.results.gate import GateResult

MAX_SHOWN = {"contradicted": 100, "undecided": 100, "supported": 40}
_MOST_NOT_CHECKED = 40
_MAX_CHECK_COLUMN = 60
_SAMPLES_WIDTH = 90
_RED, _GREEN, _YELLOW, _BOLD, _DIM = "31", "32", "33", "1", "2"
_COLOURS = {
    **dict.fromkeys(("contradicted", "reject"), _RED),
    **dict.fromkeys(("undecided", "unknown"), _YELLOW),
    **dict.fromkeys(("supported", "accept"), _GREEN),
}


class Terminal:
    """Each method yields lines. All text passes through `_paint`, which spells out control characters."""

    def __init__(self, *, colour: bool) -> None:
        self._colour = colour

    def _paint(self, text: str, *codes: str) -> str:
        text = clipped(text)
        return f"\x1b[{';'.join(codes)}m{text}\x1b[0m" if self._colour and codes else text

    def claims(
        self, verdict: Verdict, claims: Sequence[Claim], not_checked: "Sequence[NotChecked]" = ()
    ) -> Iterator[str]:
        groups = {name: [c for c in failures_first(claims) if standing(c) == name] for name in MARKS}
        lengths = (len(claim.statement) for name, group in groups.items() for claim in group[: MAX_SHOWN[name]])
        width = max((length for length in lengths if length <= _MAX_CHECK_COLUMN), default=0)
        for name, group in groups.items():
            for claim in group[: MAX_SHOWN[name]]:
                yield from self._claim(claim, width)
            if (hidden := len(group) - MAX_SHOWN[name]) > 0:
                yield self._paint(f"… and {hidden:,} more {name}; --format json has them all", _DIM)
        yield from (self._paint(f"· {not_checked_line(each)}", _DIM) for each in not_checked[:_MOST_NOT_CHECKED])
        if (hidden := len(not_checked) - _MOST_NOT_CHECKED) > 0:
            yield self._paint(f"… and {hidden:,} more not checked; --format json has them all", _DIM)
        yield self._paint(summary(verdict, claims, len(not_checked)), _BOLD, _COLOURS[verdict])

    def _claim(self, claim: Claim, width: int) -> Iterator[str]:
        view = view_of(claim)
        colour = _COLOURS[view.state]
        found = self._paint(view.found or "", colour) if view.state != "undecided" else ""
        if view.state == "supported" and view.witnesses:
            found += self._paint(f"  {self._source(view.witnesses[0])}", _DIM)
        head = self._paint(view.tested.ljust(width) if found else view.tested)
        yield f"{self._paint(MARKS[view.state], _BOLD, colour)} {head}  {found}".rstrip()
        if view.location and view.state != "supported":
            yield self._paint(f"    at {view.location}", _DIM)
        yield from (self._paint(f"    {line}", _DIM) for line in view.sentence_lines())
        if view.state == "contradicted":
            yield from self._witnesses(view.witnesses)
        elif view.state == "supported":
            yield from self._witnesses([each for each in view.witnesses if each.value.startswith("no row has ")])
        yield from self._advice(view.advice)

    def _source(self, witness: Witness) -> str:
        return (
            f"{witness.value} of {witness.file}"
            if witness.value[:1].isdigit() and witness.value.endswith(" rows")
            else place(witness)
        )

    def _witnesses(self, witnesses: Sequence[Witness]) -> Iterator[str]:
        for witness in witnesses:
            yield f"    {self._paint(place(witness), _DIM)}  {self._paint(witness.sentence or witness.value)}"

    def _advice(self, advice: Sequence[Advice]) -> Iterator[str]:
        for cause, code, hint in advice:
            if cause:
                yield f"    {self._paint(cause)} {self._paint(f'[{code}]', _DIM)}"
            if hint:
                yield f"    → {self._paint(hint)}"

    def answer(self, claims: Sequence[Claim], question: str = "") -> Iterator[str]:
        """What held and what the owner asked for, each with its source, and then what is open."""
        from reason.kernel import answer

        told, verdict = answer.visible_claims(claims), answer.yes_or_no(claims)
        for claim in sorted(told, key=lambda each: each.id != answer.YES_OR_NO):
            if claim.required or not claim.check:
                yield from self._claim(claim, 0)
                continue
            if claim.id == answer.YES_OR_NO and verdict:
                by = ", as the model reads this passage" if answer.rests_on_quotes(claim) else ""
                lead, observed = f"{verdict.title()}{by}.", "" if by else f"  {claim.observed}"
            else:
                lead, observed = finding(claim), ""
            yield from (self._paint(line, _BOLD) for line in lead.splitlines())
            state = standing(claim)
            if not answer.is_quote(claim):
                yield f"  {self._paint(MARKS[state], _COLOURS[state])} {self._paint(claim.statement[:400] + observed)}"
                lines = (
                    list(view_of(claim).sentence_lines())[1:]
                    if claim.proposed_statement
                    else [f"checked: {claim.reading}"]
                )
                yield from (self._paint(f"    {line}", _DIM) for line in lines)
            yield from self._witnesses(claim.witnesses[:4] if answer.rests_on_quotes(claim) else claim.witnesses[:2])
        is_answered = any(not claim.required for claim in told)
        for cause in answer.still_open(claims, question):
            yield self._paint(f"{'still open' if is_answered else 'no verified answer'}: {cause}", _BOLD, _YELLOW)

    def audit(self, verdict: Verdict, claims: Sequence[Claim]) -> Iterator[str]:
        """Each sentence in its order, above the check that was written for it."""
        for claim in claims:
            state = standing(claim)
            label = {"supported": "checked", "undecided": "unchecked"}.get(state, state)
            sentence = self._paint(claim.proposed_statement or claim.statement)
            yield f"{self._paint(label.ljust(12), _BOLD, _COLOURS[state])}  {sentence}"
            if claim.check:
                head, *rest = self._claim(evolve(claim, proposed_statement=None), 0)
                reading = [self._paint(f"    checked: {claim.reading}", _DIM)] if claim.reading else []
                yield from (f"    {line}" for line in (head, *reading, *rest))
            else:
                yield from (self._paint(f"    {p.message}", _DIM) for p in claim.problems if p.code == "invalid_check")
        yield self._paint(summary(verdict, claims), _BOLD, _COLOURS[verdict])

    def gate(self, result: "GateResult") -> Iterator[str]:
        from reason.reports.gate import lines

        for state, line in lines(result):
            yield self._paint(line, *[_BOLD] * (state == result.verdict), _COLOURS.get(state, _DIM))

    def plain(self, lines: Iterable[str]) -> Iterator[str]:
        return map(escape_controls, lines)

    def verification(self, result: "Verification") -> Iterator[str]:
        if result.anchored:
            yield from self.claims(result.verdict, result.claims)
        for each in result.sources or ():
            yield self._paint(f"{each.status.replace('_', ' '):<12} {each.source}  {each.detail}".rstrip())
        if not result.valid:
            yield self._paint(invalidity(result.diagnostics), _BOLD, _RED)
        elif result.anchored:
            yield self._paint("valid", _BOLD, _GREEN)
        else:
            yield self._paint(f"valid: {result.verdict} follows from the artifact's own evidence and checks", _BOLD)

    def computed(self, result: "Computed") -> Iterator[str]:
        if result.text is None:
            yield self._paint("? undecided", _BOLD, _YELLOW)
        else:
            yield from map(
                escape_controls, result.text.split("\n") if isinstance(result.value, dict) else [result.text]
            )
        yield from self._witnesses(result.witnesses)
        yield from self._advice(advice_on(result.problems))

    def outline(self, result: "Outline") -> Iterator[str]:
        if not result.offers:
            yield "no evidence was given; add some with -e FILE"
        for position, offer in enumerate(result.offers):
            if position:
                yield ""
            yield f"{self._paint(offer.name, _BOLD)}  {self._paint(offer.kind)}  {self._paint(offer.source, _DIM)}"
            names = min(max((len(field.name) for field in offer.fields), default=0), _MAX_CHECK_COLUMN)
            kinds = max((len(field.kind) for field in offer.fields), default=0)
            for field in offer.fields:
                head = f"  {self._paint(field.name.ljust(names))}  {self._paint(field.kind.ljust(kinds), _DIM)}  "
                for line in _in_lines([*field.samples, *["…"] * (field.is_complete is False)]):
                    yield f"{head}{self._paint(line)}".rstrip()
                    head = " " * (names + kinds + 6)
            yield from (self._paint(f"  note: {note}", _YELLOW) for note in offer.notes)
            if offer.example:
                yield f"  try: {self._paint(offer.example, _GREEN)}"

    def scores(self, result: "Scores") -> Iterator[str]:
        for case in result.cases:
            if case.grade != "correct":
                detail = case.message or f"expected {case.expected}, got {case.verdict}"
                yield f"{self._paint(case.grade.replace('_', ' '), _RED)}  {self._paint(f'{case.file}: {detail}')}"
        yield self._paint(f"{result.correct} of {result.total} correct", _BOLD)
        yield f"  false accepts      {result.false_accepts}"
        yield f"  false rejects      {result.false_rejects}"
        yield f"  needless unknowns  {result.needless_unknowns}"
        if result.failed:
            yield f"  failed to run      {result.failed}"
        if result.skipped:
            yield self._paint(f"{len(result.skipped)} JSON file(s) without an expected_verdict were skipped", _DIM)


def _in_lines(items: Sequence[str]) -> list[str]:
    lines = [""]
    for item in items:
        if lines[-1] and len(lines[-1]) + len(item) > _SAMPLES_WIDTH:
            lines[-1:] = [f"{lines[-1]},", ""]
        lines[-1] += f", {item}" if lines[-1] else item
    return lines
