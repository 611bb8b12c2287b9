"""Read a JSON file, as a table where pandas wrote one."""

from collections.abc import Iterator

from reason.kernel.language.values import Value
from reason.readers.file import File, Reading
from reason.readers.json_text import parse_file
from reason.readers.tables.records import with_conventions

_MOST_LABELS_READ, _MOST_KEYS_BY_NUMBER = 1_000, 100


def read(file: File) -> Reading:
    value = parse_file(file)
    labels = _row_labels(value)
    is_split = type(value) is dict and value.keys() == {"columns", "index", "data"}
    # Rows that a filter left still count up from near 0, as years and status codes do not.
    numbers = list(map(int, labels[:_MOST_LABELS_READ]))
    is_filtered = len(labels) > _MOST_KEYS_BY_NUMBER and numbers == sorted(numbers) and numbers[0] < 100
    if type(value) is dict and value.keys() == {"schema", "data"} and "pandas_version" in str(value["schema"]):
        value = value["data"]
    elif is_split or is_filtered or (len(labels) > 1 and set(labels) == set(map(str, range(len(labels))))):
        from reason.readers.tables.by_columns import table_of

        return table_of(file, value)
    notes = ('if its keys are the columns of a table, set the reader option reader to "columns"',) if labels else ()
    return Reading(with_conventions(value, file.options), notes)


def _row_labels(value: Value) -> list[str]:
    """The numbers that every value of a record has for its keys, as the columns of a pandas frame do."""
    columns: Iterator[Value] = iter(value.values() if type(value) is dict else ())
    first: Value = next(columns, None)
    if type(first) is not dict or not all(key.isdecimal() and len(key) < 20 for key in first):
        return []
    return list(first) if all(type(column) is dict and column.keys() == first.keys() for column in columns) else []
