"""Read JSON Lines as a list, with one item for each line that is not blank."""

import io
from collections.abc import Sequence

from reason.kernel.language.tables import Table
from reason.kernel.language.undecided import Undecided
from reason.readers.file import File, Reading
from reason.readers.json_text import parse_text
from reason.readers.tables.records import with_conventions


def read(file: File) -> Reading:
    return read_merged([file])


def read_merged(files: Sequence[File]) -> Reading:
    # Unlike `splitlines`, this leaves whole a string that holds U+2028.
    rows = [
        parse_text(line, file.path, number)
        for file in files
        for number, line in enumerate(io.StringIO(file.text(), newline=None), 1)
        if not line.isspace()
    ]
    if rows:
        return Reading(with_conventions(rows, files[0].options))
    doubt = Undecided("empty_selection", f"{files[0].path} has no rows", "supply the data", "evidence")
    return Reading(Table([], [], files[0].path, [], doubt=doubt))
