"""`reason check --fix`: rewriting a report's bound figures to the values that they have now."""

import re
from pathlib import Path
from typing import NamedTuple

from reason.evidence.candidates import read_report
from reason.evidence.disk import StrPath, read_bytes, shown, write_atomically
from reason.evidence.load import Evidence
from reason.evidence.report_claims import as_bound
from reason.readers import markdown_report
from reason_contracts.errors import InputError

# What a reader does not see, and so holds no figure.
_UNSEEN = re.compile(r"(?s)<!--.*?-->|\]\([^()\s]*\)|<[^<>\n]*>|https?://\S+")


class Rewrite(NamedTuple):
    line: int
    old: str
    new: str


def fix_report(path: StrPath, evidence: Evidence) -> list[Rewrite]:
    """Every other byte of the file stays as it is."""
    file, _ = read_report(path, evidence)
    if b"\0" in file.data:
        raise InputError(f"{shown(path)}: --fix cannot keep this encoding; save the report as UTF-8")
    encoding = "utf-8" if file.text().encode() in (file.data, file.data.removeprefix(b"\xef\xbb\xbf")) else "latin-1"
    text = file.data.decode(encoding)
    visible = _UNSEEN.sub(lambda match: " " * len(match[0]), text)
    edits: dict[int, Rewrite] = {}
    for sentence in markdown_report.read(file, text):
        for comment in sentence.comments:
            bound = as_bound(comment, sentence, evidence) if comment.check and not comment.fault else None
            if bound and bound.right and (start := _last_place(visible, bound.written, comment.offset)) is not None:
                edits.setdefault(start, Rewrite(sentence.line, bound.written, bound.right))
    if edits:
        if read_bytes(path) != file.data:
            raise InputError(f"{shown(path)}: it was edited meanwhile, and is left as it is; run this again")
        write_atomically(Path(path).resolve(), _edited(text, edits).encode(encoding))
    return list(edits.values())


def _last_place(text: str, number: str, before: int) -> int | None:
    """Where the number stands, if no other digit stands between it and the comment."""
    start = text.rfind(number, max(before - markdown_report.MAX_SENTENCE, 0), before)
    is_whole = start >= 0 and not re.search(r"\w$|\d[.,]$", text[max(start - 2, 0) : start])
    return start if is_whole and not re.match(r"[.,]?\d", text[start + len(number) : before]) else None


def _edited(text: str, edits: dict[int, Rewrite]) -> str:
    pieces, copied = [], 0
    for start, edit in sorted(edits.items()):
        pieces += [text[copied:start], edit.new]
        copied = start + len(edit.old)
    return "".join(pieces) + text[copied:]
