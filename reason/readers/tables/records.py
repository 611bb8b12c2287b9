"""Give a list of records the conventions of a table: its order of day and month, decimal mark and missing values."""

from collections.abc import Callable, Iterable
from itertools import chain, repeat, tee

from reason.kernel.language.values import BLANKS, PLAIN, Value, styled
from reason.readers.tables.conventions import Cells, Conventions, holds_quantities
from reason_contracts.inputs import ReaderOptions

_DEPTH = 3
_MOST_KEYS = 200


def with_conventions(value: Value, options: ReaderOptions, depth: int = _DEPTH) -> Value:
    """`value` itself where nothing changes, and otherwise a copy."""
    if type(value) is list:
        return _as_table(value, options) if set(map(type, value)) == {dict} else value
    if type(value) is not dict or not depth or len(value) > _MOST_KEYS:
        return value
    inner = {
        key: with_conventions(each, options, depth - 1) for key, each in value.items() if type(each) in (list, dict)
    }
    return value if all(each is value[key] for key, each in inner.items()) else value | inner


def _as_table(records: list[dict[str, Value]], options: ReaderOptions) -> list[dict[str, Value]]:
    def cells_of(key: str) -> Cells:
        return list(map(dict.get, records, repeat(key)))

    keys = set(chain.from_iterable(records))
    if len(keys) > _MOST_KEYS:
        return records
    conventions, result = Conventions(options, ".", lambda: map(cells_of, keys)), records
    for key in keys:
        cells = cells_of(key)
        if read := text_reader(conventions, cells, cells):
            result = list(map(dict, records)) if result is records else result
            for record, cell in zip(result, cells, strict=True):
                if type(cell) is str:
                    record[key] = read(cell)
    return result


def text_reader(conventions: Conventions, cells: Cells, whole: Iterable[Value]) -> Callable[[str], Value] | None:
    """What makes a value of each text among the `cells`, or None if all stay as they are."""
    if str not in (kinds := set(map(type, cells))):
        return None
    texts = list(set(cells if kinds == {str} else (cell for cell in cells if type(cell) is str)))
    first, second = tee(whole)
    style, missing = conventions.of(texts, "\n".join(texts), first)
    # Among texts, there is another way to say that one is missing, so "" is just a text.
    missing |= BLANKS if not BLANKS.isdisjoint(texts) and holds_quantities(second) else set()
    cell_type = styled(style)
    return (lambda cell: None if cell in missing else cell_type(cell)) if style != PLAIN or missing else None
