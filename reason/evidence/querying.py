"""Running the owner's query through ADBC: in a transaction that is never committed, and under a timeout."""

import os
import re
import threading
from contextlib import suppress
from importlib import import_module
from typing import Any
from urllib.parse import quote

from reason.evidence.databases import Query
from reason.evidence.progress import observer
from reason.readers.tables.arrow import as_bytes
from reason_contracts.activity import note_begun
from reason_contracts.config import Database
from reason_contracts.errors import ConfigurationError, ReasonError
from reason_contracts.extras import require

manager = require("adbc_driver_manager.dbapi", extra="databases")
pa, pc = require("pyarrow", extra="databases"), require("pyarrow.compute", extra="databases")
from reason.evidence import postgresql  # noqa: E402 - it needs the extra too

_MAX_BYTES = 2 * 2**30
_POSTGRESQL = "adbc_driver_postgresql"


class DatabaseError(ReasonError):
    """An outage is not an answer."""

    failure_class = "database"


def rows_of(query: Query) -> bytes:
    """In Arrow's format. They are sorted unless the query gives an order, so that the same rows have one hash."""
    password = _password(query.name, query.database)
    note_begun("database query")
    observer().progress(f"querying {query.label}", 0, 0)
    try:
        table, fields = _fetch(query, password)
    except (manager.Error, OSError, ValueError) as error:
        cause = " ".join(str(error).split())
        for secret in filter(None, (password, quote(password or "", safe=""))):
            cause = cause.replace(secret, "[redacted]")
        raise DatabaseError(f"{query.label}: {cause[:400]}") from None
    table = table if re.search(r"(?is)\border\s+by\b(?:[^()]|\([^()]*\))*$", query.sql) else _sorted(table)
    return as_bytes(postgresql.typed(table, fields) if fields else table)


def _password(name: str, database: Database) -> str | None:
    if database.password_from == "keyring":
        from reason_resolvers import vault

        password, lack = vault.get(f"database:{name}"), f"store it with `keyring set reason database:{name}`"
    else:
        password, lack = os.environ.get(database.password_from or ""), f"set {database.password_from}"
    if database.password_from and not password:
        raise ConfigurationError(f'the database "{name}" has no password; {lack}')
    return password


def _fetch(query: Query, password: str | None) -> tuple[Any, list["postgresql.Field"]]:
    database, url, options = query.database, query.database.url, dict(query.database.options)
    if is_postgresql := database.driver is None:
        url += f"{'&' if '?' in url else '?'}connect_timeout={max(database.timeout_ms // 1_000, 2)}"
        url += f"&password={quote(password, safe='')}" if password else ""
    elif password:
        options["password"] = password
    driver = database.driver or _POSTGRESQL
    with suppress(ImportError):
        driver = import_module(driver)._driver_path()
    with manager.connect(driver=driver, db_kwargs={"uri": url, **options}) as connection, connection.cursor() as cursor:
        if is_postgresql:
            cursor.execute("SET TRANSACTION READ ONLY")
            cursor.execute(f"SET LOCAL statement_timeout = {database.timeout_ms}")
        else:
            with suppress(manager.Error):
                connection.adbc_connection.set_options(**{"adbc.connection.readonly": "true"})
        timer = threading.Timer(database.timeout_ms / 1_000 + is_postgresql, _cancel, [cursor])
        timer.start()
        try:
            # As a subquery, it can be nothing but one SELECT.
            source = f"(\n{query.sql}\n)"
            fields = postgresql.fields_of(cursor, source) if is_postgresql else []
            cursor.execute(postgresql.selecting(fields, source) if fields else f"SELECT * FROM {source} AS evidence")
            reader, batches, size = cursor.fetch_record_batch(), [], 0
            for batch in reader:
                batches.append(batch)
                if (size := size + batch.nbytes) > _MAX_BYTES:
                    raise DatabaseError(
                        f"{query.label}: its rows take over {_MAX_BYTES // 2**30} GiB; narrow the query"
                    )
            return pa.Table.from_batches(batches, reader.schema), fields
        finally:
            timer.cancel()


def _cancel(cursor: Any) -> None:
    with suppress(manager.Error):
        cursor.adbc_cancel()


def _sorted(table: Any) -> Any:
    plain = (column.cast(getattr(column.type, "storage_type", column.type)) for column in table.columns)
    keys = [c for c in plain if not (pa.types.is_nested(c.type) or pa.types.is_interval(c.type))]
    names = list(map(str, range(len(keys))))
    order = pc.sort_indices(pa.table(keys, names=names), [(name, "ascending") for name in names]) if keys else None
    return table if order is None else table.take(order)
