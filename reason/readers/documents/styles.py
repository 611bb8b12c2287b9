"""The CSS properties that change a page's text: those that hide, strike out, raise or separate it."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import groupby
from typing import Any

from selectolax.lexbor import LexborHTMLParser, SelectolaxError
from tinycss2 import parse_blocks_contents, parse_stylesheet, serialize

from reason.readers.documents.line_marks import MARK

_PROPERTY = re.compile("display|visibility|opacity|text-decoration(-line)?|vertical-align|font-size")
_SCREEN_MEDIA = re.compile(r"(?i)\s*(?:(?:only\s+)?(?:screen|all))?\s*")
_INLINE_SPECIFICITY = 10**9

Style = dict[str, str]


def styles_of(tree: LexborHTMLParser, read_sheet: Callable[[str], str]) -> dict[int, Style]:
    """Return each styled element's style by its `mem_id`. `read_sheet` gives the text of a linked style sheet."""
    rules = []
    for node in tree.css("style, link[rel=stylesheet]"):
        if _SCREEN_MEDIA.fullmatch(node.attributes.get("media") or ""):
            sheet = MARK.sub("", node.text()) if node.tag == "style" else read_sheet(node.attributes.get("href") or "")
            for selector, declarations in _parse_sheet(sheet):
                rules.append((_specificity(selector), _select(tree, selector), declarations))
    rules += [
        (_INLINE_SPECIFICITY, [n.mem_id], _declarations(n.attributes["style"] or "")) for n in tree.css("[style]")
    ]
    rules.sort(key=lambda rule: rule[0])
    styles: dict[int, Style] = defaultdict(dict)
    for important in (False, True):
        for _, nodes, declarations in rules:
            values = {name: value for name, value, is_important in declarations if is_important == important}
            for node_id in nodes:
                styles[node_id].update(values)
    return styles


@lru_cache(maxsize=8)  # Each chapter of an EPUB links to the same sheets.
def _parse_sheet(sheet: str) -> list[tuple[str, list[tuple[str, str, bool]]]]:
    return list(_screen_rules(parse_stylesheet(sheet, skip_comments=True)))


def _screen_rules(rules: list[Any]) -> Iterator[tuple[str, list[tuple[str, str, bool]]]]:
    """Yield each selector with its declarations, except those that apply only in print or at some width."""
    for rule in rules:
        if rule.type == "qualified-rule" and (declarations := _declarations(rule.content)):
            for is_comma, tokens in groupby(rule.prelude, lambda token: token == ","):
                if not is_comma:
                    yield serialize(tokens).strip(), declarations
        elif rule.type == "at-rule" and rule.content:
            name = rule.lower_at_keyword
            if name == "layer" or (name == "media" and _SCREEN_MEDIA.fullmatch(serialize(rule.prelude))):
                yield from _screen_rules(parse_stylesheet(rule.content))


def _declarations(block: str | list[Any]) -> list[tuple[str, str, bool]]:
    """Return the name and value of each relevant declaration, and whether it is `!important`."""
    return [
        (item.lower_name.removesuffix("-line"), serialize(item.value).strip().lower(), item.important)
        for item in parse_blocks_contents(block, skip_comments=True)
        if item.type == "declaration" and _PROPERTY.fullmatch(item.lower_name)
    ]


def _specificity(selector: str) -> int:
    """Ids outweigh classes, attributes and pseudo-classes, and those outweigh element names."""
    plain = re.sub(r"\[[^]]*\]", "[", selector)
    elements = len(re.findall(r"(?:^|[\s>+~])[a-zA-Z]", plain))
    return 10**6 * plain.count("#") + 10**3 * sum(map(plain.count, ".[:")) + elements


def _select(tree: LexborHTMLParser, selector: str) -> list[int]:
    try:
        return [] if re.search(":(:|before|after)", selector) else [node.mem_id for node in tree.css(selector)]
    except SelectolaxError:  # A browser also ignores a selector that it does not know.
        return []


def is_hidden(style: Style) -> bool:
    return (
        style.get("display") == "none"
        or style.get("visibility") in ("hidden", "collapse")
        or bool(re.fullmatch(r"[0.]+%?", style.get("opacity", "")))
    )
