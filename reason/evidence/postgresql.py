"""PostgreSQL's types, where its driver would give one as another: money as cents, or NUMERIC as text."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any, NamedTuple

import pyarrow as pa
import pyarrow.compute as pc


class Field(NamedTuple):
    """`kind` is the name of its type, or "enum"."""

    name: str
    kind: str
    is_opaque: bool

    @property
    def cast(self) -> str:
        return "::numeric" if self.kind == "money" else "::text" * (self.is_opaque and self.kind != "numeric")


def _named(source: str, count: int) -> str:
    return f"{source} AS e({', '.join(f'c{at}' for at in range(count))})"


def fields_of(cursor: Any, source: str) -> list[Field]:
    """`source` is a query in brackets. It is not run."""
    cursor.execute(f"SELECT * FROM {source} AS e LIMIT 0")
    schema = cursor.fetch_arrow_table().schema
    kind = "(SELECT CASE typtype WHEN 'e' THEN 'enum' ELSE typname::text END FROM pg_type WHERE oid = pg_typeof(c{}))"
    no_rows = _named(f"(SELECT * FROM {source} AS e LIMIT 0)", len(schema))
    cursor.execute(
        f"SELECT {', '.join(map(kind.format, range(len(schema))))} FROM (SELECT) AS one LEFT JOIN {no_rows} ON true"
    )
    kinds = (column[0].as_py() for column in cursor.fetch_arrow_table().columns)
    return [Field(f.name, kind, isinstance(f.type, pa.OpaqueType)) for f, kind in zip(schema, kinds, strict=True)]


def selecting(fields: Sequence[Field], source: str) -> str:
    columns = ", ".join(f"c{at}{field.cast}" for at, field in enumerate(fields))
    return f"SELECT {columns} FROM {_named(source, len(fields))}"


def typed(table: Any, fields: Sequence[Field]) -> Any:
    columns = [_typed(column, field.kind) for column, field in zip(table.columns, fields, strict=True)]
    return pa.table(columns, names=[field.name for field in fields])


def _typed(column: Any, kind: str) -> Any:
    if kind == "enum":
        encoded = column.combine_chunks().dictionary_encode()
        return pa.DictionaryArray.from_arrays(encoded.indices, encoded.dictionary, ordered=True)
    if kind in ("numeric", "money"):
        column = column.cast(pa.string())
        places = pc.max(pc.binary_length(pc.replace_substring_regex(column, r"^[^.]*\.?", ""))).as_py() or 0
        with suppress(pa.ArrowInvalid, ValueError):
            return column.cast(pa.decimal128(38, places))
    return column
