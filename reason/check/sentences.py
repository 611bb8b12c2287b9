"""A judged report, sentence by sentence."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from reason.evidence.candidates import read_report
from reason.evidence.load import Evidence
from reason.evidence.report_claims import as_bound
from reason.kernel.checks import evaluate
from reason.kernel.judge import Judgement
from reason.kernel.language.parser import parse_expression
from reason.kernel.language.undecided import Refused, Undecided
from reason.kernel.language.values import show
from reason.readers.file import File
from reason.readers.markdown_report import Comment, Sentence
from reason.readers.report_layout import blocks_of
from reason.readers.reports import markdown_of, sentences_of
from reason.reports.document import Document
from reason.reports.report import Report
from reason.reports.wording import failures_first, standing
from reason_contracts.claims import Claim
from reason_contracts.results.audit import AuditedSentence, SentenceState

_STATES: dict[str, SentenceState] = {"supported": "supported", "contradicted": "contradicted"}


def audited_sentences(report: File, claims: Sequence[Claim], evidence: Evidence) -> Iterator[AuditedSentence]:
    by_place = defaultdict(list)
    for claim in claims:
        by_place[claim.location, claim.proposed_statement or claim.statement].append(claim)
    for number, sentence in enumerate(sentences_of(report), 1):
        if not sentence.words:
            continue
        lines = dict.fromkeys([sentence.line, *(each.line for each in sentence.comments if each.fault)])
        own = failures_first([claim for line in lines for claim in by_place[f"{report.path}:{line}", sentence.words]])
        if sentence.is_heading and not own:
            continue
        state = _STATES.get(standing(own[0]), "undecided") if own else "not_checked"
        wrong = sentence.comments if state == "contradicted" else ()
        yield AuditedSentence(
            number=number,
            text=sentence.words,
            state=state,
            checks=tuple(each.check for each in sentence.comments if each.check),
            claim_ids=tuple(claim.id for claim in own),
            should_be=tuple(value for comment in wrong for value in _right_values(comment, sentence, evidence)),
        )


def as_document(report: File, sentences: Sequence[AuditedSentence]) -> Document:
    return Document(list(blocks_of(report, markdown_of(report))), sentences)


def marked_report(path: str, judgement: Judgement, evidence: Evidence) -> Report:
    file, _ = read_report(path, evidence)
    document = as_document(file, list(audited_sentences(file, judgement.claims, evidence)))
    return Report.of_document(judgement.verdict, judgement.claims, judgement.set_aside(), document)


def _right_values(comment: Comment, sentence: Sentence, evidence: Evidence) -> Iterator[str]:
    """What a bound figure is now, or what was found where a check expects some value."""
    if not comment.check or comment.fault:
        return
    if (bound := as_bound(comment, sentence, evidence)).right:
        yield bound.right
        return
    try:
        _, found = evaluate(parse_expression(bound.check), evidence, evidence.budget(), owners=False)
    except Refused:
        return
    for test in (each for each in found.deciding() if each.op in ("==", "about") and found.value(each) is False):
        computed = [found.value(side) for side in test.args[:2] if side.op != "const"]
        if len(computed) == 1 and not isinstance(computed[0], Undecided):
            yield re.sub(r"(\.\d*?[1-9]\d)\d+…", r"\1…", show(computed[0]))
