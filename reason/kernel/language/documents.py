"""Documents: text that can be read by line, and quoted."""

import re
from collections.abc import Sequence

from reason.kernel.language.tables import Table
from reason.kernel.language.values import Lines, Record


class Document(Record):
    """`text`, `lines` and `tables`. `page_starts` holds the offset in `text` at which each page begins."""

    def __init__(self, file: str, text: str, *, tables: Sequence[Table] = (), page_starts: Sequence[int] = ()) -> None:
        lines = re.split(r"\r\n|\r|\n", text)
        super().__init__(text=text, lines=Lines(lines if lines[-1] else lines[:-1]), tables=list(tables))
        self.file, self.page_starts = file, page_starts
