"""Auditing prose that already exists: a model writes a check for each sentence, and can change none of them."""

import re
from collections.abc import Sequence

import attrs

from reason.ask import prompts
from reason.ask.briefing import words
from reason.ask.propose import Manner, brief_model, read_reply, unused_filter
from reason.evidence.case import Case
from reason.kernel.language.parser import parse_expression
from reason.kernel.language.undecided import Refused
from reason.kernel.statements import figures_in
from reason.models.model import Model
from reason.readers import markdown_report
from reason.readers.file import File
from reason_contracts.candidate import Candidate, CandidateClaim
from reason_contracts.errors import InputError, ProviderError

MAX_SENTENCES = 200
_SENTENCES_A_CALL = 8
_COMPARING = re.compile(
    r"(?i)[<>≤≥≠+]|n['’]t\b|\b(?:no|not|never|than|under|over|above|below|least|most|more|less|fewer|within|between"
    r"|up to|before|after|since|until|exceed\w*|meets?|met|reach\w*|limit|threshold|minimum|maximum)\b"
    r"|\bby (?:(?:19|20)\d\d\b|(?-i:[A-Z]))"
)


def audit(case: Case, prose: File, model: Model, manner: Manner) -> Case:
    """The case, with one claim for each sentence. One that gets no check stays undecided."""
    claims = [c for c in markdown_report.read(prose, every_sentence=True).claims if isinstance(c, CandidateClaim)]
    if not 0 < len(claims) <= MAX_SENTENCES:
        raise prose.refusal(f"it has {len(claims):,} sentences; an audit takes 1 to {MAX_SENTENCES}")
    unchecked = [claim for claim in claims if claim.check is None and claim.fault is None]
    for start in range(0, len(unchecked), _SENTENCES_A_CALL):
        _write_checks(case, unchecked[start : start + _SENTENCES_A_CALL], model, manner)
    for claim in unchecked:
        claim.check = None if claim.fault else claim.check
    return case._replace(candidate=Candidate(tuple(claims)))


def _write_checks(case: Case, claims: Sequence[CandidateClaim], model: Model, manner: Manner) -> None:
    sentences = [claim.statement or "" for claim in claims]
    prompt = prompts.auditing(sentences, brief_model(" ".join(sentences), case.evidence, manner.context))
    prompt, answered = attrs.evolve(prompt, seed=manner.seed), False
    for _ in range(1 + manner.repairs):
        reply = model.complete(prompt).text
        try:
            proposed = [claim for claim in read_reply(reply)[0].claims if isinstance(claim, CandidateClaim)]
        except InputError as error:
            complaints = [str(error)]
        else:
            _assign(claims, proposed)
            for claim in claims:
                claim.fault = _mismatch(claim, case)
            judged = Case(case.evidence, Candidate(tuple(claims))).judge().claims
            # A false check is a finding. Sending it back would invite the model to explain it away.
            undecided = [
                (own, claim)
                for own, claim in zip(claims, judged, strict=True)
                if own.check and claim.state == "assumed"
            ]
            claims, answered = [own for own, _ in undecided], True
            complaints = [prompts.complaint(claim) for _, claim in undecided]
        if not complaints:
            return
        prompt = attrs.evolve(prompt, messages=prompt.messages + prompts.repairing(reply, complaints, ""))
    if not answered:
        raise ProviderError("protocol", f"{model.name} gave no checks: {complaints[0]}; try a stronger model")


def _mismatch(claim: CandidateClaim, case: Case) -> str | None:
    """Why the check is of something other than its sentence, where that shows."""
    try:
        tree, sentence = parse_expression(claim.check or ""), claim.statement or ""
    except Refused:
        return None
    conditions = tree.args if tree.op == "and" else (tree,)
    only_bounds = all(node.op in ("<", "<=", ">", ">=", "!=", "not", "or") for node in conditions)
    if only_bounds and any(figures_in(sentence)) and not _COMPARING.search(sentence):
        return "the sentence gives a figure, and the check would hold for others too"
    return unused_filter(case.evidence, sentence, [claim], "sentence")


def _assign(claims: Sequence[CandidateClaim], proposed: Sequence[CandidateClaim]) -> None:
    """By the sentence that each check repeats, or by position where none does."""
    by_words = {tuple(words(claim.statement)): claim.check for claim in proposed if claim.statement}
    checks = [by_words.get(tuple(words(claim.statement or ""))) for claim in claims]
    if not by_words and len(proposed) == len(claims):
        checks = [claim.check for claim in proposed]
    for claim, check in zip(claims, checks, strict=True):
        claim.check = check if check and check.strip() else claim.check
