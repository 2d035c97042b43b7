"""The ZIP of XML parts that Office and OpenDocument files are."""

import posixpath
import zipfile
from typing import Any
from urllib.parse import unquote

from lxml import etree

from citewell.engine.documents.files import File
from citewell.engine.spreadsheets.opendocument import attribute

__all__ = ["Element", "Package", "attribute", "child", "tag", "whole_number"]

Element = Any


class Package(zipfile.ZipFile):
    def __init__(self, file: File) -> None:
        super().__init__(file.path if file.content is None else file.open())
        self._links: dict[str, Element] = {}
        self._names = {name.lower(): name for name in self.namelist()}

    def xml(self, part: str) -> Element:
        """The part's root; an empty element if the part is missing."""
        if part.lower() not in self._names:
            return etree.Element("missing")
        parser = etree.XMLParser(
            resolve_entities=False, no_network=True, huge_tree=True, remove_comments=True, remove_pis=True
        )
        with self.open(self._names[part.lower()]) as stream:
            return etree.parse(stream, parser).getroot()

    def data(self, part: str) -> bytes:
        """Empty if the part is missing."""
        return self.read(self._names[part.lower()]) if part.lower() in self._names else b""

    def related(self, part: str, kind: str) -> dict[str, str]:
        """The parts of one kind that a part refers to, by relationship id. The package itself is ""."""
        folder, name = posixpath.split(part)
        if part not in self._links:
            self._links[part] = self.xml(posixpath.join(folder, "_rels", f"{name}.rels"))
        return {
            link.get("Id"): posixpath.normpath(posixpath.join(folder, unquote(link.get("Target", "")))).lstrip("/")
            for link in self._links[part]
            if link.get("Type", "").endswith(f"/{kind}") and link.get("TargetMode") != "External"
        }

    def related_xml(self, part: str, kind: str) -> Element:
        return self.xml(next(iter(self.related(part, kind).values()), ""))


def tag(element: Element) -> str:
    """The name without its namespace, which differs between the strict and the transitional formats."""
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""


def child(element: Element, *path: str) -> Element:
    return None if element is None else element.find("/".join(f"{{*}}{name}" for name in path))


def whole_number(text: str | None, default: int = 1) -> int:
    return int(text) if text and text.strip().isdecimal() and len(text) < 10 else default
