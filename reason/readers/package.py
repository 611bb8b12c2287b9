"""The parts of an Office file, and the links between them."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple
from urllib.parse import unquote
from xml.etree.ElementTree import Element, iterparse

from reason.readers.archives import open_zip
from reason.readers.file import File


class Link(NamedTuple):
    """`kind` is the last word of the relationship's type, which is the same in strict and transitional files."""

    kind: str
    part: str


def _key(name: str) -> str:
    """Part names ignore letter case, and some writers save them with backslashes."""
    return unquote(name).replace("\\", "/").lstrip("/").lower()


def local(name: str) -> str:
    """A tag or an attribute without its namespace."""
    return name.rpartition("}")[2]


class Package:
    def __init__(self, file: File) -> None:
        self._file, self._archive = file, open_zip(file)
        self._names = {_key(name): name for name in self._archive.namelist()}

    def links(self, part: str = "") -> dict[str, Link]:
        """By their ids. Without a `part`, those of the package itself."""
        folder, name = posixpath.split(part)
        if _key(listing := posixpath.join(folder, "_rels", f"{name}.rels")) not in self._names:
            return {}
        links = {}
        for link in self.elements(listing, "Relationship"):
            target = posixpath.normpath(posixpath.join("/", folder, link.attrib["Target"].replace("\\", "/")))
            links[link.attrib["Id"]] = Link(link.attrib["Type"].rpartition("/")[2], target)
        return links

    def linked(self, part: str, kind: str) -> list[str]:
        return [link.part for link in self.links(part).values() if link.kind == kind]

    def elements(self, part: str, *tags: str, opening: Sequence[str] = ()) -> Iterator[Element]:
        """Each element with one of the tags, in any namespace. It is emptied once the next is asked for.

        One with an `opening` tag is given as soon as it starts, for its attributes.
        """
        name = self._names[_key(part)]
        self._refuse_entities(name)
        wanted: dict[str, bool] = {}
        with self._archive.open(name) as stream:
            for event, element in iterparse(stream, ("start", "end") if opening else ("end",)):
                if event == "start":
                    yield from [element] if local(element.tag) in opening else ()
                    continue
                if (is_wanted := wanted.get(element.tag)) is None:
                    is_wanted = wanted[element.tag] = local(element.tag) in tags
                if is_wanted:
                    yield element
                    element.clear()

    def _refuse_entities(self, name: str) -> None:
        with self._archive.open(name) as stream:
            opening = stream.read(4_096).replace(b"\0", b"")
        # A DOCTYPE can follow only the XML declaration and comments. Refuse it, or a prologue too long to see past.
        rest = re.sub(rb"(?s)^(?:[\s\xef\xbb\xbf\xff\xfe]|<\?.*?\?>|<!--.*?-->)*+", b"", opening)
        if rest.startswith((b"<!", b"<?")) or (len(rest) < 2 and len(opening) > 1_000):
            raise self._file.refusal(f"its part {name} may declare XML entities, which could expand without bound")
