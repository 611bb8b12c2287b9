"""A step's template: `{{name}}`, and `{{#if name}}...{{/if}}`."""

import re
from collections.abc import Mapping

_VALUE = re.compile(r"\{\{\s*([\w-]+)\s*\}\}")
_BLOCK = re.compile(r"\{\{\s*#if\s+([\w-]+)\s*\}\}(.*?)\{\{\s*/if\s*\}\}", re.DOTALL)


def names_in(template: str) -> set[str]:
    return {*_VALUE.findall(template), *(name for name, _ in _BLOCK.findall(template))}


def always_shown(template: str) -> set[str]:
    return set(_VALUE.findall(_BLOCK.sub("", template)))


def stray_tag(template: str) -> str | None:
    found = re.search(r"\{\{[^}\n]{0,40}\}{0,2}", _VALUE.sub("", _BLOCK.sub(r"\2", template)))
    return found[0] if found else None


def render(template: str, values: Mapping[str, str]) -> str:
    """Values go in last and in one pass, so braces in them stay text."""
    kept = _BLOCK.sub(lambda block: block[2] if values.get(block[1]) else "", template)
    return _VALUE.sub(lambda tag: values.get(tag[1], ""), kept).strip()
