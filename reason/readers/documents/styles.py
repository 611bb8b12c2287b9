"""The CSS properties that change a page's text: those that hide, strike out, raise or separate it."""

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


def styles_of(tree: LexborHTMLParser, read_sheet: Callable[[str], str]) -> dict[int, Style]:
    """Return each styled element's style by its `mem_id`. `read_sheet` gives the text of a linked style sheet."""
    sheets = [
        node.text() if node.tag == "style" else read_sheet(node.attributes.get("href") or "")
        for node in tree.css("style, link[rel=stylesheet]")
        if _FOR_SCREENS.fullmatch(node.attributes.get("media") or "")
    ]
    rules = []
    for selectors, body in (rule for sheet in sheets for rule in _screen_rules(sheet)):
        if declarations := _declarations(body):
            for selector in re.split(r",(?![^(]*\))", selectors):
                specificity = 100 * selector.count("#") + sum(map(selector.count, ".[:"))
                rules.append((specificity, _select(tree, selector), declarations))
    rules += [(10**6, [n.mem_id], _declarations(n.attributes["style"] or "")) for n in tree.css("[style]")]
    rules.sort(key=lambda rule: rule[0])
    styles: dict[int, Style] = defaultdict(dict)
    for important in (False, True):
        for _, nodes, declarations in rules:
            values = {name: value.split("!")[0].strip() for name, value in declarations if ("!" in value) == important}
            for node in nodes:
                styles[node].update(values)
    return styles


def _declarations(body: str) -> list[tuple[str, str]]:
    return _DECLARATION.findall(_COMMENT.sub("", body).lower())


def _select(tree: LexborHTMLParser, selector: str) -> list[int]:
    try:
        return [] if re.search(":(:|before|after)", selector) else [node.mem_id for node in tree.css(selector.strip())]
    except SelectolaxError:  # A browser also ignores a selector that it does not know.
        return []


def _screen_rules(sheet: str) -> Iterator[tuple[str, str]]:
    """Yield each rule's selectors and body, except for rules that apply only in print or at some width."""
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
