"""`.env`, without interpolation. Any part of a broken line may be a secret, so a refusal gives only its number."""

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
    """A binding begins with the blank lines above it."""
    text, line = binding.original
    return line + text.count("\n", 0, len(text) - len(text.lstrip()))
