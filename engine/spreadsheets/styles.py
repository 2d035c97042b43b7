"""Appends one workbook's styles to another's, so that no existing cell changes its look."""

import copy
from collections.abc import Hashable

from lxml import etree

from citewell.engine.spreadsheets.package import Element, Package, child, tag

_ORDER = ("numFmts", "fonts", "fills", "borders", "cellStyleXfs", "cellXfs", "cellStyles", "dxfs")
_FIRST_CUSTOM_FORMAT = 164


def merge_styles(target: Package, donor: Package) -> tuple[list[int], list[int]]:
    """Gives the target's index for each of the donor's cell styles and conditional styles."""
    donor_part = donor.linked(donor.workbook, "styles")
    assert donor_part, "XlsxWriter always writes styles"
    part = target.linked(target.workbook, "styles")
    if part is None:
        part = target.add(donor_part, donor.read(donor_part), donor.content_type(donor_part))
        target.link(target.workbook, "styles", part)
    ours, theirs = donor.xml(donor_part), target.xml(part)

    formats = {entry.get("numFmtId"): _format_id(theirs, entry.get("formatCode")) for entry in ours.iter(tag("numFmt"))}
    for entry in ours.iter(tag("xf"), tag("numFmt")):
        entry.set("numFmtId", formats.get(entry.get("numFmtId"), entry.get("numFmtId")))
    for name, attribute in (("fonts", "fontId"), ("fills", "fillId"), ("borders", "borderId")):
        places = _append(theirs, ours, name)
        for style in ours.find(tag("cellXfs")):
            style.set(attribute, str(places[int(style.get(attribute))]))
            style.set("xfId", "0")
    result = _append(theirs, ours, "cellXfs"), _append(theirs, ours, "dxfs")
    target.put(part, theirs)
    return result


def _append(theirs: Element, ours: Element, name: str) -> list[int]:
    """Entries that are there already are used again, so the styles do not grow with every run."""
    entries = ours.findall(f"{tag(name)}/*")
    if not entries:
        return []
    table = child(theirs, name, _ORDER)
    known = {_signature(entry): index for index, entry in enumerate(table.findall("*"))}
    count, places = len(table.findall("*")), []
    for entry in entries:
        if (signature := _signature(entry)) not in known:
            known[signature], count = count, count + 1
            table.append(copy.deepcopy(entry))
        places.append(known[signature])
    table.set("count", str(count))
    return places


def _format_id(styles: Element, code: str) -> str:
    table = child(styles, "numFmts", _ORDER)
    for entry in table:
        if entry.get("formatCode") == code:
            return str(entry.get("numFmtId"))
    taken = [int(entry.get("numFmtId", 0)) for entry in styles.iter(tag("numFmt"))]
    number = str(max([_FIRST_CUSTOM_FORMAT - 1, *taken]) + 1)
    etree.SubElement(table, tag("numFmt"), numFmtId=number, formatCode=code)
    table.set("count", str(len(table)))
    return number


def _signature(element: Element) -> Hashable:
    return element.tag, tuple(sorted(element.attrib.items())), tuple(map(_signature, element.findall("*")))
