"""The little of CSS that changes what a page says: what is hidden, struck out, raised or set apart."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator

from selectolax.lexbor import LexborHTMLParser, SelectolaxError

_DECLARATION = re.compile(
    r"(?:^|;)\s*(display|visibility|opacity|text-decoration|vertical-align|font-size)(?:-line)?\s*:([^;]*)"
)
_COMMENT = re.compile(r"(?s)/\*.*?(?:\*/|\Z)")
_FOR_SCREENS = re.compile(r"(?i)\s*(?:(?:@media\s+)?(?:only\s+)?(?:screen|all)|@layer[^{]*)?\s*")

Style = dict[str, str]


def styles_of(tree: LexborHTMLParser, linked: Callable[[str], str]) -> dict[int, Style]:
    """The style of each element that has one, by its `mem_id`. `linked` gives the text of a linked sheet."""
    sheets = [
        node.text() if node.tag == "style" else linked(node.attributes.get("href") or "")
        for node in tree.css("style, link[rel=stylesheet]")
        if _FOR_SCREENS.fullmatch(node.attributes.get("media") or "")
    ]
    applied = []
    for selectors, body in (rule for sheet in sheets for rule in _rules(sheet)):
        if declared := _declared(body):
            for selector in re.split(r",(?![^(]*\))", selectors):
                weight = 100 * selector.count("#") + sum(map(selector.count, ".[:"))
                applied.append((weight, _matching(tree, selector), declared))
    applied += [(10**6, [n.mem_id], _declared(n.attributes["style"] or "")) for n in tree.css("[style]")]
    applied.sort(key=lambda rule: rule[0])
    styles: dict[int, Style] = defaultdict(dict)
    for important in (False, True):
        for _, nodes, declared in applied:
            values = {name: value.split("!")[0].strip() for name, value in declared if ("!" in value) == important}
            for node in nodes:
                styles[node].update(values)
    return styles


def _declared(body: str) -> list[tuple[str, str]]:
    return _DECLARATION.findall(_COMMENT.sub("", body).lower())


def _matching(tree: LexborHTMLParser, selector: str) -> list[int]:
    try:
        return [] if re.search(":(:|before|after)", selector) else [node.mem_id for node in tree.css(selector.strip())]
    except SelectolaxError:  # A browser, too, passes over a selector that it does not know.
        return []


def _rules(sheet: str) -> Iterator[tuple[str, str]]:
    """Selectors and their declarations, less those that apply only on paper or at some width."""
    opened: list[str] = []
    parts = re.split(r"([{}])", _COMMENT.sub("", sheet))
    for text, brace in zip(parts[::2], parts[1::2], strict=False):
        if brace == "{":
            opened.append(text.rpartition(";")[2])
        elif opened and (selectors := opened.pop()) and all(map(_FOR_SCREENS.fullmatch, opened)):
            yield selectors, text


def is_hidden(style: Style) -> bool:
    return (
        style.get("display") == "none"
        or style.get("visibility") in ("hidden", "collapse")
        or bool(re.fullmatch(r"[0.]+%?", style.get("opacity", "")))
    )
