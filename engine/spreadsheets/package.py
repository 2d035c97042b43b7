"""A workbook as the ZIP of XML parts that it is. A part that is not changed is written back byte for byte."""

from __future__ import annotations

import io
import itertools
import posixpath
import shutil
import zipfile
import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from lxml import etree

from citewell.engine.base.errors import InputError
from citewell.resources.messages import tr

Element = Any
MAIN = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
OFFICE = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
_RELATIONSHIPS = "http://schemas.openxmlformats.org/package/2006/relationships"
_CONTENT_TYPES = "[Content_Types].xml"
_OLD_OFFICE_SIGNATURE = b"\xd0\xcf\x11\xe0"
_LARGEST_PART = 2**30
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError, etree.XMLSyntaxError)


def tag(name: str) -> str:
    return f"{{{MAIN}}}{name}"


@dataclass(frozen=True)
class Link:
    """A relationship from one part to another."""

    id: str
    type: str
    part: str

    @property
    def kind(self) -> str:
        return self.type.rsplit("/", 1)[-1]


@dataclass(frozen=True)
class SheetEntry:
    name: str
    part: str
    position: int
    id: str
    hidden: bool
    has_cells: bool
    """False for a sheet that is only a chart or a macro."""


class Package:
    def __init__(self, content: bytes, label: str = "workbook") -> None:
        self.content, self.label = content, label
        self._changed: dict[str, bytes | None] = {}
        if content.startswith(_OLD_OFFICE_SIGNATURE):
            raise InputError(
                tr(
                    "{label}: is an old .xls workbook, or has a password. Save it as .xlsx, without a password.",
                    label=label,
                )
            )
        try:
            self._archive = zipfile.ZipFile(io.BytesIO(content))
        except _DAMAGE as error:
            raise self._not_a_workbook() from error
        self._stored = {info.filename.replace("\\", "/").lower(): info for info in self._archive.infolist()}
        self.workbook = self.linked("", "officeDocument") or ""
        if not self.workbook.endswith(".xml") or self.xml(self.workbook).tag != tag("workbook"):
            raise self._not_a_workbook()

    @classmethod
    def open(cls, path: str | Path) -> Package:
        try:
            return cls(Path(path).read_bytes(), str(path))
        except OSError as error:
            raise InputError(
                tr("{path}: cannot be read ({strerror}). Check the path.", path=path, strerror=error.strerror)
            ) from error

    def __contains__(self, part: str) -> bool:
        return self._changed[part] is not None if part in self._changed else part.lower() in self._stored

    def read(self, part: str) -> bytes:
        if part not in self:
            raise self.damaged(tr("{part} is missing", part=part))
        if (changed := self._changed.get(part)) is not None:
            return changed
        info = self._stored[part.lower()]
        if info.file_size > _LARGEST_PART:
            raise InputError(
                tr(
                    "{label}: {part} is over 1 GB. Move the tests to a workbook of their own.",
                    label=self.label,
                    part=part,
                )
            )
        try:
            return self._archive.read(info)
        except _DAMAGE as error:
            raise self.damaged(f"{part}: {error}") from error

    def xml(self, part: str) -> Element:
        try:
            return etree.fromstring(self.read(part), etree.XMLParser(resolve_entities=False, huge_tree=True))
        except etree.XMLSyntaxError as error:
            raise self.damaged(f"{part}: {error}") from error

    def put(self, part: str, content: bytes | Element) -> None:
        if not isinstance(content, bytes):
            content = etree.tostring(content, xml_declaration=True, encoding="UTF-8", standalone=True)
        self._changed[part] = content

    def add(self, like: str, content: bytes | Element, content_type: str) -> str:
        """Stores a new part under a free name modelled on `like`, and gives that name."""
        stem, suffix = posixpath.splitext(like)
        names = (f"{stem.rstrip('0123456789')}{number}{suffix}" for number in itertools.count(1))
        part = next(name for name in itertools.chain([like], names) if name not in self)
        self.put(part, content)
        types = self.xml(_CONTENT_TYPES)
        self._forget_type(types, part)
        etree.SubElement(types, etree.QName(types.nsmap.get(types.prefix), "Override")).attrib.update(
            {"PartName": f"/{part}", "ContentType": content_type}
        )
        self.put(_CONTENT_TYPES, types)
        return part

    def remove(self, part: str) -> None:
        self._changed[part] = self._changed[links_part(part)] = None
        types = self.xml(_CONTENT_TYPES)
        self._forget_type(types, part)
        self.put(_CONTENT_TYPES, types)

    def content_type(self, part: str) -> str:
        types = self.xml(_CONTENT_TYPES)
        named = [entry for entry in types if entry.get("PartName") == f"/{part}"]
        by_suffix = [entry for entry in types if entry.get("Extension") == part.rsplit(".", 1)[-1]]
        return str((named or by_suffix)[0].get("ContentType"))

    def links(self, part: str) -> list[Link]:
        """The parts that `part` points to; "" is the package itself."""
        if links_part(part) not in self:
            return []
        return [
            Link(entry.get("Id"), entry.get("Type", ""), _resolved(part, entry.get("Target", "")))
            for entry in self.xml(links_part(part)).iterchildren("{*}Relationship")
            if entry.get("TargetMode") != "External"
        ]

    def linked(self, part: str, kind: str) -> str | None:
        return next((link.part for link in self.links(part) if link.kind == kind and link.part in self), None)

    def link(self, source: str, kind: str, target: str) -> str:
        """Points `source` at `target`, and gives the relationship's id."""
        links = self.xml(links_part(source))
        taken = {entry.get("Id") for entry in links}
        name = next(f"rId{number}" for number in itertools.count(1) if f"rId{number}" not in taken)
        attributes = {"Id": name, "Type": f"{OFFICE}/{kind}", "Target": relative(source, target)}
        etree.SubElement(links, f"{{{_RELATIONSHIPS}}}Relationship", attributes)
        self.put(links_part(source), links)
        return name

    def unlink(self, source: str, target: str) -> None:
        links = self.xml(links_part(source))
        for entry in links.findall("{*}Relationship"):
            if _resolved(source, entry.get("Target", "")) == target:
                links.remove(entry)
        self.put(links_part(source), links)

    def unlink_all(self, source: str) -> None:
        self._changed[links_part(source)] = None

    def reachable(self, part: str = "") -> set[str]:
        """Every part that `part` leads to."""
        found: set[str] = set()
        waiting = [part]
        while waiting:
            fresh = {link.part for link in self.links(waiting.pop())} - found
            found |= fresh
            waiting += fresh
        return found

    def sheets(self) -> list[SheetEntry]:
        links = {link.id: link for link in self.links(self.workbook)}
        entries = []
        for position, sheet in enumerate(self.xml(self.workbook).iterfind(f"{tag('sheets')}/{tag('sheet')}")):
            link = links.get(sheet.get(f"{{{OFFICE}}}id"), Link("", "", ""))
            hidden = sheet.get("state", "visible") != "visible"
            entries.append(
                SheetEntry(
                    sheet.get("name"), link.part, position, sheet.get("sheetId"), hidden, link.kind == "worksheet"
                )
            )
        return entries

    def sheet_names(self) -> list[str]:
        return [sheet.name for sheet in self.sheets()]

    def sheet(self, name: str) -> SheetEntry | None:
        """Sheet names ignore letter case, as they do in Excel."""
        return next((sheet for sheet in self.sheets() if sheet.name.casefold() == name.casefold()), None)

    def write(self, path: Path) -> None:
        changed = {part.lower(): (part, content) for part, content in self._changed.items()}
        try:
            with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
                for key, info in self._stored.items():
                    entry = zipfile.ZipInfo(info.filename, info.date_time)
                    entry.compress_type, entry.file_size = zipfile.ZIP_DEFLATED, info.file_size
                    if key not in changed:
                        with self._archive.open(info) as source, archive.open(entry, "w") as copy:
                            shutil.copyfileobj(source, copy)
                    elif (content := changed.pop(key)[1]) is not None:
                        archive.writestr(entry, content)
                for part, content in changed.values():
                    if content is not None:
                        archive.writestr(part, content)
        except _DAMAGE as error:
            raise self.damaged(str(error)) from error

    def damaged(self, detail: str) -> InputError:
        return InputError(
            tr("{label}: is damaged ({detail}). Open it in Excel and save it again.", label=self.label, detail=detail)
        )

    def _not_a_workbook(self) -> InputError:
        return InputError(
            tr(
                "{label}: is not an Excel workbook, or is damaged. Save it as Excel Workbook (.xlsx or .xlsm, not "
                "Strict or Binary). For CSV, JSON, TXT or DOCX, use: citewell workbook import.",
                label=self.label,
            )
        )

    @staticmethod
    def _forget_type(types: Element, part: str) -> None:
        for entry in list(types):
            if (entry.get("PartName") or "").lower() == f"/{part}".lower():
                types.remove(entry)


def links_part(part: str) -> str:
    folder, name = posixpath.split(part)
    return posixpath.join(folder, "_rels", f"{name}.rels")


def relative(source: str, target: str) -> str:
    return posixpath.relpath(f"/{target}", f"/{posixpath.dirname(source)}")


def child(parent: Element, name: str, order: tuple[str, ...]) -> Element:
    """The child `name`, made if absent. `order` lists the children that the schema puts before it, then itself."""
    found = parent.find(tag(name))
    if found is None:
        earlier = {tag(other) for other in order[: order.index(name)]}
        position = max((index + 1 for index, element in enumerate(parent) if element.tag in earlier), default=0)
        found = etree.SubElement(parent, tag(name))
        parent.insert(position, found)
    return found


def _resolved(source: str, target: str) -> str:
    return posixpath.normpath(posixpath.join("/", posixpath.dirname(source), unquote(target))).lstrip("/")
