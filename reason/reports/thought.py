"""What `think` shows a person. Each line of the model's is behind a bar, so none can pass for a check."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from textwrap import wrap

from attrs import evolve

from reason.reports.terminal import Terminal
from reason_contracts.claims import Claim
from reason_contracts.results.thought import Conclusion, ProtocolRun, Repertoire, Thought, ThoughtStep

_WIDTH = 114
_VERDICTS = {
    "accept": "the grounds hold; the recommendation is still an opinion",
    "reject": "something that the conclusion rests on is false",
    "unknown": "not all that the conclusion rests on was verified",
}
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


def report(terminal: Terminal, thought: Thought, *, with_steps: bool = False) -> Iterator[str]:
    """The conclusion comes first. A profile's working is left out, unless it is wanted or there is no conclusion."""
    if thought.conclusion:
        yield from _conclusion(terminal, thought.conclusion)
    shows_steps = with_steps or not (thought.profile and thought.conclusion)
    for run in thought.runs if shows_steps else ():
        if run.status != "ran":
            yield from terminal.plain([f"{run.protocol}: {_LOST[run.status]}", ""])
        for step in run.steps:
            yield from _step(terminal, run, step, shows_all=thought.stop_reason != "completed")
        if vote := run.vote:
            tally = ", ".join(f"{count} for {answer!r}" for answer, count in vote.answers.items()) or "no answer named"
            yield from terminal.plain([f"{run.protocol}: of {vote.samples} samples, {tally} (unverified opinion)", ""])
    if thought.required:
        yield from ("your checks", *_claims(terminal, thought.required), "")
    yield from terminal.plain(_closing(thought, shows_steps))


def _conclusion(terminal: Terminal, conclusion: Conclusion) -> Iterator[str]:
    def said(title: str, texts: Sequence[str], mark: str = "- ") -> Iterator[str]:
        lines = (
            line for text in texts for line in wrap(mark + text, _WIDTH, subsequent_indent=" " * len(mark)) or [""]
        )
        return terminal.plain([title, *(f"  │ {line}".rstrip() for line in lines), ""] if texts else ())

    yield from said("Recommendation (the model's opinion)", conclusion.recommendation.splitlines(), "")
    for title, holds in (("Verified grounds", True), ("Claimed, and not borne out", False)):
        if claims := [claim for claim in conclusion.grounds if (claim.state == "supported") == holds]:
            yield from (
                title,
                *((f"  {line}" for line in terminal.answer(claims)) if holds else _claims(terminal, claims)),
                "",
            )
    yield from said("It assumes", conclusion.assumptions)
    yield from said("It would change if", conclusion.would_change)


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
    # The reader cannot mend a model's sentence, and so gets no advice on it.
    shown = [c if c.required else evolve(c, problems=tuple(evolve(p, hint="") for p in c.problems)) for c in claims]
    return [f"  {line}" for line in terminal.claims("unknown", shown)][:-1]


def _closing(thought: Thought, shows_steps: bool) -> Iterator[str]:
    measured = thought.measured
    if thought.stop_reason == "budget_exhausted":
        yield f"stopped early: the budget ran out ({thought.exhausted_limit})"
    elif thought.stop_reason == "incomplete":
        yield "incomplete: some steps gave no usable reply, or could not be checked"
    parts = [f"{measured.held} of {measured.checks} claims in the working held"] if measured.checks else []
    if measured.agreement is not None:
        parts.append(f"samples agreed {_percent(measured.agreement)}")
    yield f"measured: {'; '.join(parts)}" if parts else "none of this was checked against evidence"
    if thought.pass_mark is not None and thought.passed is not None:
        yield f"the pass mark of {_percent(thought.pass_mark)} was {'met' if thought.passed else 'not met'}"
    yield f"{thought.usage.model_calls} call(s), {thought.usage.total_tokens:,} tokens" + (
        "" if shows_steps else "; --steps shows the working"
    )
    if thought.conclusion and (thought.conclusion.grounds or thought.required):
        yield f"{thought.verdict}: {_VERDICTS[thought.verdict]}"
    if thought.thread_id:
        yield f"saved: reason session trace {thought.thread_id}"


def _percent(share: int | Decimal) -> str:
    return f"{float(share) * 100:g}%"
