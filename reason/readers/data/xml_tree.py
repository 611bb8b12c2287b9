"""Parse XML into a small tree with line numbers. Entities are refused, so nothing is expanded or fetched."""

from collections.abc import Iterator, Sequence
from itertools import count
from sys import intern
from xml.parsers import expat

from reason.readers.file import File
from reason.readers.plain import MAX_DEPTH, too_deep_error

MAX_ELEMENTS = 5_000_000
_NO_ATTRIBUTES: dict[str, str] = {}
_CUT_SHORT = {
    expat.errors.codes[e] for e in (expat.errors.XML_ERROR_NO_ELEMENTS, expat.errors.XML_ERROR_UNCLOSED_TOKEN)
}


class Element:
    """An XML element. `tag` has no namespace prefix, and `text` is its own text, trimmed."""

    __slots__ = ("attributes", "children", "line", "tag", "text")

    def __init__(self, tag: str, attributes: dict[str, str], line: int) -> None:
        self.tag, self.attributes, self.line = intern(tag.rpartition(":")[2]), attributes or _NO_ATTRIBUTES, line
        self.children: Sequence[Element] = ()
        self.text = ""

    def children_named(self, *tags: str) -> list["Element"]:
        return [child for child in self.children if child.tag in tags]

    def descendants(self, tag: str) -> Iterator["Element"]:
        """Yield the descendants with this tag, without looking inside them."""
        for child in self.children:
            yield from [child] if child.tag == tag else child.descendants(tag)


def parse(file: File) -> Element:
    parser = expat.ParserCreate(file.options.encoding)
    # Each open element, with its children and its pieces of text so far. Most have neither, and keep no list.
    path: list[tuple[Element, list[Element], list[str]]] = [(Element("", {}, 0), [], [])]
    numbers = count(1)

    def start(tag: str, attributes: dict[str, str]) -> None:
        if len(path) > MAX_DEPTH:
            raise too_deep_error(file.path)
        if next(numbers) > MAX_ELEMENTS:
            raise file.refusal(f"it has more than {MAX_ELEMENTS:,} elements; split it", code="too_large")
        element = Element(tag, attributes, parser.CurrentLineNumber)
        path[-1][1].append(element)
        path.append((element, [], []))

    def end(_: str) -> None:
        element, children, pieces = path.pop()
        element.children, element.text = tuple(children), "".join(pieces).strip()

    def refuse_entity(*_: object) -> None:
        raise file.refusal("it declares an XML entity, which could expand without bound", parser.CurrentLineNumber)

    def refuse_unknown_entity(*_: object) -> None:
        raise file.refusal("it uses an XML entity that another file defines", parser.CurrentLineNumber)

    parser.buffer_text = True
    parser.StartElementHandler, parser.EndElementHandler = start, end
    parser.CharacterDataHandler = lambda text: path[-1][2].append(text)
    parser.EntityDeclHandler = refuse_entity
    parser.SkippedEntityHandler = refuse_unknown_entity
    try:
        parser.Parse(file.data.lstrip(b" \t\r\n"), True)
    except expat.ExpatError as error:
        cause = "it is empty, or cut short" if error.code in _CUT_SHORT else expat.ErrorString(error.code)
        raise file.refusal(f"not well-formed XML: {cause.removeprefix('not well-formed ')}", error.lineno) from None
    except (LookupError, ValueError):
        raise file.refusal("its encoding is not one that XML readers know; save it as UTF-8") from None
    return path[0][1][0]
