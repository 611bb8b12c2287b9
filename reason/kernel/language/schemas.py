"""`conforms`: JSON Schema, with nothing fetched, every step paid for, and patterns run by RE2."""

import re
from collections.abc import Iterator
from decimal import Decimal
from typing import Any, cast

import jsonschema
import referencing
import referencing.exceptions

from reason.kernel.language import patterns
from reason.kernel.language.access import items_of
from reason.kernel.language.tables import Row, Selection, Table
from reason.kernel.language.undecided import Undecided
from reason.kernel.language.values import Value, show, unfit
from reason.kernel.language.work import Work
from reason_contracts.claims import Witness

_STEPS_PER_KEYWORD = 20
# jsonschema matches these with Python's own engine, which such a pattern can keep busy for ever.
_NESTED_REPEAT = r"\((?:[^()]*[+*}|][^()]*|.*\).*)\)[+*{]"


def _plain(value: Value, *, is_schema: bool = False) -> Any:
    if isinstance(value, dict | Row):
        fields = {
            str(k): _plain(v, is_schema=is_schema)
            for k, v in (value.items() if isinstance(value, dict) else value.cells())
        }
        if is_schema and isinstance(named := fields.get("patternProperties"), dict):
            for pattern in named:
                if len(pattern) > 200 or re.search(_NESTED_REPEAT, pattern):
                    raise Undecided("too_costly", f"the pattern {show(pattern)} repeats a repeat", "simplify it")
        # A part that named its dialect would be given the library's own validator.
        return {k: v for k, v in fields.items() if not (is_schema and k == "$schema" and isinstance(v, str))}
    if isinstance(value, list | Table | Selection):
        return [_plain(item, is_schema=is_schema) for item in items_of(value).certain().values]
    if value is None or isinstance(value, str | int | Decimal):
        return int(value) if isinstance(value, Decimal) and value == value.to_integral_value() else value
    raise unfit(value, "JSON")


def _validator(work: Work, schema: Value) -> Any:
    if not isinstance(schema, dict):
        raise unfit(schema, "a JSON Schema")
    plain = _plain(schema, is_schema=True)
    named, unknown = {"$schema": str(schema.get("$schema", ""))}, cast(Any, None)
    dialect: Any = jsonschema.validators.validator_for(named, default=unknown)
    if dialect is None and "$schema" in schema:
        raise unfit(schema["$schema"], "a dialect of JSON Schema that is known")
    dialect = dialect or jsonschema.Draft202012Validator
    if not dialect.VALIDATORS.keys() & plain.keys():
        raise unfit(schema, "a JSON Schema", "give it a keyword such as type, or anything conforms")
    work.handle(schema, _STEPS_PER_KEYWORD)
    dialect.check_schema(plain, format_checker=None)

    def matches(_: Any, pattern: str, instance: Any, __: Any) -> Iterator[Exception]:
        if isinstance(instance, str) and not patterns.matches(work, instance, pattern):
            yield jsonschema.ValidationError(f"{show(instance)} does not match {show(pattern)}")

    def metered(name: str, keyword: Any) -> Any:
        def validate(validator: Any, setting: Any, instance: Any, whole: Any) -> Any:
            size = len(instance) if isinstance(instance, list | dict) else 0
            work.spend(_STEPS_PER_KEYWORD + size * (size if name == "uniqueItems" else 1))
            work.handle(setting if name in ("enum", "const") else None)
            return keyword(validator, setting, instance, whole)

        return validate

    keywords = {name: metered(name, each) for name, each in (dialect.VALIDATORS | {"pattern": matches}).items()}
    return jsonschema.validators.extend(dialect, keywords)(plain, registry=referencing.Registry())  # type: ignore[no-untyped-call]


def _first_fault(work: Work, value: Value, schema: Value) -> Any:
    try:
        if (key := ("schema", id(schema))) not in work.kept:
            work.kept[key] = _validator(work, schema), schema
        work.handle(value)
        return next(work.kept[key][0].iter_errors(_plain(value)), None)
    except jsonschema.SchemaError as error:
        raise Undecided(
            "type_mismatch", f"the schema is faulty: {error.message[:200]}", "mend it", "evidence"
        ) from None
    except referencing.exceptions.Unresolvable as error:
        message = f"the schema refers to {show(str(error.ref))}, and nothing is fetched"
        raise Undecided("missing_evidence", message, "put it in the schema's $defs") from None
    except (RecursionError, ArithmeticError, re.error):
        raise Undecided(
            "too_costly", "the schema refers to itself without end, or cannot be applied", "mend it"
        ) from None


def conforms(work: Work, value: Value, schema: Value) -> bool:
    return _first_fault(work, value, schema) is None


def witness(label: str, value: Value, schema: Value) -> Witness | None:
    from reason.kernel.language.work import Budget

    fault = _first_fault(Work(Budget(lambda: 2**60)), value, schema)
    return fault and Witness(label, f"{fault.json_path}: {fault.message[:200]}")
