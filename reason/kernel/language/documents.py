"""Documents: text that can be read by line, and quoted."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from functools import cached_property
from itertools import accumulate
from typing import TYPE_CHECKING

from reason.kernel.language.tables import Table
from reason.kernel.language.undecided import Undecided
from reason.kernel.language.values import Lines, Record
from reason_contracts.inputs import FrozenSource

if TYPE_CHECKING:
    from reason.kernel.language.prose import Prose


class Document(Record):
    """`text`, `lines` and `tables`.

    `page_starts` holds the offset in `text` at which each page begins, and `unread_pages` the numbers of the pages
    that show something but have no text. `source_lines` gives the line of the file for each line of `text`, where
    markup makes the two differ. Part of a document begins on its `first_page`.

    In a PDF, the text may not run on at its `seams`, and `across` is the same words read line by line across the page.
    """

    seams: Sequence[int] = ()
    across: "Document | None" = None

    def __init__(
        self,
        file: str,
        text: str,
        *,
        tables: Sequence[Table] = (),
        page_starts: Sequence[int] = (),
        first_page: int = 1,
        unread_pages: Sequence[int] = (),
        source_lines: Sequence[int | None] | None = None,
    ) -> None:
        text = re.sub(r"\r\n?", "\n", text) if "\r" in text and not page_starts else text
        lines = text.split("\n")
        super().__init__(text=text, lines=Lines(lines if lines[-1] else lines[:-1]), tables=list(tables))
        self.file, self.page_starts, self.unread_pages = file, page_starts, unread_pages
        self.first_page = first_page
        self.source_lines = range(1, len(lines) + 1) if source_lines is None else source_lines

    @cached_property
    def prose(self) -> "Prose":
        from reason.kernel.language.prose import Prose

        return Prose(self["text"])

    @cached_property
    def page_turns(self) -> list[int]:
        """The offsets in `prose.bare` at which the second and later pages begin."""
        return [self.prose.offset(start) for start in self.page_starts[1:]]

    @cached_property
    def _line_starts(self) -> list[int]:
        return list(accumulate((len(line) + 1 for line in self["lines"]), initial=0))

    def has_seam(self, start: int, end: int) -> bool:
        """Between two offsets of `prose.bare`."""
        return bisect_right(self.seams, self.prose.source(start)) < bisect_right(self.seams, self.prose.source(end - 1))

    def page_at(self, offset: int) -> int | None:
        return bisect_right(self.page_starts, offset) + self.first_page - 1 if self.page_starts else None

    def line_at(self, offset: int) -> int | None:
        index = bisect_right(self._line_starts, offset) - 1
        return self.source_lines[index] if index < len(self.source_lines) else None


class Readout(Record):
    """A tool's result that is data, and can also be quoted as the `document` that it was printed as."""

    document: Document


class Folder(Table):
    """Several documents: a row for each line, and all of them to quote from."""

    def __init__(self, documents: Sequence[Document]) -> None:
        self.documents = documents
        rows = [
            (document.file, number, line)
            for document in documents
            for number, line in zip(document.source_lines, document["lines"], strict=False)
        ]
        super().__init__(("path", "line", "text"), rows, [row[0] for row in rows], [row[1] for row in rows])


class Excerpts(Folder):
    """Retrieved passages. They are only some of what exists, so they can show that words are there, and no more."""

    def __init__(self, sources: Sequence[FrozenSource]) -> None:
        super().__init__(
            [
                Document(
                    each.source, p.text, page_starts=[0] if p.page else [], first_page=p.page or 1, source_lines=p.lines
                )
                for each in sources
                for p in each.passages
            ]
        )
        self.doubt = Undecided("missing_evidence", "retrieved passages can only be quoted", "use quote()", "check")
