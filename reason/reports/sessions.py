"""Sessions, their traces and their sums, for people."""

import time
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

from reason_contracts.names import counted
from reason_contracts.results.sessions import Listing, Metrics, SessionResult, Step, Trace

if TYPE_CHECKING:
    from reason.reports.terminal import Terminal
    from reason_contracts.claims import Claim

_SCRATCH = "Scratch notes, which are never evidence"
_CHANGES_SHOWN = 100
# Reasons for withholding that another line gives already.
_SAID = ("turn_unfinished", "inquiry_unsettled")


def _state(state: str | None, otherwise: str) -> str:
    return "undecided" if state in ("assumed", "unknown") else state or otherwise


def _when(unix_seconds: float) -> str:
    return time.strftime("%Y-%m-%d %H:%M:%S", time.localtime(unix_seconds))


def _still_open(claims: "Sequence[Claim]") -> Iterator[str]:
    for required, advice in (
        (True, "these are the owner's, and must hold"),
        (False, "replace one by its id, or take it back with `reason session correct --withdraw ID`"),
    ):
        if ids := [claim.id for claim in claims if claim.state != "supported" and claim.required == required]:
            yield f"still not supported: {', '.join(ids[:20])}; {advice}"


def session_lines(
    terminal: "Terminal", result: SessionResult, claims: "Sequence[Claim]", by_model: Collection[str], *, is_turn: bool
) -> Iterator[str]:
    """After a turn, the difference; otherwise, every claim. A model's claims are told as `ask` tells them."""
    from reason.reports.wording import summary

    remedy = f"reason session {'continue' if result.inquiry else 'resume'}"
    status = {"finalized": ", closed", "needs_reevaluation": f", with a turn unfinished: run `{remedy}`"}
    yield from terminal.plain([f"session {result.thread_id}, turn {result.turns}{status.get(result.status, '')}"])
    if is_turn and result.turns > 1:
        for change in result.changes[:_CHANGES_SHOWN]:
            if change.claim_id not in by_model or "supported" in (change.before, change.after):
                states = f"{_state(change.before, 'new')} → {_state(change.after, 'gone')}"
                yield from terminal.plain([f"{change.claim_id}: {states}, as {change.why}"])
        yield from terminal.plain([f"{len(result.reopened):,} reopened, {len(result.changes):,} changed"])
    changed = {change.claim_id for change in result.changes}
    shown = [claim for claim in claims if claim.id not in by_model and (claim.id in changed or not is_turn)]
    yield from list(terminal.claims(result.verdict, shown))[:-1]
    if is_turn:
        yield from terminal.plain(_still_open([c for c in claims if c.id not in changed and c.id not in by_model]))
    if proposed := [claim for claim in claims if claim.id in by_model]:
        yield from terminal.answer(proposed)
    if replay := result.verification:
        private = f"; not derived again, as private: {', '.join(replay.not_derived)}" if replay.not_derived else ""
        verified = f"verified: {result.events:,} events, {counted(replay.verdicts_derived, 'verdict')}{private}"
        yield from terminal.plain([verified] if replay.valid else [])
    yield from terminal.plain(f"no accept: {each.message}" for each in result.withheld or () if each.code not in _SAID)
    if claims or not result.inquiry:
        yield from terminal.plain([summary(result.verdict, claims)])


def listing_lines(listing: Listing) -> Iterator[str]:
    width = max((len(session.thread_id) for session in listing.sessions), default=0)
    for session in listing.sessions:
        when = _when(session.updated_unix_seconds)[:16]
        facts = f"{when}  {session.verdict:7}  {session.turns:3} turns  {session.task[:60]}"
        closed = "  (closed)" if session.status == "finalized" else ""
        yield f"{session.thread_id:{width}}  {session.problem or facts + closed}"
    if listing.operation != "list":
        yield f"{'would delete' if listing.dry_run else 'deleted'}: {len(listing.sessions):,}"
    elif not listing.sessions:
        yield "no sessions; begin one with `reason session start`"


def _heading(step: Step) -> str:
    costs = [f"{step.tokens:,} tokens" if step.tokens else "", f"{step.latency_ms:,} ms" if step.latency_ms else ""]
    parts = [step.kind.replace("_", " "), step.summary[:300], ", ".join(filter(None, costs))]
    return f"{step.event}  {_when(step.unix_ms / 1000)}  {'  '.join(filter(None, parts))}"


def _scratch_map(trace: Trace) -> Iterator[str]:
    """Each note under each thing that it is about."""
    for subject in dict.fromkeys(each for note in trace.scratch for each in note.about or ("in general",)):
        yield subject
        yield from (f"  {note.id}: {note.text}" for note in trace.scratch if subject in (note.about or ("in general",)))


def trace_lines(trace: Trace, *, with_calls: bool = False) -> Iterator[str]:
    for step in trace.steps:
        yield _heading(step)
        yield from (f"    {line}" for line in step.details or ())
        for mark, text in ((">", step.prompt), ("<", step.reply)) if with_calls else ():
            yield from (f"    {mark} {line}" for line in (text or "").splitlines())
    if trace.scratch:
        yield from ("", _SCRATCH, *(f"  {line}" for line in _scratch_map(trace)))


def trace_html(trace: Trace) -> str:
    from reason.reports.html import page
    from reason.reports.wording import escaped

    def folded(label: str, text: str | None) -> str:
        lines = "<br>".join(map(escaped, (text or "").splitlines()))
        return f"<details><summary>{label}</summary><p><code>{lines}</code></p></details>" if text else ""

    def listed(lines: Iterable[str]) -> str:
        items = "".join(f"<li>{'&emsp;' * line.startswith(' ')}{escaped(line.strip())}</li>" for line in lines)
        return items and f"<ul>{items}</ul>"

    steps = [
        f"<h2>{escaped(step.summary)}</h2>{listed(step.details)}"
        if step.details is not None
        else f"<p>{escaped(_heading(step))}</p>"
        f"{folded('prompt', step.prompt)}{folded('reply, not verified', step.reply)}"
        for step in trace.steps
    ]
    steps += [f"<h2>{_SCRATCH}</h2>{listed(_scratch_map(trace))}"] if trace.scratch else ()
    return page(f"session {trace.thread_id}", f"<h1>{escaped(trace.task)}</h1>\n" + "\n".join(steps))


def metrics_lines(metrics: Metrics) -> Iterator[str]:
    unreadable = f"; unreadable: {', '.join(metrics.unreadable)}" if metrics.unreadable else ""
    yield f"{metrics.sessions:,} session(s){unreadable}"
    for group in metrics.groups:
        yield f"{group.command}, model {group.model}: {group.turns:,} turn(s)"
        for label, counts in (("verdicts", group.verdicts), ("undecided", group.undecided_codes)):
            if counts:
                yield f"  {label}: {', '.join(f'{count:,} {name}' for name, count in sorted(counts.items()))}"
        if group.model_calls:
            cost = "" if group.cost is None else f", cost {group.cost:f}"
            yield f"  {group.model_calls:,} call(s), {group.tokens:,} tokens, {group.latency_ms:,} ms{cost}"
