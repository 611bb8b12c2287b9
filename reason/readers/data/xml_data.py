"""Read general XML as a record of the root's attributes and child elements, by name.

XML does not say whether a single child could be one of many. So an element with attributes or children is always put in
a list; otherwise counting it would count its keys. All elements at one path get the same shape.
"""

from collections import defaultdict
from collections.abc import Sequence

from reason.kernel.language.undecided import Undecided
from reason.kernel.language.values import Value, XmlText
from reason.readers.data.xml_tree import Element, parse
from reason.readers.file import File, Reading


def read(file: File) -> Reading:
    return Reading(_records(file, [parse(file)])[0])


def _attributes(element: Element) -> dict[str, Value]:
    own = element.attributes
    return {k: v for k, v in own.items() if k.partition(":")[0] != "xmlns"} if "xmlns" in "".join(own) else own


def _records(file: File, elements: Sequence[Element]) -> list[dict[str, Value]]:
    """Return a record for each of `elements`, which are all the elements at one path."""
    children: dict[str, list[Element]] = defaultdict(list)
    parents: dict[str, list[int]] = defaultdict(list)
    for position, element in enumerate(elements):
        for child in element.children:
            children[child.tag].append(child)
            parents[child.tag].append(position)
    records: list[dict[str, Value]] = []
    for element in elements:
        records.append({f"@{k}" if k in children else k: v for k, v in _attributes(element).items()})
        # The tree is let go of as its records are made, so that both are never held whole.
        del element.attributes
    has_text_key = "text" in children or any("text" in record for record in records)

    for tag, found in children.items():
        is_nested = any(child.children or (child.attributes and _attributes(child)) for child in found)
        values = _records(file, found) if is_nested else [child.text or None for child in found]
        is_plural = len(children) == 1 and elements[0].tag.lower() in _plurals(tag.lower())
        is_list = is_nested or is_plural or len(set(parents[tag])) < len(found)
        for position, value in zip(parents[tag], values, strict=True):
            if is_list:
                records[position].setdefault(tag, []).append(value)
            else:
                records[position][tag] = value and XmlText(value)

    text_key = "#text" if has_text_key else "text"
    for element, fields in zip(elements, records, strict=True):
        if text := element.text:
            fields[text_key] = _mixed_content(file, element) if element.children else text
        element.children = ()
    return records


def _plurals(tag: str) -> tuple[str, ...]:
    return f"{tag}s", f"{tag}es", f"{tag[:-1]}ies", f"{tag}list"


def _mixed_content(file: File, element: Element) -> Undecided:
    """Mark text mixed with elements as undecided: without its child, `is <b>not</b> safe` says the opposite."""
    message = f"the text at {file.path}:{element.line} is mixed with elements"
    return Undecided("ambiguous_value", message, "set the reader option reader to html or text", "evidence")
