"""Writing checks into a report as comments, so that it can then be checked with no model."""

import re
from collections.abc import Mapping, Sequence

from reason.kernel.bound_figures import as_value
from reason.kernel.indexed import IndexedEvidence
from reason.readers import markdown_report
from reason.readers.file import File
from reason.readers.markdown_report import Sentence
from reason.readers.reports import markdown_of, sentences_of
from reason_contracts.candidate import CandidateClaim
from reason_contracts.claims import Claim
from reason_contracts.errors import InputError


def with_checks(prose: File, claims: Sequence[Claim | CandidateClaim], evidence: IndexedEvidence) -> str:
    """The text in Markdown, with its claim's check after each sentence that had none, and that can take one."""
    said = ((c.location, c.proposed_statement if isinstance(c, Claim) else c.statement, c.check) for c in claims)
    by_place = {(location, words): check for location, words, check in said}
    checks = {
        number: [as_value(check, each.words, evidence)]
        for number, each in enumerate(sentences_of(prose), 1)
        if not each.comments and (check := by_place.get((f"{prose.path}:{each.line}", each.words)))
    }
    text = markdown_of(prose)
    if (edited := _with_all(prose, text, checks)) is not None:
        return edited
    for number, own in checks.items():
        text = _with_all(prose, text, {number: own}) or text
    return text


def with_checks_set(file: File, text: str, checks: Mapping[int, Sequence[str]]) -> str:
    """`checks` take the place of those of the sentences with these numbers. The rest stays as it was written."""
    if (edited := _with_all(file, text, checks)) is None:
        raise InputError("a check could not be placed by its sentence; write it in the text, as <!-- check: ... -->")
    return edited


def _with_all(file: File, text: str, checks: Mapping[int, Sequence[str]]) -> str | None:
    """None unless the text would then read as the same sentences, with just these checks changed."""
    if not checks:
        return text
    sentences = markdown_report.read(file, text)
    if lacking := [number for number in checks if not (0 < number <= len(sentences) and sentences[number - 1].words)]:
        raise InputError(f"the report has no sentence {lacking[0]}")
    wanted = [
        (each.words, list(map(_tidy, checks[number])) if number in checks else _checks_of(each))
        for number, each in enumerate(sentences, 1)
    ]
    edited = _edited(text, sentences, checks)
    found = [(each.words, _checks_of(each)) for each in markdown_report.read(file, edited)]
    return edited if [each for each in found if each[0]] == [each for each in wanted if each[0]] else None


def _checks_of(sentence: Sentence) -> list[str]:
    return [comment.check for comment in sentence.comments if comment.check]


def _tidy(check: str) -> str:
    return " ".join(line.strip() for line in check.strip().splitlines()).replace("-->", "- ->").replace("<!--", "<! --")


def _comment(check: str) -> str:
    return f"<!-- check: {_tidy(check)} -->"


def _edited(text: str, sentences: Sequence[Sentence], checks: Mapping[int, Sequence[str]]) -> str:
    """A comment is replaced where it stands, since one that holds a value is bound to the figure before it."""
    edits, ends = list[tuple[int, int, str]](), _ends(text, sentences)
    for number, new in checks.items():
        old, closed = sentences[number - 1].comments, 0
        for at, comment in enumerate(old):
            closed = max(text.find("-->", comment.offset) + 3, comment.offset)
            start = comment.offset - (at >= len(new) and text[comment.offset - 1 : comment.offset] == " ")
            edits.append((start, closed, _comment(new[at]) if at < len(new) else ""))
        end = max(ends[number - 1], closed)
        edits.append((end, end, "".join(f" {_comment(each)}" for each in new[len(old) :])))
    pieces, copied = [], 0
    for start, end, replacement in sorted(edits):
        pieces += [text[copied:start], replacement]
        copied = max(copied, end)
    return "".join(pieces) + text[copied:]


def _ends(text: str, sentences: Sequence[Sentence]) -> list[int]:
    """Where each sentence ends in the text."""
    starts = [0, *(found.end() for found in re.finditer(r"\r\n?|\n", text))]
    visible = re.sub(r"(?s)<!--.*?-->|\]\([^()\s]*\)", lambda hidden: "\0" * len(hidden[0]), text)
    ends, end = [], 0
    for sentence in sentences:
        end = max(end, starts[min(sentence.line, len(starts)) - 1])
        if " | " in sentence.words:
            end += len(re.split(r"[\r\n]", visible[end : end + markdown_report.MAX_SENTENCE], maxsplit=1)[0].rstrip())
        elif sentence.words:
            for word in re.findall(r"[^\W_]+", sentence.words):
                end = at + len(word) if (at := visible.find(word, end)) >= 0 else end
            end += len(re.split(r"[\s|]", visible[end : end + markdown_report.MAX_SENTENCE], maxsplit=1)[0])
        ends.append(end)
    return ends
