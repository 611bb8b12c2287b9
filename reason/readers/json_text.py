"""Parse JSON with exact numbers. A repeated key is refused, since either value could be the intended one."""

import json
from decimal import DecimalException

import msgspec

from reason.kernel.language.numbers import EXACT
from reason.kernel.language.values import Value, show
from reason.readers.file import File
from reason.readers.plain import MAX_DEPTH, check_depth, long_number_error, too_deep_error
from reason_contracts.errors import InputError


class _RepeatedKeyError(Exception):
    pass


def _record(pairs: list[tuple[str, Value]]) -> dict[str, Value]:
    record = dict(pairs)
    if len(record) < len(pairs):
        seen: set[str] = set()
        for key, _ in pairs:
            if key in seen:
                raise _RepeatedKeyError(key)
            seen.add(key)
    return record


_FAST_DECODE = msgspec.json.Decoder(float_hook=EXACT.create_decimal).decode
_FAST_ENCODE = msgspec.json.Encoder(decimal_format="number").encode
_NOT_FINITE = {"NaN": None, "Infinity": "Infinity", "-Infinity": "-Infinity"}
_DECODER = json.JSONDecoder(object_pairs_hook=_record, parse_float=EXACT.create_decimal, parse_constant=_NOT_FINITE.get)


def parse(data: bytes, origin: str) -> Value:
    """Parse JSON bytes. `origin` names them in errors."""
    # msgspec is several times faster, but silently keeps the last of a repeated key. A dropped key shows as fewer
    # quotes when the value is encoded again. In that case, or on an error, `json` parses it and says what is wrong.
    try:
        value = _FAST_DECODE(data)
        if _FAST_ENCODE(value).count(b'"') == data.count(b'"') and b"\\u0022" not in data:
            if data.count(b"[") + data.count(b"{") > MAX_DEPTH:
                check_depth(value, origin)
            return value
    except (ValueError, DecimalException, RecursionError):
        pass
    try:
        text = data.decode(json.detect_encoding(data))
    except UnicodeDecodeError:
        raise InputError(f"{origin}: this is not JSON in UTF-8; save it as UTF-8") from None
    return parse_text(text, origin)


def parse_text(text: str, origin: str, line: int | None = None) -> Value:
    """Parse JSON text. `origin` names it in errors, with `line` if the text is one line of a file."""
    place = f"{origin}:{line}" if line else origin
    try:
        value = _DECODER.decode(text)
    except json.JSONDecodeError as error:
        cut_short = error.pos >= len(text.rstrip()) or error.msg.startswith("Unterminated")
        cause = "it is empty" if not text.strip() else "it ends too soon" if cut_short else error.msg.lower()
        if line:
            raise InputError(f"{place}: this line is not one whole JSON value: {cause}") from None
        if error.msg == "Extra data":
            cause = "more follows the first value; if it has one value a line, name it .jsonl"
        raise InputError(f"{place}: not valid JSON at line {error.lineno}, column {error.colno}: {cause}") from None
    except _RepeatedKeyError as repeated:
        raise InputError(f"{place}: the key {show(repeated.args[0])} is repeated; keep one") from None
    except (ValueError, DecimalException):
        raise long_number_error(place) from None
    except RecursionError:
        raise too_deep_error(place) from None
    if len(text) > MAX_DEPTH and text.count("[") + text.count("{") > MAX_DEPTH:
        check_depth(value, place)
    return value


def parse_file(file: File) -> Value:
    return parse_text(file.text(), file.path) if file.options.encoding else parse(file.data, file.path)
