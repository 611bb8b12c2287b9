"""Read JSON that holds a table by its columns, as pandas writes it."""

from reason.kernel.language.columns import Column
from reason.kernel.language.tables import Table
from reason.kernel.language.values import Value
from reason.readers.file import File, Reading
from reason.readers.tables.conventions import Conventions
from reason.readers.tables.declared import empty_doubt, with_text_conventions


def table_of(file: File, value: Value) -> Reading:
    if isinstance(value, dict) and "columns" in value and value.keys() <= {"columns", "index", "data"}:
        header, rows = value["columns"], value.get("data")
    else:
        columns: list[Value] = list(value.values()) if isinstance(value, dict) else [None]
        if all(type(column) is dict and column.keys() == columns[0].keys() for column in columns):
            labels = _in_order(list(columns[0])) if columns else []
            columns = [list(map(column.__getitem__, labels)) for column in columns]
        is_even = all(type(column) is list and len(column) == len(columns[0]) for column in columns)
        header, rows = (list(value), list(map(list, zip(*columns, strict=True)))) if is_even else (None, None)
    if (
        type(header) is not list
        or type(rows) is not list
        or any(type(r) is not list or len(r) != len(header) for r in rows)
    ):
        raise file.refusal("this is no table by columns: they must all have the same rows")
    conventions = Conventions(file.options, ".", lambda: zip(*rows, strict=True))
    table = Table(
        list(map(str, header)),
        rows,
        file.path,
        [None] * len(rows),
        settle=lambda cells: Column(with_text_conventions(conventions, list(cells), cells)),
        doubt=None if rows else empty_doubt(file),
    )
    return Reading(table)


def _in_order(labels: list[str]) -> list[str]:
    """A writer that sorts its keys puts row 10 before row 2. Any other order is the frame's own."""
    is_sorted_as_text = all(map(str.isdecimal, labels)) and labels == sorted(labels)
    return sorted(labels, key=len) if is_sorted_as_text else labels
