"""Between plain data and the documents. Nothing is coerced, and a mistake is reported with its path."""

from collections.abc import Callable, Iterable, Mapping
from decimal import Decimal
from functools import cache
from itertools import takewhile
from types import NoneType, UnionType
from typing import TYPE_CHECKING, Any, Literal, TypeVar, Union, get_args, get_origin

import attrs

from reason_contracts.errors import InputError, suggest

if TYPE_CHECKING:
    import cattrs

T = TypeVar("T")
Hook = Callable[[Any, Any], Any]

_NOUNS: dict[Any, str] = {
    str: "text",
    int: "a whole number",
    Decimal: "a number",
    bool: "true or false",
    NoneType: "null",
    list: "a list",
    dict: "an object",
}


class _MismatchError(ValueError):
    def __init__(self, expected: str, found: Any) -> None:
        quote_it = "; put it in quotes" if expected == "text" and isinstance(found, int | Decimal) else ""
        noun = "a fraction" if expected == _NOUNS[int] and type(found) is Decimal else _NOUNS.get(type(found))
        super().__init__(f"expected {expected}, found {noun or 'something else'}{quote_it}")


def structure(data: Any, cls: type[T], origin: str) -> T:
    """Build `cls` from plain data, or raise an InputError that names `origin` and the path in it."""
    try:
        return _converter().structure(data, cls)
    except (ExceptionGroup, ValueError) as error:
        path, cause = _first_cause(error)
        raise InputError(f"{origin}: {path.lstrip('.')}{': ' if path else ''}{cause}") from None


def is_union(annotation: Any) -> bool:
    return get_origin(annotation) in (Union, UnionType)


@cache
def _converter() -> "cattrs.Converter":
    from cattrs import Converter
    from cattrs.cols import list_structure_factory, mapping_structure_factory
    from cattrs.gen import make_dict_structure_fn

    converter = Converter()

    def document(cls: Any) -> Hook:
        build = make_dict_structure_fn(cls, converter, _cattrs_forbid_extra_keys=True)
        return _only(Mapping, "an object", build)

    def sequence(annotation: Any) -> Hook:
        build = list_structure_factory(annotation, converter)
        collect = get_origin(annotation)
        return _only(list | tuple, "a list", lambda data, _: collect(build(data, annotation)))

    def mapping(annotation: Any) -> Hook:
        build = mapping_structure_factory(annotation, converter)
        return _only(Mapping, "an object", lambda data, _: dict(sorted(build(data, annotation).items())))

    def union(annotation: Any) -> Hook:
        members = get_args(annotation)
        scalars = [member for member in members if member in _NOUNS]
        others = [member for member in members if member not in _NOUNS]

        def choose(data: Any, _: Any) -> Any:
            if type(data) in scalars:
                return data
            if not others:
                raise _MismatchError(" or ".join(_NOUNS[s] for s in scalars if s is not NoneType), data)
            if len(others) > 1 and isinstance(data, Mapping):
                by_kind = {get_args(attrs.fields(other).kind.type)[0]: other for other in others}
                return converter.structure(data, by_kind[_choice(data.get("kind"), Literal[tuple(by_kind)])])
            return converter.structure(data, others[0])

        return choose

    for scalar in (str, int, bool):
        converter.register_structure_hook(scalar, _scalar)
    converter.register_structure_hook_factory(attrs.has, document)
    converter.register_structure_hook_factory(_made_from(tuple, frozenset), sequence)
    converter.register_structure_hook_factory(_made_from(dict), mapping)
    converter.register_structure_hook_factory(is_union, union)
    converter.register_structure_hook_func(_made_from(Literal), _choice)
    return converter


def _made_from(*origins: Any) -> Callable[[Any], bool]:
    return lambda annotation: get_origin(annotation) in origins


def _only(shape: Any, noun: str, build: Hook) -> Hook:
    def checked(data: Any, annotation: Any) -> Any:
        if not isinstance(data, shape):
            raise _MismatchError(noun, data)
        return build(data, annotation)

    return checked


def _scalar(data: Any, expected: type) -> Any:
    if type(data) is not expected:
        raise _MismatchError(_NOUNS[expected], data)
    return data


def _choice(data: Any, annotation: Any) -> Any:
    if data not in get_args(annotation):
        raise ValueError(f'"{str(data)[:40]}" is not allowed; {suggest(str(data), get_args(annotation))}')
    return data


def _first_cause(error: BaseException) -> tuple[str, str]:
    from cattrs import AttributeValidationNote, ForbiddenExtraKeysError, IterableValidationNote

    path = ""
    while isinstance(error, ExceptionGroup):
        # A misspelt field is also a missing one, and the misspelling is the better message.
        error = min(error.exceptions, key=lambda e: not isinstance(e, ForbiddenExtraKeysError))
        for note in getattr(error, "__notes__", ()):
            if isinstance(note, AttributeValidationNote):
                path += f".{note.name}"
            elif isinstance(note, IterableValidationNote):
                path += f"[{note.index}]" if isinstance(note.index, int) else f".{note.index}"
    if isinstance(error, ForbiddenExtraKeysError):
        name = min(map(str, error.extra_fields))
        return path, f'unknown field "{name[:80]}"; {suggest(name, attrs.fields_dict(error.cl))}'
    return path, "this field is required" if isinstance(error, KeyError) else str(error)


def unstructure(document: Any) -> Any:
    """A document as plain data, without the fields that are unset."""
    return _MAKERS[type(document)](document)


class _Makers(dict[type, Callable[[Any], Any]]):
    """Compiles one function a class, on first use.

    cattrs would do the same, but importing it and having it generate hooks for every nested class,
    used or not, costs a third of a short run.
    """

    def __missing__(self, cls: type) -> Callable[[Any], Any]:
        if not attrs.has(cls):
            return sorted if cls is frozenset else lambda value: value
        fields = [(f.name, _making(f.type, f"document.{f.name}"), f.default is None) for f in attrs.fields(cls)]
        always = list(takewhile(lambda field: not field[2], fields))
        lines = ["def make(document):", f" plain = {{{', '.join(f'{name!r}: {made}' for name, made, _ in always)}}}"]
        for name, made, optional in fields[len(always) :]:
            guard = f"if document.{name} is not None: " if optional else ""
            lines.append(f" {guard}plain[{name!r}] = {made}")
        scope: dict[str, Any] = {"makers": self}
        exec("\n".join([*lines, " return plain"]), scope)
        self[cls] = scope["make"]
        return self[cls]


_MAKERS = _Makers()


def _making(annotation: Any, value: str) -> str:
    """The expression that makes `value` plain."""
    if not _is_nested(annotation):
        return value
    origins = [get_origin(member) for member in (get_args(annotation) if is_union(annotation) else [annotation])]
    if tuple in origins or list in origins:
        return f"{value} and [makers[type(item)](item) for item in {value}]"
    if dict in origins:
        return f"{{key: makers[type(item)](item) for key, item in {value}.items()}}"
    return f"makers[type({value})]({value})"


def _is_nested(annotation: Any) -> bool:
    if isinstance(annotation, type) and attrs.has(annotation):
        return True
    return get_origin(annotation) is frozenset or any(map(_is_nested, get_args(annotation)))


def to_json(document: Any, *, indent: int = 2) -> bytes:
    """A document or plain data as UTF-8 JSON, ending in a line break. Numbers keep their digits."""
    from msgspec import json

    compact = _encoded(json.Encoder(decimal_format="number").encode, unstructure(document))
    return (json.format(compact, indent=indent) if indent else compact) + b"\n"


def to_json_lines(documents: Iterable[Any]) -> bytes:
    from msgspec import json

    return _encoded(json.Encoder(decimal_format="number").encode_lines, list(map(unstructure, documents)))


def _encoded(encode: Callable[[Any], bytes], plain: Any) -> bytes:
    try:
        return encode(plain)
    except UnicodeEncodeError:
        return encode(_without_surrogates(plain))


def _without_surrogates(plain: Any) -> Any:
    if isinstance(plain, dict):
        return {_without_surrogates(key): _without_surrogates(value) for key, value in plain.items()}
    if isinstance(plain, list | tuple):
        return list(map(_without_surrogates, plain))
    return plain.encode(errors="backslashreplace").decode() if isinstance(plain, str) else plain
