"""Parse XML into a small tree with line numbers. Entities are refused, so nothing is expanded or fetched."""

from collections.abc import Iterator
from xml.parsers import expat

from reason.readers.data.plain import MAX_DEPTH, too_deep_error
from reason.readers.file import File

_CUT_SHORT = {
    expat.errors.codes[e] for e in (expat.errors.XML_ERROR_NO_ELEMENTS, expat.errors.XML_ERROR_UNCLOSED_TOKEN)
}


class Element:
    """An XML element. `tag` has no namespace prefix, and `pieces` holds its own text."""

    __slots__ = ("attributes", "children", "line", "pieces", "tag")

    def __init__(self, tag: str, attributes: dict[str, str], line: int) -> None:
        self.tag, self.attributes, self.line = tag.rpartition(":")[2], attributes, line
        self.children: list[Element] = []
        self.pieces: list[str] = []

    @property
    def text(self) -> str:
        return "".join(self.pieces).strip()

    def children_named(self, *tags: str) -> list["Element"]:
        return [child for child in self.children if child.tag in tags]

    def descendants(self, tag: str) -> Iterator["Element"]:
        """Yield the descendants with this tag, without looking inside them."""
        for child in self.children:
            yield from [child] if child.tag == tag else child.descendants(tag)


def parse(file: File) -> Element:
    parser = expat.ParserCreate(file.options.encoding)
    path = [Element("", {}, 0)]

    def start(tag: str, attributes: dict[str, str]) -> None:
        if len(path) > MAX_DEPTH:
            raise too_deep_error(file.path)
        element = Element(tag, attributes, parser.CurrentLineNumber)
        path[-1].children.append(element)
        path.append(element)

    def refuse_entity(*_: object) -> None:
        raise file.refusal("it declares an XML entity, which could expand without bound", parser.CurrentLineNumber)

    def refuse_unknown_entity(*_: object) -> None:
        raise file.refusal("it uses an XML entity that another file defines", parser.CurrentLineNumber)

    parser.buffer_text = True
    parser.StartElementHandler, parser.EndElementHandler = start, lambda _: path.pop()
    parser.CharacterDataHandler = lambda text: path[-1].pieces.append(text)
    parser.EntityDeclHandler = refuse_entity
    parser.SkippedEntityHandler = refuse_unknown_entity
    try:
        parser.Parse(file.data.lstrip(b" \t\r\n"), True)
    except expat.ExpatError as error:
        cause = "it is empty, or cut short" if error.code in _CUT_SHORT else expat.ErrorString(error.code)
        raise file.refusal(f"not well-formed XML: {cause.removeprefix('not well-formed ')}", error.lineno) from None
    except (LookupError, ValueError):
        raise file.refusal("its encoding is not one that XML readers know; save it as UTF-8") from None
    return path[0].children[0]
