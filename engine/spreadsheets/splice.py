"""Builds sheets apart, with XlsxWriter, and splices them into the user's own package.

Only the parts that list things change: the workbook, its links, the content types and the styles.
"""

from __future__ import annotations

import io
import itertools
import re
from collections.abc import Callable
from typing import TYPE_CHECKING

from lxml import etree

from citewell.engine.spreadsheets.editing import forget_calculation_order, write_value
from citewell.engine.spreadsheets.package import OFFICE, Element, Package, SheetEntry, child, links_part, relative, tag
from citewell.engine.spreadsheets.reading import Reader
from citewell.engine.spreadsheets.styles import merge_styles
from citewell.engine.spreadsheets.text import cell_text

if TYPE_CHECKING:
    from xlsxwriter import Workbook

LONGEST_NAME = 31


def build_sheets(draw: Callable[[Workbook], None]) -> Package:
    """The workbook that `draw` fills. Text stays text. Charts, images and notes can be spliced; tables cannot."""
    import xlsxwriter

    content = io.BytesIO()
    options = {"in_memory": True, "strings_to_formulas": False, "strings_to_urls": False, "nan_inf_to_errors": True}
    workbook = xlsxwriter.Workbook(content, options)
    draw(workbook)
    workbook.close()
    return Package(content.getvalue())


def free_name(package: Package, wanted: str) -> str:
    """A legal sheet name, as near to `wanted` as the package has free."""
    stem = " ".join(re.sub(r"[\\/*?:\[\]]", " ", cell_text(wanted)).split())[:LONGEST_NAME].strip("' ") or "Sheet"
    numbered = (f"{stem[: LONGEST_NAME - 1 - len(str(number))]} {number}" for number in itertools.count(2))
    taken = {"history", *(name.casefold() for name in package.sheet_names())}
    return next(name for name in itertools.chain([stem], numbered) if name.casefold() not in taken)


def splice(target: Package, built: Package) -> None:
    """Adds the built sheets after the last one. A sheet with the same name is replaced where it stands."""
    styles, conditional_styles = merge_styles(target, built)
    strings = Reader(built).strings
    for sheet in built.sheets():
        root = built.xml(sheet.part)
        _adapt(root, strings, styles, conditional_styles)
        if old := target.sheet(sheet.name):
            _replace(target, old, root)
        else:
            _append(target, sheet.name, target.add(sheet.part, root, built.content_type(sheet.part)))
        placed = target.sheet(sheet.name)
        assert placed is not None
        _copy_links(target, placed.part, built, sheet.part)
        _copy_names(target, placed, built, sheet)


def _adapt(root: Element, strings: list[str], styles: list[int], conditional_styles: list[int]) -> None:
    for cell in root.iter(tag("c")):
        cell.set("s", str(styles[int(cell.get("s", 0))]))
        # Inline text leaves the user's table of shared strings as it is.
        if cell.get("t") == "s":
            write_value(cell, strings[int(cell[0].text)])
        elif len(cell) == 2 and not cell[1].text:
            cell.set("t", "str")
    for name, attribute, places in (
        ("row", "s", styles),
        ("col", "style", styles),
        ("cfRule", "dxfId", conditional_styles),
    ):
        for element in root.iter(tag(name)):
            if attribute in element.attrib:
                element.set(attribute, str(places[int(element.get(attribute))]))
    # Two selected tabs would make Excel type into both sheets at once.
    for view in root.iter(tag("sheetView")):
        view.attrib.pop("tabSelected", None)


def _append(target: Package, name: str, part: str) -> None:
    link = target.link(target.workbook, "worksheet", part)
    workbook = target.xml(target.workbook)
    sheets = workbook.find(tag("sheets"))
    number = max((int(sheet.get("sheetId", 0)) for sheet in sheets), default=0) + 1
    attributes = {"name": name, "sheetId": str(number), f"{{{OFFICE}}}id": link}
    etree.SubElement(sheets, tag("sheet"), attributes, nsmap={"r": OFFICE})
    target.put(target.workbook, workbook)


def _replace(target: Package, old: SheetEntry, root: Element) -> None:
    # Macros know a sheet by its code name.
    options = target.xml(old.part).find(tag("sheetPr"))
    if options is not None and options.get("codeName"):
        child(root, "sheetPr", ("sheetPr",)).set("codeName", options.get("codeName"))
    owned = target.reachable(old.part)
    target.put(old.part, root)
    target.unlink_all(old.part)
    for part in owned - target.reachable():
        target.remove(part)
    forget_calculation_order(target, old)


def _copy_links(target: Package, part: str, built: Package, built_part: str) -> None:
    if links_part(built_part) not in built:
        return
    links = built.xml(links_part(built_part))
    for link in built.links(built_part):
        if link.kind == "table":
            raise ValueError("A table cannot be spliced, since its id and name must be unique. Use an autofilter.")
        copy = target.add(link.part, built.read(link.part), built.content_type(link.part))
        _copy_links(target, copy, built, link.part)
        links.find(f"*[@Id='{link.id}']").set("Target", relative(part, copy))
    target.put(links_part(part), links)


def _copy_names(target: Package, placed: SheetEntry, built: Package, sheet: SheetEntry) -> None:
    """A sheet's filter and print titles are names that the workbook keeps for it."""
    wanted = _names_of(built.xml(built.workbook), sheet)
    if not wanted:
        return
    workbook = target.xml(target.workbook)
    names = child(workbook, "definedNames", ("sheets", "functionGroups", "externalReferences", "definedNames"))
    for name in _names_of(workbook, placed):
        if name.get("name") in {other.get("name") for other in wanted}:
            names.remove(name)
    for name in wanted:
        name.set("localSheetId", str(placed.position))
        names.append(name)
    target.put(target.workbook, workbook)


def _names_of(workbook: Element, sheet: SheetEntry) -> list[Element]:
    return [name for name in workbook.iter(tag("definedName")) if name.get("localSheetId") == str(sheet.position)]
