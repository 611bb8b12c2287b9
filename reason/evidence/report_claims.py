"""The claims of a Markdown report: its sentences that have a check, and those that need one."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from reason.kernel.bound_figures import BoundFigure, bound_figure
from reason.kernel.indexed import IndexedEvidence
from reason.kernel.language.parser import parse_check, parse_expression
from reason.kernel.language.undecided import Refused
from reason.kernel.sentences.fit import needs_check
from reason.readers.file import File
from reason.readers.markdown_report import Comment, Sentence
from reason.readers.reports import sentences_of
from reason_contracts.artifact import NotChecked
from reason_contracts.candidate import MAX_CLAIMS, Candidate, CandidateClaim

_NOTHING_CHECKED = "(no sentence of the report has a check)"


class ReportClaims(NamedTuple):
    candidate: Candidate
    not_checked: tuple[NotChecked, ...]


def claims_of(file: File, evidence: IndexedEvidence, *, every_sentence: bool = False) -> ReportClaims:
    """With `every_sentence`, one that needs no check is a claim too."""
    claims, not_checked = list[CandidateClaim](), list[NotChecked]()
    for sentence in sentences_of(file):
        location = f"{file.path}:{sentence.line}"
        if sentence.comments:
            claims += _checked(sentence, file.path, evidence)
        elif sentence.words and (every_sentence or needs_check(sentence.claimed, evidence)):
            claims.append(CandidateClaim(statement=sentence.words, location=location, context=sentence.context or None))
        elif sentence.words and not sentence.is_heading:
            not_checked.append(NotChecked(location, sentence.words))
    if len(claims) + len(not_checked) > MAX_CLAIMS:
        raise file.refusal(f"it has more than {MAX_CLAIMS:,} claims; split it", code="too_large")
    # The owner's own checks must not pass a report of which nothing was checked.
    if not (claims or every_sentence):
        claims.append(CandidateClaim(statement=_NOTHING_CHECKED, location=f"{file.path}:1"))
    return ReportClaims(Candidate(tuple(claims)), tuple(not_checked))


def as_bound(comment: Comment, sentence: Sentence, evidence: IndexedEvidence) -> BoundFigure:
    """A condition is a check as it stands. A value is bound to the figure before it."""
    check = comment.check or ""
    try:
        is_condition = parse_expression(check).operation.is_condition
    except Refused:
        is_condition = True
    if is_condition:
        return BoundFigure(check)
    places = (len(each.words_before) for each in sentence.comments)
    free_from = max((place for place in places if place < len(comment.words_before)), default=0)
    return bound_figure(check, comment.words_before, evidence, free_from)


def _checked(sentence: Sentence, path: str, evidence: IndexedEvidence) -> Iterator[CandidateClaim]:
    words = sentence.words or None
    for comment in sentence.comments:
        if comment.fault:
            location = f"{path}:{comment.line}"
            yield CandidateClaim(statement=words or comment.check, fault=comment.fault, location=location)
    checks = [as_bound(each, sentence, evidence).check for each in sentence.comments if each.check and not each.fault]
    for check in _together(checks):
        location = f"{path}:{sentence.line}"
        yield CandidateClaim(statement=words, check=check, location=location, context=sentence.context or None)


def _together(checks: Sequence[str]) -> Sequence[str]:
    """One check for them all. If any cannot be parsed they stay apart, so that it hides no false one."""
    joined = " and ".join(f"({check})" for check in checks)
    if len(checks) < 2:
        return checks
    try:
        for check in (*checks, joined):
            parse_check(check)
    except Refused:
        return checks
    return [joined]
