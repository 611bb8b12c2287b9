"""Reading the replies of an inquiry. A field that is missing or of another type is taken as empty."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from reason_contracts.errors import InputError
from reason_sessions.events import HeldAccount

MAX_CONJECTURES = 5
MAX_CRITICS_CHECKS = 6
MAX_STATEMENT, MAX_SUMMARY = 600, 6_000
_MOST_NOTES = 6


class Note(NamedTuple):
    text: str
    about: list[str]


class Idea(NamedTuple):
    statement: str
    stance: str
    checks: list[str]
    premises: list[str]


class Ideas(NamedTuple):
    ideas: list[Idea]
    notes: list[Note]


class Criticism(NamedTuple):
    """`objections` and `checks` are by the conjecture's id. `idle` has the ids of checks that tell no rivals apart."""

    objections: dict[str, str]
    checks: dict[str, list[str]]
    together: list[list[str]]
    idle: list[str]
    notes: list[Note]


class Defence(NamedTuple):
    reply: str = ""
    outcome: str = ""
    revision: str = ""
    accepted: Sequence[Any] = ()


def _text(value: Any, most: int = MAX_STATEMENT) -> str:
    return " ".join(value.split())[:most] if isinstance(value, str) else ""


def _texts(values: Any) -> list[str]:
    listed = values if isinstance(values, list) else []
    return list(dict.fromkeys(value.strip() for value in listed if isinstance(value, str) and value.strip()))


def _ids(value: object) -> list[str]:
    return list(dict.fromkeys(re.findall(r"\b[kn][0-9]{1,9}(?:\.[0-9]{1,4})?\b", str(value).lower())))


def _records(data: Any, *names: str, is_required: bool = True) -> list[dict[str, Any]]:
    given = next((data[name] for name in names if name in data), None) if isinstance(data, dict) else None
    if is_required and not isinstance(given, list):
        raise InputError(f'the reply has no list "{names[0]}"')
    return [item for item in given if isinstance(item, dict)] if isinstance(given, list) else []


def _notes(data: Any) -> list[Note]:
    notes = (
        Note(_text(item.get("text")), _ids(item.get("about"))) for item in _records(data, "notes", is_required=False)
    )
    return [note for note in notes if note.text][:_MOST_NOTES]


def read_ideas(data: Any) -> Ideas:
    """A candidate will do too: each claim is then an idea with one check."""
    ideas = [
        Idea(
            said,
            _text(item.get("stance")),
            _texts(item.get("checks", [item.get("check")])),
            _ids(item.get("builds_on")),
        )
        for item in _records({"claims": data} if isinstance(data, list) else data, "conjectures", "claims")
        if (said := _text(item.get("statement")))
    ]
    return Ideas(ideas[:MAX_CONJECTURES], _notes(data))


def read_criticism(data: Any) -> Criticism:
    items = {name: item for item in _records(data, "criticisms") for name in _ids(item.get("id"))[:1]}
    groups = data.get("together")
    return Criticism(
        {name: _text(item.get("objection")) for name, item in items.items()},
        {name: _texts(item.get("checks"))[:MAX_CRITICS_CHECKS] for name, item in items.items()},
        list(map(_ids, groups)) if isinstance(groups, list) else [],
        _ids(data.get("idle")),
        _notes(data),
    )


def read_defences(data: Any) -> dict[str, Defence]:
    return {
        name: Defence(
            _text(item.get("reply")),
            _text(item.get("outcome")),
            _text(item.get("revision")),
            item["accepted"] if isinstance(item.get("accepted"), list) else (),
        )
        for item in _records(data, "replies")
        for name in _ids(item.get("id"))[:1]
    }


def read_account(data: Any) -> HeldAccount:
    given = data.get("summary") if isinstance(data, dict) else None
    if not (isinstance(given, str) and (summary := given.strip()[:MAX_SUMMARY])):
        raise InputError('the reply has no "summary"')
    return HeldAccount(summary, _text(data.get("observation"), MAX_SUMMARY), _text(data.get("check"), MAX_SUMMARY))
