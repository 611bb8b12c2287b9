"""A server's results as fragments of the page. Claims look as they do in the HTML report."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import attrs

from reason.ask.report import as_report_file
from reason.check.sentences import as_document
from reason.kernel.answer import YES_OR_NO, rests_on_quotes
from reason.reports import html
from reason.reports.claim_cards import claims_html
from reason.reports.claim_view import finding
from reason.reports.inquiry import RESOLUTIONS
from reason.reports.report import Report
from reason.reports.research import corroboration_lines
from reason.reports.rivals_graph import STATES, rivals_graph
from reason.reports.wording import clipped, escaped
from reason.server.supplied import CALLERS_OWN
from reason_contracts.claims import Claim
from reason_contracts.codec import to_json, unstructure
from reason_contracts.results import server as wire
from reason_contracts.results.checks import Offer

SHOWN = ("facts", "check", "audit", "ask", "findings")
_OUTCOMES = {"accept": "All checks hold", "reject": "A check is false", "unknown": "Not all checks could be decided"}
_STOPS = {"cancelled": "Cancelled, so this is no finding", "budget_exhausted": "The budget ran out before a finding"}
# Advice that speaks of flags, and what to say of the page in its place.
_ADVICE = {
    r"set the reader option (\w+) to": r"under “How to read it”, set \1 to",
    r"add -e (\S+)=FILE": r"drop the file in, and under “How to read it” name it \1",
    r"the owner can give that with --alias": "add that under “Words and units”",
    r"the owner can give it with --task( or --alias)?": "give it under “Words and units”",
    r"\bcall `amend`": "continue, to take in the new files",
    r"^the evidence is as it was at the last turn$": "It used the files as they were then.",
}


def render(result: Any) -> bytes:
    """The `result` as the API gives it, and its `html`."""
    match result:
        case wire.Facts():
            shown: Any = {offer.name: "".join(_offer(offer, result)) for offer in result.offers or ()}
        case wire.Audited():
            shown = html.body(_audit(result), level=2)
        case wire.Answered():
            shown = "\n".join(_answer(result))
        case wire.Standing():
            shown = "\n".join(_standing(result))
        case _:
            shown = "\n".join(_verdict(result))
    return to_json({"result": unstructure(result), "html": shown}, indent=0)


def whole_page(result: wire.Audited) -> bytes:
    return html.render(_audit(result)).encode()


def artifact_file(result: wire.Audited) -> bytes:
    """The page saves these very bytes, since a browser would round the long numbers."""
    return to_json(result.artifact)


def _advised(text: str, result: wire.Attributed) -> str:
    for pattern, advice in _ADVICE.items():
        if result.evidence_from == "caller" or "amend" in pattern:
            text = re.sub(pattern, advice, text)
    return text


def _claims(claims: Sequence[Claim], result: wire.Attributed) -> list[Claim]:
    return [
        attrs.evolve(claim, problems=tuple(attrs.evolve(p, hint=_advised(p.hint, result)) for p in claim.problems))
        for claim in claims
    ]


def _notes(result: wire.Attributed) -> list[str]:
    return [_advised(note, result) for note in result.notes if note != CALLERS_OWN]


def _asides(texts: Iterable[str]) -> str:
    return "".join(f'<p class="aside">{escaped(text)}</p>' for text in texts)


def _heading(state: str, headline: str) -> str:
    return html.heading(Report(state, headline), level=2)


def _offer(offer: Offer, result: wire.Facts) -> Iterator[str]:
    yield '<table class="fields">'
    for field in offer.fields:
        samples = escaped(clipped(", ".join(field.samples), 100))
        yield f'<tr><th scope="row"><code>{escaped(field.name)}</code><td title="{escaped(field.kind)}">{samples}'
    yield "</table>"
    yield _asides(_advised(note, result) for note in offer.notes)
    if offer.example:
        yield f'<button type="button" data-example>Try <code>{escaped(offer.example)}</code></button>'


def _audit(result: wire.Audited) -> Report:
    document = as_document(as_report_file(result.report), result.sentences)
    return Report.of_document(result.verdict, _claims(result.claims, result), _notes(result), document)


def _verdict(result: wire.Checked | wire.Standing) -> Iterator[str]:
    state = Report.of_claims(result.verdict, result.claims).state
    yield _heading(state, _OUTCOMES[result.verdict] if result.claims else "Nothing was checked")
    yield _asides(_notes(result)) + claims_html(_claims(result.claims, result))


def _answer(result: wire.Answered) -> Iterator[str]:
    said, proposed = result.finalization, [claim for claim in result.claims if not claim.required]
    found = [finding(claim) for claim in proposed if claim.state == "supported" and claim.id != YES_OR_NO]
    if said.answer:
        is_read = any(claim.id == YES_OR_NO and rests_on_quotes(claim) for claim in proposed)
        found.insert(0, said.answer.title() + (", as the model reads this passage." if is_read else "."))
    state = Report.of_claims(result.verdict, result.claims).state if found else "undecided"
    yield _heading(state, " ".join(found) or "No verified answer")
    yield _asides((*(f"Still open: {each}" for each in said.open or ()), *_notes(result)))
    yield _asides(corroboration_lines(result.corroboration or ())) + claims_html(_claims(result.claims, result))


def _outcome(result: wire.Standing) -> str:
    progress, codes = result.progress, {each.code for each in result.withheld or ()}
    if progress.state == "running":
        return "Still running"
    if progress.failure or progress.stop_reason in _STOPS:
        return _STOPS.get(progress.stop_reason or "", "It failed, so this is no finding")
    if codes - {"inquiry_unsettled", "run_incomplete"}:
        return "Outdated: the evidence has changed since"
    if "run_incomplete" in codes:
        return "It stopped short, so this is no finding"
    return RESOLUTIONS[result.resolution or "underdetermined"].partition(": ")[2].capitalize()


def _standing(result: wire.Standing) -> Iterator[str]:
    progress = result.progress
    yield _asides([progress.question])
    if not result.resolution:
        yield from _verdict(result)
        return
    yield _heading("supported" if result.is_settled else "undecided", _outcome(result))
    yield _asides([*([progress.failure.message] if progress.failure else ()), *_notes(result)])
    yield f'<div class="{"outdated" if _outcome(result).startswith("Outdated") else ""}">'
    if result.rivals:
        yield _asides(["The explanations are the model's words. Only the checks were verified."])
        yield "".join(
            f"<blockquote>{escaped(each)}</blockquote>" for each in (result.account or "").split("\n") if each
        )
        yield rivals_graph(result.rivals)
    for rival in result.rivals:
        label = f'<span class="{STATES[rival.status]} state">{rival.status}</span>'
        yield f"<details><summary>{label} {escaped(rival.statement)}</summary>{claims_html(rival.claims)}</details>"
    yield claims_html(result.claims) + "</div>"
