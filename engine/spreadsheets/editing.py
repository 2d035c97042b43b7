"""Changes single cells of a sheet in place, leaving the rest of it as it is."""

import bisect
from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Any

from lxml import etree

from citewell.engine.spreadsheets.package import Element, Package, SheetEntry, child, tag
from citewell.engine.spreadsheets.reading import numbered_cells
from citewell.engine.spreadsheets.text import address, cell_text, corners, escaped

Values = Mapping[tuple[int, int], Any]
"""By row and column, both counted from 1."""

_BEFORE_CALCULATION = ("sheets", "functionGroups", "externalReferences", "definedNames", "calcPr")


def set_cells(package: Package, sheet: str, values: Values, styled_like: int | None = None) -> None:
    """Writes values over cells, keeping their styles. A new cell takes the style of its column in row `styled_like`.

    The cells around them keep working: see `_detach`.
    """
    entry, root = _opened(package, sheet)
    if _detach(root, values):
        forget_calculation_order(package, entry)
    data = root.find(tag("sheetData"))
    rows = dict(_numbered_rows(data))
    model = dict(numbered_cells(rows[styled_like])) if styled_like in rows else {}
    by_row: defaultdict[int, dict[int, Any]] = defaultdict(dict)
    for (row, column), value in values.items():
        by_row[row][column] = value
    numbers = list(rows)
    for row, changes in sorted(by_row.items()):
        if row not in rows:
            rows[row] = _insert(data, "row", numbers, row, str(row))
        cells = dict(numbered_cells(rows[row]))
        for column, cell in cells.items():
            cell.set("r", address(row, column))
        columns = list(cells)
        rows[row].attrib.pop("spans", None)
        for column, value in changes.items():
            if column not in cells:
                cells[column] = _insert(rows[row], "c", columns, column, address(row, column))
                if column in model and model[column].get("s"):
                    cells[column].set("s", model[column].get("s"))
            if cells[column].find(tag("f")) is not None:
                forget_calculation_order(package, entry)
            write_value(cells[column], value)
    if values:
        for dimension in root.iterchildren(tag("dimension")):
            _stretch(dimension, max(by_row), max(column for _, column in values))
    package.put(entry.part, root)


def set_saved_values(package: Package, sheet: str, values: Values) -> None:
    """Updates what formulas last gave. A cell that holds no formula is left alone."""
    entry, root = _opened(package, sheet)
    for row, element in _numbered_rows(root.find(tag("sheetData"))):
        for column, cell in numbered_cells(element):
            if (row, column) in values and (formula := cell.find(tag("f"))) is not None:
                write_value(cell, values[row, column], formula)
    package.put(entry.part, root)


def extend_lists(package: Package, sheet: str, header: int, bottom: int, column: int = 1) -> None:
    """Makes the table or filter headed by that cell reach down to row `bottom`, unless something is in the way.

    Excel asks to repair a table that covers another table, merged cells or an array formula.
    """
    entry, cells = _opened(package, sheet)
    tables = [link.part for link in package.links(entry.part) if link.kind == "table"]
    arrays = [formula for formula in _array_formulas(cells) if ":" in formula.get("ref")]
    obstacles = [*map(package.xml, tables), *cells.iter(tag("mergeCell")), *arrays]
    taken = [found for each in obstacles if (found := corners(each.get("ref", "")))]
    for part in [entry.part, *tables]:
        root = package.xml(part)
        for area in root.iter(tag("table"), tag("autoFilter")) if root.get("totalsRowCount", "0") == "0" else ():
            top, left, end, right = corners(area.get("ref", "")) or (0, 0, 0, 0)
            is_blocked = any(end < row <= bottom and first <= right and left <= last for row, first, _, last in taken)
            if top == header and left <= column <= right and not is_blocked:
                _stretch(area, bottom, 0)
                package.put(part, root)


def write_value(cell: Element, value: Any, formula: Element | None = None) -> None:
    cell[:] = [] if formula is None else [formula]
    for attribute in ("t", "vm", "cm") if formula is None else ("t", "vm"):
        cell.attrib.pop(attribute, None)
    if isinstance(value, bool | int | float):
        if isinstance(value, bool):
            cell.set("t", "b")
        etree.SubElement(cell, tag("v")).text = str(int(value) if isinstance(value, bool) else value)
    elif formula is not None:
        cell.set("t", "str")
        etree.SubElement(cell, tag("v")).text = escaped(cell_text(value or ""))
    elif value is not None:
        cell.set("t", "inlineStr")
        text = etree.SubElement(etree.SubElement(cell, tag("is")), tag("t"))
        text.text = escaped(cell_text(str(value)))
        if text.text != text.text.strip() or "\n" in text.text:
            text.set("{http://www.w3.org/XML/1998/namespace}space", "preserve")


def recalculate_on_opening(package: Package) -> None:
    """For the user's own formulas, which may depend on a cell that was changed."""
    workbook = package.xml(package.workbook)
    child(workbook, "calcPr", _BEFORE_CALCULATION).set("fullCalcOnLoad", "1")
    package.put(package.workbook, workbook)


def forget_calculation_order(package: Package, sheet: SheetEntry) -> None:
    """Excel asks to repair a file whose chain names a cell with no formula, and rebuilds a chain that is absent."""
    chain = package.linked(package.workbook, "calcChain")
    if chain and any(cell.get("i") == sheet.id for cell in package.xml(chain)):
        package.unlink(package.workbook, chain)
        package.remove(chain)


def _opened(package: Package, sheet: str) -> tuple[SheetEntry, Element]:
    entry = package.sheet(sheet)
    if entry is None:
        raise KeyError(sheet)
    return entry, package.xml(entry.part)


def _detach(root: Element, values: Values) -> bool:
    """Frees the cells to be written from what they share with others. Tells whether a formula had to go.

    Merged cells are parted where they would hide a value. An array formula leaves its last results. The cells of a
    filled-down formula each get their own, if the first, which alone holds its text, is written over.
    """

    def written_in(element: Element) -> set[tuple[int, int]]:
        top, left, bottom, right = corners(element.get("ref", "")) or (0, 0, 0, 0)
        return {(row, column) for row, column in values if top <= row <= bottom and left <= column <= right}

    for merged in list(root.iter(tag("mergeCell"))):
        if written_in(merged) - {(corners(merged.get("ref", "")) or ())[:2]}:
            (listing := merged.getparent()).remove(merged)
            listing.set("count", str(len(listing)))
            if not len(listing):
                root.remove(listing)
    arrays = [formula for formula in _array_formulas(root) if written_in(formula)]
    for formula in arrays:
        formula.getparent().attrib.pop("cm", None)
        formula.getparent().remove(formula)
    for first, *others in _shared_formulas(root):
        if first[0] in values:
            from openpyxl.formula.translate import Translator

            translator = Translator(f"={first[1].text}", address(*first[0]))
            for place, formula in others:
                for attribute in ("t", "si", "ref"):
                    formula.attrib.pop(attribute, None)
                formula.text = translator.translate_formula(address(*place))[1:]
    return bool(arrays)


def _array_formulas(root: Element) -> list[Element]:
    return [each for each in root.iter(tag("f")) if each.get("t") in ("array", "dataTable") and each.get("ref")]


def _shared_formulas(root: Element) -> Iterator[list[tuple[tuple[int, int], Element]]]:
    """Each group's formulas with their rows and columns, led by the one that holds the text."""
    groups = defaultdict(list)
    for row, element in _numbered_rows(root.find(tag("sheetData"))):
        for column, cell in numbered_cells(element):
            if (formula := cell.find(tag("f"))) is not None and formula.get("t") == "shared":
                groups[formula.get("si")].append(((row, column), formula))
    for group in groups.values():
        if any(formula.text for _, formula in group):
            yield sorted(group, key=lambda each: not each[1].text)


def _numbered_rows(data: Element) -> Iterator[tuple[int, Element]]:
    number = 0
    for row in data.iterchildren(tag("row")):
        number = int(row.get("r") or number + 1)
        row.set("r", str(number))
        yield number, row


def _insert(parent: Element, name: str, numbers: list[int], number: int, reference: str) -> Element:
    element = etree.SubElement(parent, tag(name), r=reference)
    position = bisect.bisect(numbers, number)
    if position < len(numbers):
        parent.insert(position, element)
    numbers.insert(position, number)
    return element


def _stretch(element: Element, bottom: int, right: int) -> None:
    top, left, old_bottom, old_right = corners(element.get("ref", "")) or (1, 1, 1, 1)
    element.set("ref", f"{address(top, left)}:{address(max(bottom, old_bottom), max(right, old_right))}")
