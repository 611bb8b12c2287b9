"""Any other XML, as the record of its root: attributes and child elements by name.

XML does not say whether a lone child is one of many. Were it a bare record, counting it would count its keys,
so an element with attributes or children is always in a list. Elements at one path all take one shape.
"""

from collections import defaultdict
from collections.abc import Sequence

from reason.kernel.language.undecided import Undecided
from reason.kernel.language.values import Value, XmlText
from reason.readers.file import File, Reading
from reason.readers.xml_tree import Element, parse

_NOTE = "an element with attributes or children is in a list even when alone: read it with [0] or only()"


def read(file: File) -> Reading:
    return Reading(_records(file, [parse(file)])[0], (_NOTE,))


def _attributes(element: Element) -> dict[str, Value]:
    return {name: text for name, text in element.attributes.items() if name.partition(":")[0] != "xmlns"}


def _records(file: File, elements: Sequence[Element]) -> list[dict[str, Value]]:
    """The records of all the elements at one path."""
    children: dict[str, list[Element]] = defaultdict(list)
    owners: dict[str, list[int]] = defaultdict(list)
    for position, element in enumerate(elements):
        for child in element.children:
            children[child.tag].append(child)
            owners[child.tag].append(position)
    attributes = [_attributes(element) for element in elements]
    records = [{f"@{k}" if k in children else k: v for k, v in own.items()} for own in attributes]

    for tag, found in children.items():
        is_nested = any(child.children or (child.attributes and _attributes(child)) for child in found)
        values = _records(file, found) if is_nested else [child.text or None for child in found]
        is_plural = len(children) == 1 and elements[0].tag.lower() in _plurals(tag.lower())
        is_list = is_nested or is_plural or len(set(owners[tag])) < len(found)
        for position, value in zip(owners[tag], values, strict=True):
            if is_list:
                records[position].setdefault(tag, []).append(value)
            else:
                records[position][tag] = value and XmlText(value)

    text_key = "#text" if "text" in children or any("text" in own for own in attributes) else "text"
    for element, fields in zip(elements, records, strict=True):
        if text := element.text:
            fields[text_key] = _broken_text(file, element) if element.children else text
    return records


def _plurals(tag: str) -> tuple[str, ...]:
    return f"{tag}s", f"{tag}es", f"{tag[:-1]}ies", f"{tag}list"


def _broken_text(file: File, element: Element) -> Undecided:
    """Without its child, `is <b>not</b> safe` would say the opposite."""
    message = f"the text at {file.path}:{element.line} is mixed with elements"
    return Undecided("ambiguous_value", message, "set the reader option reader to html or text", "evidence")
