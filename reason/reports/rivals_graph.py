"""An inquiry's explanations and their checks, drawn in SVG."""

import textwrap
from collections.abc import Sequence

from reason.reports.wording import MARKS, escaped, standing
from reason_contracts.results import server as wire

STATES = {"supported": "supported", "refuted": "contradicted", "untested": "undecided", "suspended": "undecided"}
_ROW, _BOX, _WIDTH, _LETTERS = 76, 62, 340, 42


def rivals_graph(rivals: Sequence[wire.Rival]) -> str:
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
        shapes.append(_box(left, row, STATES[rival.status], f"{rival.status}: {rival.statement}"))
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
