"""Finding the database and the SQL that `db:NAME/QUERY` stands for, in the owner's configuration."""

import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TYPE_CHECKING, NamedTuple

from reason_contracts.errors import ConfigurationError, InputError, suggest

if TYPE_CHECKING:
    from reason_contracts.config import Database

PREFIX = "db:"

Databases = Callable[[], Mapping[str, "Database"]]
_configured: ContextVar[Databases] = ContextVar("databases", default=dict)


@contextmanager
def configured(databases: Databases) -> Iterator[None]:
    """`databases` is only asked if evidence names one."""
    token = _configured.set(databases)
    try:
        yield
    finally:
        _configured.reset(token)


class Query(NamedTuple):
    """`label` is as the owner wrote it: db:NAME/QUERY or db:NAME/TABLE."""

    label: str
    name: str
    database: "Database"
    sql: str


def query_for(label: str) -> Query:
    """No SQL comes from `label`, since an input file or an artifact may have written it."""
    name, _, part = label.removeprefix(PREFIX).partition("/")
    if (database := (databases := _configured.get()()).get(name)) is None:
        advice = suggest(name, databases) if databases else 'add it to "databases" in the configuration'
        raise ConfigurationError(f'{label}: no database is named "{name}"; {advice}')
    if not (part in database.queries or re.fullmatch(r"\w[\w$ -]*(?:\.\w[\w$ -]*){0,2}", part)):
        raise InputError(f"{label}: write db:{name}/TABLE, or db:{name}/QUERY for one of its configured queries")
    table = ".".join(f'"{each}"' for each in part.split("."))
    return Query(label, name, database, database.queries.get(part, f"SELECT * FROM {table}").strip().rstrip(";"))
