"""Convert parsed data to the kernel's values: exact numbers, text keys, and limited depth."""

from collections.abc import Mapping
from decimal import Decimal, DecimalException
from itertools import chain
from numbers import Integral

from reason.kernel.language.numbers import EXACT
from reason.kernel.language.undecided import MAX_DIGITS
from reason.kernel.language.values import Value
from reason_contracts.errors import InputError

MAX_DEPTH = 100
_SCALARS = frozenset({str, int, bool, type(None)})
_TEXT = frozenset({str})
_CONTAINERS = frozenset({dict, list})


def too_deep_error(origin: str) -> InputError:
    return InputError(f"{origin}: it nests deeper than {MAX_DEPTH} levels; flatten it")


def long_number_error(origin: str) -> InputError:
    return InputError(f"{origin}: a number needs more than {MAX_DIGITS:,} digits; write it as text")


def check_depth(value: Value, origin: str) -> None:
    """Refuse plain data that nests too deeply. It goes level by level, which is faster than recursion."""
    level = [value] if type(value) in _CONTAINERS else []
    for _ in range(MAX_DEPTH + 1):
        if not level:
            return
        below = list(
            chain.from_iterable([container if type(container) is list else container.values() for container in level])
        )
        level = [] if _CONTAINERS.isdisjoint(map(type, below)) else [v for v in below if type(v) in _CONTAINERS]
    raise too_deep_error(origin)


def fit(value: Value, origin: str, depth: int = 0) -> Value:
    """Copy Python data as kernel values. A float is the decimal that it prints as, NaN is empty, and a date is text."""
    if type(value) in _SCALARS:
        return value
    if depth > MAX_DEPTH:
        raise too_deep_error(origin)
    if type(value) is dict or isinstance(value, Mapping):
        if _TEXT.issuperset(map(type, value)) and _SCALARS.issuperset(map(type, value.values())):
            return dict(value)
        fields = {str(key): fit(field, origin, depth + 1) for key, field in value.items()}
        if len(fields) < len(value):
            raise InputError(f"{origin}: two keys are spelt alike; rename one")
        return fields
    if isinstance(value, list | tuple):
        return [fit(item, origin, depth + 1) for item in value]
    if isinstance(value, float | Decimal):
        try:
            number = EXACT.create_decimal(str(value))
        except DecimalException:
            raise long_number_error(origin) from None
        return number if number.is_finite() else None if number.is_nan() else str(number)
    if isinstance(value, Integral | str):
        return str.__str__(value) if isinstance(value, str) else int(value)
    if getattr(value, "shape", None) == () and hasattr(value, "item"):
        return fit(value.item(), origin, depth + 1)
    if hasattr(value, "isoformat"):
        return value.isoformat()
    raise InputError(f"{origin}: a {type(value).__name__} is not plain data; give numbers, text, lists and dicts")
