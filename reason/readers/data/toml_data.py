"""Read TOML with exact numbers."""

import re
import tomllib
from decimal import Decimal, DecimalException

from reason.readers.file import File, Reading
from reason.readers.plain import fit, long_number_error, too_deep_error

_PRECISE_TIME = r"(?:\d{4}-\d\d-\d\d[Tt ])?\d\d:\d\d:\d\d\.\d{7,}(?:[Zz]|[-+]\d\d:\d\d)?"
_STRING_OR_COMMENT = r"""(?s:"{3}(?:\\.|.)*?"{3,5}|'{3}.*?'{3,5})|"(?:\\.|[^"\\\n])*"|'[^'\n]*'|#.*"""


def _with_exact_times(text: str) -> str:
    """Put quotes round times finer than a microsecond, which tomllib would truncate."""
    if not re.search(r":\d\d\.\d{7}", text):
        return text
    return re.sub(f"{_STRING_OR_COMMENT}|({_PRECISE_TIME})", lambda m: f'"{m[1]}"' if m[1] else m[0], text)


def read(file: File) -> Reading:
    try:
        return Reading(fit(tomllib.loads(_with_exact_times(file.text()), parse_float=Decimal), file.path))
    except tomllib.TOMLDecodeError as error:
        raise file.refusal(f"not valid TOML: {error}") from None
    except (ValueError, DecimalException):
        raise long_number_error(file.path) from None
    except RecursionError:
        raise too_deep_error(file.path) from None
