"""Read `.env` files, without interpolation. An error gives only a line number, since the line may hold a secret."""

import io
import re

from dotenv.parser import Binding, parse_stream

from reason.kernel.language.values import Value
from reason.readers.file import File, Reading

_NAME = re.compile(r"[^\W\d][\w.-]*")


def read(file: File) -> Reading:
    fields: dict[str, Value] = {}
    for binding in parse_stream(io.StringIO(file.text(), newline=None)):
        if binding.key is None and not binding.error:
            continue
        if binding.key is None or binding.value is None or not _NAME.fullmatch(binding.key):
            raise file.refusal(
                "expected NAME=value; close any quote, and quote a value of several lines", _line(binding)
            )
        if binding.key in fields:
            raise file.refusal("this name is repeated; keep one", _line(binding))
        fields[binding.key] = binding.value or None
    return Reading(fields)


def _line(binding: Binding) -> int:
    """Return the line of a binding's name. The parser's own number is that of the blank lines above it."""
    text, line = binding.original
    return line + text.count("\n", 0, len(text) - len(text.lstrip()))
