"""Claims in HTML, each beside the rows or the passage that it rests on."""

import re
from collections.abc import Iterator, Sequence

from reason.reports.claim_view import ClaimView, view_of
from reason.reports.wording import MARKS, clipped, escape_controls, escaped, failures_first, place
from reason_contracts.claims import Claim, Witness

MAX_CLAIMS = 2_000


def claims_html(claims: Sequence[Claim]) -> str:
    """A fragment: failures first, each claim beside its witnesses."""
    parts = [_claim(claim) for claim in failures_first(claims)[:MAX_CLAIMS]]
    if len(claims) > MAX_CLAIMS:
        parts.append(f"<p>… and {len(claims) - MAX_CLAIMS:,} more; <code>--format json</code> has them all</p>")
    return "\n".join(parts)


def _text(text: str) -> str:
    return escaped(clipped(text, 2000))


def _claim(claim: Claim) -> str:
    view = view_of(claim)
    state, origin = view.state, "required by you" if claim.required else "proposed"
    origin += f" at {view.location}" if view.location else ""
    parts = [
        f'<p><span class="state">{MARKS[state]} {state}</span> <span class="aside">{_text(origin)}</span></p>',
        f"<h2><code>{_text(view.tested)}</code></h2>",
    ]
    if view.found:
        parts.append(f'<p>found <code class="state">{_text(view.found)}</code></p>')
    if view.sentence:
        under = f' <span class="aside">under “{_text("”, “".join(view.context))}”</span>' if view.context else ""
        parts.append(
            f"<p>{view.label}: “{with_unverified_marked(clipped(view.sentence, 2000), view.unverified)}”{under}</p>"
        )
    if view.reading:
        parts.append(f'<p class="aside">checked: {_text(view.reading)}</p>')
    parts += _advice(view)
    return f'<article class="claim {state}"><div>{"".join(parts)}</div>{_behind(view)}</article>'


def finding_html(claim: Claim) -> str:
    """What was found of a claim whose sentence is shown beside it."""
    view = view_of(claim)
    parts = [f"<p>Checked whether {_text(view.reading)}.</p>"] if view.reading else []
    if view.unverified:
        parts.append(f'<p class="aside">Not verified: “{_text("”, “".join(view.unverified))}”</p>')
    parts += _advice(view) if view.state == "undecided" else ()
    found = f' <span class="aside">found</span> <code>{_text(view.found)}</code>' if view.found else ""
    parts.append(f'<p class="written"><code>{_text(view.tested)}</code>{found}</p>' if claim.check else "")
    return "".join(parts) + _behind(view, claim.check)


def _advice(view: ClaimView) -> Iterator[str]:
    for cause, code, hint in view.advice:
        if cause:
            yield f'<p>{_text(cause)} <span class="aside">{_text(code)}</span></p>'
        yield f"<p>→ {_text(hint)}</p>"


def _behind(view: ClaimView, check: str | None = None) -> str:
    """With the `check`, a served page can fetch the rest of the rows."""
    witnesses = "".join(f"<dt>{_text(place(each))}</dt><dd>{_witness(each)}</dd>" for each in view.witnesses)
    behind = f' data-behind="{escaped(check)}"' if check else ""
    # The rows that break a rule, and a hint at a mistyped label, would be lost among all the rows.
    is_telling = re.search(r"\b(?:all|any)\(", check or "") or "no row has" in witnesses
    behind += " data-telling" if view.state == "contradicted" and is_telling else ""
    return witnesses and f"<dl{behind}>{witnesses}</dl>"


def with_unverified_marked(text: str, unverified: Sequence[str]) -> str:
    pieces, rest = [], text
    for words in unverified:
        if found := re.search(rf"(?<!\w){re.escape(words)}(?!\w)", rest):
            pieces.append(f'{escaped(rest[: found.start()])}<u title="not verified">{escaped(words)}</u>')
            rest = rest[found.end() :]
    return "".join(pieces) + escaped(rest)


def _witness(witness: Witness) -> str:
    if not (witness.sentence and witness.value):
        return f"<code>{_text(witness.value)}</code>"
    before, passage, after = map(escaped, escape_controls(witness.sentence).partition(escape_controls(witness.value)))
    return f"{before}<mark>{passage}</mark>{after}" if passage else before
