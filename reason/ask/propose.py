"""Having a model propose claims, and sending back the ones that fail, a bounded number of times."""

from collections.abc import Mapping, Sequence
from hashlib import sha256
from typing import NamedTuple

import attrs

from reason.ask import briefing, prompts
from reason.evidence.case import Case
from reason.evidence.disk import read_bytes, shown
from reason.evidence.load import Evidence
from reason.evidence.outline import outline
from reason.evidence.privacy import PrivateFiles, is_env_file
from reason.kernel.completion import NO_VALUE_YET, completed
from reason.kernel.judge import Judgement
from reason.kernel.language.tables import Table
from reason.kernel.language.undecided import Undecided
from reason.models.model import Model
from reason.models.replies import reply_data
from reason.readers import registry
from reason.readers.file import File
from reason_contracts.candidate import Candidate, CandidateClaim, Diagnostic, read_candidate
from reason_contracts.claims import Claim
from reason_contracts.errors import BudgetError, InputError, ProviderError
from reason_contracts.generation import Prompt

MAX_PROPOSED = 200
MAX_BRIEFING = 24_000
_SAMPLING_TEMPERATURE = 0.7


class Manner(NamedTuple):
    """How the model is asked. `context` is text that it may read, and that supports nothing."""

    context: Mapping[str, str] = {}
    repairs: int = 2
    samples: int = 1
    seed: int | None = None
    sources: int | None = None


def read_context(path: str, limit: int, private: PrivateFiles) -> str:
    data = read_bytes(path)
    is_private = is_env_file(path) or private.holds(path, sha256(data).hexdigest())
    return context_of(File(data, shown(path), private=is_private), limit)


def context_of(file: File, limit: int) -> str:
    """The text of a file that the model may read."""
    if len(file.data) > limit or file.private or registry.holds_secrets(file.path):
        raise file.refusal(f"context goes to the model, so it cannot be private or over {limit // 2**20} MiB; use -e")
    reader = registry.reader_for(file)
    text: str = registry.read([file], [reader if reader in registry.DOCUMENTS else "text"]).value["text"]
    return text


def brief_model(question: str, evidence: Evidence, context: Mapping[str, str]) -> str:
    """The evidence's outline, as `facts` gives it. Nothing private is in it."""
    parts = []
    for offer in outline(evidence, examples=False).offers:
        if offer.kind != "private":
            parts.append("\n".join(briefing.describe(question, offer, evidence.namespace.read_public((offer.name,)))))
    parts += (briefing.describe_context(question, name, text) for name, text in context.items())
    if sum(map(len, parts)) > MAX_BRIEFING:
        parts = [part[: max(MAX_BRIEFING // len(parts), 200)] for part in briefing.best(question, parts, 100)]
    return "\n".join(parts) or "There is no evidence."


def read_reply(text: str) -> tuple[Candidate, list[Diagnostic]]:
    candidate, notes = read_candidate(reply_data(text), "the reply")
    if len(candidate.claims) > MAX_PROPOSED:
        raise InputError(f"the reply: it has more than {MAX_PROPOSED} claims")
    return candidate.spelt_out(), notes


def propose(case: Case, model: Model, manner: Manner, *, can_fetch: bool = False) -> Case:
    """The case, with the model's claims as its candidate. With `can_fetch`, missing evidence is left to resolvers."""
    task = case.evidence.brief.task
    offers, read = outline(case.evidence, examples=False).offers, case.evidence.namespace.read_public
    named = [field for offer in offers for field in briefing.named_fields(task, offer, read((offer.name,)))]
    prompt = prompts.asking(task, brief_model(task, case.evidence, manner.context), named[:12])
    prompt.seed = manner.seed
    cases = [_sample(case, model, prompt, manner.repairs, can_fetch)]
    for number in range(1, manner.samples):
        varied = attrs.evolve(prompt, temperature=_SAMPLING_TEMPERATURE, seed=(manner.seed or 0) + number)
        cases.append(_sample(case, model, varied, manner.repairs, can_fetch))
    return cases[0] if len(cases) == 1 else _agreed(cases)


def _sample(case: Case, model: Model, prompt: Prompt, repairs: int, can_fetch: bool) -> Case:
    best: Case | None = None
    kept: list[CandidateClaim] = []
    replies: list[str] = []
    for _ in range(1 + repairs):
        try:
            reply = model.complete(prompt).text
        except BudgetError as error:
            if best is None:
                raise
            return best._replace(notes=[*best.notes, Diagnostic("repair_skipped", str(error))])
        if reply in replies:
            break
        replies.append(reply)
        try:
            candidate, notes = read_reply(reply)
        except InputError as error:
            complaints = [str(error)]
        else:
            fresh = [
                claim
                for claim in _with_values(candidate, case.evidence, kept)
                if not any(_same(claim, k) for k in kept)
            ]
            # Leaving out what failed repairs nothing: it stays, as what is still unknown.
            if best is not None and not fresh:
                break
            best = case._replace(candidate=Candidate((*kept, *fresh), candidate.inferences), notes=notes)
            kept, complaints = _review(best, (*kept, *fresh), can_fetch)
        if not complaints:
            break
        prompt = attrs.evolve(
            prompt, messages=prompt.messages + prompts.repairing(reply, complaints, case.evidence.brief.task)
        )
    if best is None:
        raise ProviderError("protocol", f"{model.name} gave no candidate: {complaints[0]}; try a stronger model")
    return best


def _same(claim: CandidateClaim, other: CandidateClaim) -> bool:
    return (claim.check, claim.proposition) == (other.check, other.proposition)


def _with_values(
    candidate: Candidate, evidence: Evidence, earlier: Sequence[CandidateClaim] = ()
) -> list[CandidateClaim]:
    claims = [attrs.evolve(c, location=None) for c in candidate.claims if isinstance(c, CandidateClaim)]
    for claim in claims:
        try:
            check = claim.check and completed(prompts.without_casts(claim.check), evidence)
        except Undecided as undecided:
            claim.fault = f"{undecided.message}; {undecided.problem().hint}"
            continue
        # A value that the kernel supplies is shown as the answer, so it is held to the question.
        if check and check != prompts.without_casts(claim.check or "") and not check.endswith(NO_VALUE_YET):
            claim.fault = claim.fault or unused_filter(evidence, evidence.brief.task, [*earlier, *claims])
        claim.check = claim.check if claim.fault else check
    return claims


def restated(case: Case) -> Case:
    """The case, with a value for each expression that had none until evidence was fetched."""
    claims = [claim for claim in case.candidate.spelt_out().claims if isinstance(claim, CandidateClaim)]
    bare = (attrs.evolve(claim, check=claim.check and claim.check.removesuffix(NO_VALUE_YET)) for claim in claims)
    return case._replace(
        candidate=Candidate(tuple(_with_values(Candidate(tuple(bare)), case.evidence)), case.candidate.inferences)
    )


def _review(case: Case, proposed: Sequence[CandidateClaim], can_fetch: bool) -> tuple[list[CandidateClaim], list[str]]:
    """The claims to keep, and what to tell the model of the others. It is told nothing of the owner's."""
    judgement = case.judge()
    pairs = list(zip(proposed, judgement.claims, strict=False))
    failed = [claim for _, claim in pairs if not _stands(claim, judgement, can_fetch)]
    return [own for own, claim in pairs if claim not in failed], list(map(prompts.complaint, failed))


def _stands(claim: Claim, judgement: Judgement, can_fetch: bool) -> bool:
    return claim.state == "supported" or claim.required or bool(can_fetch and judgement.lacking(claim))


def unused_filter(
    evidence: Evidence, task: str, claims: Sequence[CandidateClaim], what: str = "question"
) -> str | None:
    """A dropped filter gives a true answer to another question, so the cells and columns that it names must be used."""
    written = " ".join(claim.check or "" for claim in claims).casefold()
    used, asked = set(briefing.words(written)), set(briefing.words(task))
    for name, source in evidence.namespace.sources.items():
        table = source.value
        if not isinstance(table, Table) or not table.sheet or source.private or name.casefold() not in written:
            continue
        named = [cells[0] for cells in briefing.named_values(task, table).values()]
        if briefing.is_laid_out(table):
            named += (year for year in briefing.years(task) if year in str(table.sheet.rows[:12]))
        elif what == "question":
            named += (column for column in table.header if asked.issuperset(briefing.words(column)))
        if unused := [text for text in named if not used.issuperset(briefing.words(text))]:
            return f"the {what} names {unused[0]!r}, which the expression does not use"
    return None


def _agreed(cases: Sequence[Case]) -> Case:
    """The first proposal's claims, less those whose finding some other proposal did not also reach."""

    def finding(claim: Claim) -> object:
        # Two ways to one value agree, but two tests that are both merely true need not.
        stated = (claim.observed or "").rpartition(" == ")[2] if " == " in (claim.check or "") else None
        return stated.rstrip("0").rstrip(".") if stated and "." in stated else stated or claim.statement

    judged = [case.judge().claims[: len(case.candidate.claims)] for case in cases]
    shared = set.intersection(*({finding(c) for c in claims if c.state == "supported"} for claims in judged))
    withheld = "the independent proposals did not agree on this"
    claims = tuple(
        own
        if claim.state != "supported" or claim.required or finding(claim) in shared
        else CandidateClaim(statement=claim.statement, fault=withheld)
        for own, claim in zip(cases[0].candidate.claims, judged[0], strict=True)
    )
    return cases[0]._replace(candidate=Candidate(claims, cases[0].candidate.inferences))
