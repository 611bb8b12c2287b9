"""TOML, with exact numbers."""

import tomllib
from decimal import Decimal, DecimalException

from reason.evidence.plain import fit, too_deep, too_long_number
from reason.evidence.reading import File, Reading


def read(file: File) -> Reading:
    try:
        return Reading(fit(tomllib.loads(file.text(), parse_float=Decimal), file.path))
    except tomllib.TOMLDecodeError as error:
        raise file.refusal(f"not valid TOML: {error}") from None
    except (ValueError, DecimalException):
        raise too_long_number(file.path) from None
    except RecursionError:
        raise too_deep(file.path) from None
