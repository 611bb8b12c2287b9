"""What `think` shows a person. Each line of the model's is behind a bar, so none can pass for a check."""

from collections.abc import Iterator, Sequence
from decimal import Decimal

from reason.reports.terminal import Terminal
from reason_contracts.claims import Claim
from reason_contracts.results.thought import ProtocolRun, Repertoire, Thought, ThoughtStep

_LOST = {
    "cut_off": "the reply was cut off, and is not used; raise --max-tokens or the budget",
    "malformed": "the reply was empty or unreadable",
    "not_run": "not run",
    "skipped": "skipped, since the measured score was high enough",
}


def listing(terminal: Terminal, known: Repertoire) -> Iterator[str]:
    width = max(map(len, (*known.protocols, *known.profiles)))
    lines = ["protocols (-p)"]
    for protocol in known.protocols.values():
        takes = ", ".join((*protocol.input.required[1:], *protocol.input.optional))
        lines.append(f"  {protocol.id:{width}}  {protocol.description}" + (f"  (--with {takes})" if takes else ""))
    lines.append("profiles (--profile)")
    for profile in known.profiles.values():
        links = (
            link.protocol + ("" if link.when_below is None else f" (if under {_percent(link.when_below)})")
            for link in profile.chain
        )
        lines += [f"  {profile.id:{width}}  {profile.description}", f"  {'':{width}}  {' → '.join(links)}"]
    return terminal.plain(lines)


def report(terminal: Terminal, thought: Thought) -> Iterator[str]:
    for run in thought.runs:
        if run.status != "ran":
            yield from terminal.plain([f"{run.protocol}: {_LOST[run.status]}", ""])
        for step in run.steps:
            yield from _step(terminal, run, step, shows_all=thought.stop_reason != "completed")
        if vote := run.vote:
            tally = ", ".join(f"{count} for {answer!r}" for answer, count in vote.answers.items()) or "no answer named"
            yield from terminal.plain([f"{run.protocol}: of {vote.samples} samples, {tally} (unverified opinion)", ""])
    if thought.required:
        yield from ("your checks", *_claims(terminal, thought.required), "")
    yield from terminal.plain(_closing(thought))


def _step(terminal: Terminal, run: ProtocolRun, step: ThoughtStep, *, shows_all: bool) -> Iterator[str]:
    title = f"{run.protocol}: {step.name}"
    if step.opinion is None:
        lines = [f"{title}: {_LOST[step.status]}"]
    elif step.is_output or shows_all:
        lines = [f"{title} (unverified opinion)", *(f"  │ {line}".rstrip() for line in step.opinion.splitlines())]
    elif step.claims:
        lines = [f"{title} (checks only)"]
    else:
        return
    if step.unchecked_because:
        lines.append(f"  not checked: {step.unchecked_because}")
    yield from terminal.plain(lines)
    yield from (*_claims(terminal, step.claims), "")


def _claims(terminal: Terminal, claims: Sequence[Claim]) -> list[str]:
    """Without the closing verdict, which would seem to be about the opinion."""
    return [f"  {line}" for line in terminal.claims("unknown", claims)][:-1]


def _closing(thought: Thought) -> Iterator[str]:
    measured = thought.measured
    if thought.stop_reason == "budget_exhausted":
        yield f"stopped early: the budget ran out ({thought.exhausted_limit})"
    elif thought.stop_reason == "incomplete":
        yield "incomplete: some steps gave no usable reply, or could not be checked"
    parts = [f"{measured.held} of {measured.checks} checks held"] if measured.checks else []
    if measured.agreement is not None:
        parts.append(f"samples agreed {_percent(measured.agreement)}")
    yield (
        f"measured: {'; '.join(parts)}"
        if parts
        else "nothing was measured; that takes a claim about evidence, or --samples"
    )
    if thought.pass_mark is not None and thought.passed is not None:
        yield f"the pass mark of {_percent(thought.pass_mark)} was {'met' if thought.passed else 'not met'}"
    yield f"{thought.usage.model_calls} call(s), {thought.usage.total_tokens:,} tokens"
    if thought.thread_id:
        yield f"saved: reason session trace {thought.thread_id}"


def _percent(share: int | Decimal) -> str:
    return f"{float(share) * 100:g}%"
