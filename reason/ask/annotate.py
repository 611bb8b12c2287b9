"""An audited text as a report with its checks in comments, which can then be checked with no model."""

import re
from collections.abc import Sequence

from reason.evidence.candidates import is_markdown
from reason.readers import markdown_report
from reason.readers.file import File
from reason.readers.markdown_report import Sentence
from reason.readers.reports import sentences_of
from reason_contracts.claims import Claim


def with_checks(prose: File, claims: Sequence[Claim]) -> str:
    """The text as it was written, where that can be kept. Otherwise its sentences, one a paragraph."""
    found = ((claim.proposed_statement, claim.check) for claim in claims if claim.check and claim.proposed_statement)
    checks = {words: " ".join(check.split()).replace("-->", "- ->") for words, check in found}
    sentences = sentences_of(prose)
    if is_markdown(prose.path) or not prose.path.lower().endswith((".docx", ".ipynb")):
        text = _inserted(prose.text(), sentences, checks)
        wanted = [(each.words, bool(each.comments) or each.words in checks) for each in sentences]
        if [(each.words, bool(each.comments)) for each in markdown_report.read(prose, text)] == wanted:
            return text
    return "\n\n".join(_paragraph(each, checks) for each in sentences if each.words) + "\n"


def _paragraph(sentence: Sentence, checks: dict[str, str]) -> str:
    words = re.sub(r"[\\`*_<>\[\]#|&~]|^\W|(?<=\d)[.)](?= )", r"\\\g<0>", sentence.words)
    comment = f" <!-- check: {checks[sentence.words]} -->" if sentence.words in checks else ""
    return f"{'# ' * sentence.is_heading}{words}{comment}"


def _inserted(text: str, sentences: Sequence[Sentence], checks: dict[str, str]) -> str:
    starts = [0, *(found.end() for found in re.finditer(r"\r\n?|\n", text))]
    visible = re.sub(r"(?s)<!--.*?-->|\]\([^()\s]*\)", lambda hidden: "\0" * len(hidden[0]), text)
    pieces, copied, end = [], 0, 0
    for sentence in sentences:
        end = max(end, starts[min(sentence.line, len(starts)) - 1])
        if " | " in sentence.words:
            end += len(re.split(r"[\r\n]", visible[end : end + markdown_report.MAX_SENTENCE])[0].rstrip())
        else:
            for word in re.findall(r"[^\W_]+", sentence.words):
                end = at + len(word) if (at := visible.find(word, end)) >= 0 else end
            end += len(re.split(r"[\s|]", visible[end : end + markdown_report.MAX_SENTENCE])[0])
        if sentence.words in checks and not sentence.comments:
            pieces += [text[copied:end], f" <!-- check: {checks[sentence.words]} -->"]
            copied = end
    return "".join(pieces) + text[copied:]
