"""One self-contained page. `claims_html` and `STYLE` also serve any other page that shows claims."""

import re
from base64 import b64encode
from collections.abc import Sequence
from hashlib import sha256

from reason.reports.claim_view import view_of
from reason.reports.report import Report
from reason.reports.wording import MARKS, clipped, escape_controls, escaped, failures_first, place
from reason_contracts.claims import Claim, Witness

MAX_CLAIMS = 2_000
STYLE = """
:root { color-scheme: light dark; --page: #f6f7f9; --card: #fff; --ink: #1c2128; --dim: #59636e; --line: #d8dde3;
  --red: #b42323; --amber: #855a00; --green: #18703a; --mark: #ffe98a }
@media (prefers-color-scheme: dark) { :root { --page: #101317; --card: #1a1f25; --ink: #e4e9ee; --dim: #9da8b3;
  --line: #343c45; --red: #ff8b84; --amber: #e8bb55; --green: #68d388; --mark: #5c4a08 } }
body { max-width: 72rem; margin: auto; padding: 1rem; background: var(--page); color: var(--ink);
  font: 1rem/1.5 system-ui, sans-serif; overflow-wrap: anywhere }
code { font: .9rem/1.5 ui-monospace, monospace; white-space: pre-wrap }
.contradicted, .invalid, .failed { --state: var(--red) }
.undecided { --state: var(--amber) }
.supported { --state: var(--green) }
h1 { font-size: 1.35rem } h1, .state { color: var(--state) }
.claim { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(22rem, 100%), 1fr)); gap: .5rem 2rem;
  margin: .75rem 0; padding: .75rem 1rem; background: var(--card); border: 1px solid var(--line);
  border-left: 4px solid var(--state); border-radius: 6px }
.claim h2, .claim p, .claim dl { margin: .2rem 0; font-size: 1rem }
.claim .state { font-weight: 600 } .claim .aside, .claim dt, footer { color: var(--dim); font-size: .875rem }
.claim dd { margin: 0 0 .4rem; padding-left: .6rem; border-left: 2px solid var(--line) }
mark { background: var(--mark); color: inherit }
u { color: var(--dim); text-decoration: underline dotted }
"""


def render(report: Report) -> str:
    notes = "".join(f"<li>{escaped(note)}</li>" for note in report.notes)
    return page(report.headline, f"{heading(report)}\n{notes and f'<ul>{notes}</ul>'}\n{claims_html(report.claims)}")


def heading(report: Report, level: int = 1) -> str:
    return f'<h{level} class="{report.state}">{MARKS.get(report.state, "✗")} {escaped(report.headline)}</h{level}>'


def page(title: str, body: str) -> str:
    """`body` is markup already."""
    digest = b64encode(sha256(STYLE.encode()).digest()).decode()
    return f"""<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy"
  content="default-src 'none'; style-src 'sha256-{digest}'; base-uri 'none'; form-action 'none'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{escaped(title)}</title>
<style>{STYLE}</style>
</head>
<body>
<main>
{body}
</main>
<footer>In a supported sentence, <u>dotted words</u> were not verified.</footer>
</body>
</html>
"""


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
        parts.append(f"<p>{view.label}: “{_sentence(view.sentence, view.unverified)}”{under}</p>")
    if view.reading:
        parts.append(f'<p class="aside">checked: {_text(view.reading)}</p>')
    for cause, code, hint in view.advice:
        if cause:
            parts.append(f'<p>{_text(cause)} <span class="aside">{_text(code)}</span></p>')
        parts.append(f"<p>→ {_text(hint)}</p>")
    witnesses = "".join(f"<dt>{_text(place(each))}</dt><dd>{_witness(each)}</dd>" for each in view.witnesses)
    behind = witnesses and f"<dl>{witnesses}</dl>"
    return f'<article class="claim {state}"><div>{"".join(parts)}</div>{behind}</article>'


def _sentence(text: str, unverified: Sequence[str]) -> str:
    pieces, rest = [], text
    for words in unverified:
        if found := re.search(rf"(?<!\w){re.escape(words)}(?!\w)", rest):
            pieces.append(f'{_text(rest[: found.start()])}<u title="not verified">{_text(words)}</u>')
            rest = rest[found.end() :]
    return "".join(pieces) + _text(rest)


def _witness(witness: Witness) -> str:
    if not (witness.sentence and witness.value):
        return f"<code>{_text(witness.value)}</code>"
    before, passage, after = map(escaped, escape_controls(witness.sentence).partition(escape_controls(witness.value)))
    return f"{before}<mark>{passage}</mark>{after}" if passage else before
