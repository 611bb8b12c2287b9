"""Read JSON as a table by its columns, when the reader option says that it is one."""

from reason.readers.file import File, Reading
from reason.readers.json_text import parse_file
from reason.readers.tables.by_columns import table_of


def read(file: File) -> Reading:
    return table_of(file, parse_file(file))
