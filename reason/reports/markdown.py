"""Markdown for a job summary or a comment on a pull request."""

import re

from reason.reports.report import Report, entries
from reason.reports.wording import MARKS, log_safe

# A comment on GitHub holds 65,536 characters.
MAX_BYTES = 60_000


def render(report: Report, max_bytes: int = MAX_BYTES) -> str:
    blocks = [f"- {code(note)}\n" for note in report.notes]
    for entry in entries(report):
        if entry.claim:
            head = f"- {MARKS[entry.state]} **{entry.state}** {code(entry.title)}\n"
            blocks.append(head + "".join(f"  - {code(line)}\n" for line in entry.details))
    text = f"### {MARKS.get(report.state, '✗')} {report.headline}\n\n"
    room = max_bytes - len(text.encode()) - 100  # for the last line
    for position, block in enumerate(blocks):
        room -= len(block.encode())
        if room < 0:
            return f"{text}\n… and {len(blocks) - position:,} more; `--format json` has them all\n"
        text += block
    return text


def code(text: str) -> str:
    """`text` as a code span, which also keeps it from becoming a link, a mention, an emoji or a formula."""
    fence = "`" * (max(map(len, re.findall("`+", text)), default=0) + 1)
    return f"{fence} {log_safe(text)} {fence}"
