"""Read YAML from the parser's events, so that depth and aliases are limited before they are expanded.

Only null, true, false and plain integers are converted. Everything else stays text, which a check reads as a number
when it needs one: `3.10` is not `3.1`, and `no` is not false.
"""

import re
from typing import NamedTuple

import yaml

from reason.kernel.language.values import Value, show
from reason.readers.file import File, Reading
from reason.readers.plain import MAX_DEPTH, too_deep_error

_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
_KEYWORDS = {
    **dict.fromkeys(("", "~", "null", "Null", "NULL")),
    **dict.fromkeys(("true", "True", "TRUE"), True),
    **dict.fromkeys(("false", "False", "FALSE"), False),
}
_INTEGER = re.compile(r"0|-?[1-9][0-9]{0,99}")
_CONVERTED_TAGS = {f"tag:yaml.org,2002:{name}" for name in ("null", "bool", "int")}
_STANDARD_TAGS = {
    None,
    "!",
    *_CONVERTED_TAGS,
    *(f"tag:yaml.org,2002:{n}" for n in ("str", "float", "timestamp", "map", "seq")),
}
# How much aliases may expand to. Each value counts as its text plus an overhead, since it takes more memory.
_MAX_ALIAS_CHARACTERS = 20_000_000
_VALUE_OVERHEAD = 20


class _Anchored(NamedTuple):
    """An anchor's value, with its expanded size in characters and its depth of nesting."""

    value: Value
    size: int
    height: int


def read(file: File) -> Reading:
    try:
        documents = _Builder(file).documents()
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else None
        raise file.refusal(f"not valid YAML: {', '.join(filter(None, (error.context, error.problem)))}", line) from None
    except yaml.YAMLError:
        raise file.refusal("not valid YAML: it holds a control character") from None
    if not documents:
        raise file.refusal("it is empty")
    if len(documents) == 1:
        return Reading(documents[0])
    return Reading(documents, (f"its {len(documents):,} documents are read as a list",))


class _Builder:
    def __init__(self, file: File) -> None:
        self._file = file
        self._next: Value = _LOADER(file.text()).get_event
        self._anchors: dict[str, _Anchored] = {}
        self._size = self._copied = self._deepest = 0

    def documents(self) -> list[Value]:
        found = []
        while event := self._next():
            if type(event) is yaml.DocumentStartEvent:
                self._anchors.clear()
                found.append(self._value(self._next(), 0))
        return [document for document in found if document is not None]

    def _refusal(self, cause: str, event: Value, code: str = "malformed") -> Exception:
        return self._file.refusal(cause, event.start_mark.line + 1, code=code)

    def _value(self, event: Value, depth: int) -> Value:
        if type(event) is yaml.AliasEvent:
            return self._alias(event, depth)
        if event.anchor is None:
            return self._content(event, depth)
        self._anchors.pop(event.anchor, None)
        size, deepest, self._deepest = self._size, self._deepest, depth
        value = self._content(event, depth)
        self._anchors[event.anchor] = _Anchored(value, self._size - size, self._deepest - depth)
        self._deepest = max(deepest, self._deepest)
        return value

    def _alias(self, event: Value, depth: int) -> Value:
        if (anchored := self._anchors.get(event.anchor)) is None:
            raise self._refusal("an alias has no finished anchor before it; quote text that begins with *", event)
        self._size += anchored.size
        self._copied += anchored.size
        if self._copied > _MAX_ALIAS_CHARACTERS:
            raise self._refusal("its aliases expand to too much data", event, "too_large")
        self._track_depth(depth + anchored.height)
        return anchored.value

    def _track_depth(self, depth: int) -> None:
        if depth > MAX_DEPTH:
            raise too_deep_error(self._file.path)
        self._deepest = max(self._deepest, depth)

    def _content(self, event: Value, depth: int) -> Value:
        self._size += _VALUE_OVERHEAD
        if type(event) is yaml.ScalarEvent:
            value: Value = event.value
            self._size += len(value)
            if (event.tag is None and not event.style) or event.tag in _CONVERTED_TAGS:
                value = int(value) if _INTEGER.fullmatch(value) else _KEYWORDS.get(value, value)
        else:
            self._track_depth(depth + 1)
            value = (self._sequence if type(event) is yaml.SequenceStartEvent else self._mapping)(depth + 1)
        # `!Ref name` does not mean "name", so the tag is kept as a key.
        return value if event.tag in _STANDARD_TAGS else {event.tag: value}

    def _sequence(self, depth: int) -> list[Value]:
        items = []
        while type(event := self._next()) is not yaml.SequenceEndEvent:
            items.append(self._value(event, depth))
        return items

    def _mapping(self, depth: int) -> dict[str, Value]:
        own: dict[str, Value] = {}
        merged: dict[str, Value] = {}
        while type(event := self._next()) is not yaml.MappingEndEvent:
            key = self._key(event, depth)
            value = self._value(self._next(), depth)
            if key == "<<" and not getattr(event, "style", None):
                self._merge(merged, value, event)
            elif key in own:
                raise self._refusal(f"the key {show(key)} is repeated; keep one", event)
            else:
                own[key] = value
        return merged | own if merged else own

    def _key(self, event: Value, depth: int) -> str:
        key = self._value(event, depth)
        if type(event) is yaml.ScalarEvent:
            return event.value
        if type(key) not in (str, int):
            raise self._refusal("a key is not text; if this is a template such as {{ x }}, quote it", event)
        return str(key)

    def _merge(self, merged: dict[str, Value], value: Value, event: Value) -> None:
        sources = value if isinstance(value, list) else [value]
        if not all(isinstance(source, dict) for source in sources):
            raise self._refusal("<< takes a mapping, or a list of them", event)
        fields = {key: field for source in reversed(sources) for key, field in source.items()}
        if not merged.keys().isdisjoint(fields):
            raise self._refusal("<< is repeated, and both give one key; write <<: [*first, *second]", event)
        merged.update(fields)
