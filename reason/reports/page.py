"""A server's results as fragments of the page. Claims look as they do in the HTML report."""

import textwrap
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from typing import Any

from reason.reports.claim_view import finding
from reason.reports.html import claims_html, heading
from reason.reports.inquiry import RESOLUTIONS
from reason.reports.report import Report
from reason.reports.research import corroboration_lines
from reason.reports.wording import MARKS, clipped, escaped, standing
from reason_contracts.results import server as wire

SHOWN = ("facts", "check", "ask", "findings", "status")
_STATES = {"supported": "supported", "refuted": "contradicted", "untested": "undecided", "suspended": "undecided"}
_ROW, _BOX, _WIDTH, _LETTERS = 76, 62, 340, 42


def render(result: Any) -> bytes:
    match result:
        case wire.Facts():
            parts = _facts(result)
        case wire.Statuses():
            parts = _sessions(result)
        case wire.Answered():
            parts = _answer(result)
        case wire.Standing():
            parts = _standing(result)
        case _:
            parts = _verdict(result)
    return "\n".join(parts).encode()


def _aside(text: str) -> str:
    return f'<p class="aside">{escaped(text)}</p>'


def _facts(result: wire.Facts) -> Iterator[str]:
    for offer in result.offers or ():
        yield f"<details open><summary><code>{escaped(offer.name)}</code> {escaped(offer.kind)}</summary><table>"
        for field in offer.fields:
            samples = escaped(clipped(", ".join(field.samples), 100))
            yield f'<tr><th scope="row"><code>{escaped(field.name)}</code><td>{escaped(field.kind)}<td>{samples}'
        yield "</table>"
        yield from map(_aside, offer.notes)
        if offer.example:
            yield f'<button type="button" data-example>Try <code>{escaped(offer.example)}</code></button>'
        yield "</details>"


def _verdict(result: wire.Checked | wire.Standing) -> Iterator[str]:
    yield heading(Report.of_claims(result.verdict, result.claims), level=2)
    yield from map(_aside, result.notes)
    yield claims_html(result.claims)


def _answer(result: wire.Answered) -> Iterator[str]:
    found = [finding(claim) for claim in result.claims if claim.state == "supported" and not claim.required]
    headline = "; ".join(found) if found else "no verified answer"
    yield heading(Report("supported" if result.verdict == "accept" and found else "undecided", headline), level=2)
    if found and result.verdict != "accept":
        yield _aside("the rest is still unknown")
    yield from map(_aside, (*result.notes, *corroboration_lines(result.corroboration or ())))
    yield claims_html(result.claims)


def _standing(result: wire.Standing) -> Iterator[str]:
    progress = result.progress
    yield _aside(progress.question)
    if progress.failure:
        yield heading(Report("failed", progress.failure.message), level=2)
    if result.resolution:
        headline = "still running" if progress.state == "running" else RESOLUTIONS[result.resolution]
        yield heading(Report("supported" if result.is_settled else "undecided", headline), level=2)
        yield _aside("The explanations are the model's words. Only the checks were verified.")
        yield _graph(result.rivals) if result.rivals else ""
    for rival in result.rivals:
        label = f'<span class="{_STATES[rival.status]} state">{rival.status}</span>'
        yield f"<details><summary>{label} {escaped(rival.statement)}</summary>{claims_html(rival.claims)}</details>"
    if result.claims or not result.resolution:
        yield from _verdict(result)


def _graph(rivals: Sequence[wire.Rival]) -> str:
    """Explanations on the left, joined to their checks on the right, and to those that they build on."""
    checks = {claim.statement: standing(claim) for rival in rivals for claim in rival.claims}
    rows, places = {text: row for row, text in enumerate(checks)}, {rival.id: row for row, rival in enumerate(rivals)}
    left, right, shapes = 30, 30 + _WIDTH + 130, []
    for row, rival in enumerate(rivals):
        middle, (start, bend) = row * _ROW + _BOX // 2, (left + _WIDTH, left + _WIDTH + 65)
        for claim in rival.claims:
            end = rows[claim.statement] * _ROW + _BOX // 2
            shapes.append(
                f'<path class="{standing(claim)}" d="M{start} {middle}C{bend} {middle} {bend} {end} {right} {end}"/>'
            )
        for end in (places[premise] * _ROW + _BOX // 2 for premise in rival.premises if premise in places):
            shapes.append(f'<path class="premise" d="M{left} {middle}C0 {middle} 0 {end} {left} {end}"/>')
        shapes.append(_box(left, row, _STATES[rival.status], f"{rival.status}: {rival.statement}"))
    shapes += (_box(right, rows[text], state, f"{MARKS[state]} {text}") for text, state in checks.items())
    size = f"0 -2 {right + _WIDTH + 2} {max(len(rivals), len(checks)) * _ROW}"
    label = "The rival explanations and their checks, which are also listed below"
    drawing = f'<svg viewBox="{size}">{"".join(shapes)}</svg>'
    return f'<div class="graph" tabindex="0" role="img" aria-label="{label}">{drawing}</div>'


def _box(x: int, row: int, state: str, text: str) -> str:
    lines = enumerate(textwrap.wrap(text[:400], _LETTERS, max_lines=3, placeholder="…"))
    written = "".join(f'<text x="10" y="{19 + 16 * number}">{escaped(line)}</text>' for number, line in lines)
    return (
        f'<g class="{state}" transform="translate({x} {row * _ROW})"><title>{escaped(text)}</title>'
        f'<rect width="{_WIDTH}" height="{_BOX}" rx="6"/>{written}</g>'
    )


def _sessions(result: wire.Statuses) -> Iterator[str]:
    if not result.sessions:
        yield _aside("None yet. An inquiry is kept here.")
    for each in result.sessions:
        day = datetime.fromtimestamp(each.updated_unix_seconds, UTC).date()
        button = f'<button type="button" data-session="{escaped(each.id)}">{escaped(each.question or each.id)}</button>'
        yield f'<p>{button} <span class="aside">{day}, {each.state}</span></p>'
