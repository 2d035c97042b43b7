"""An XLSX workbook's cells with their values, formulas and looks, in one pass.

openpyxl gives a formula or its value but not both, and without the value it cannot tell an empty cell from a
formula that was never calculated. Calamine gives no number formats, so it cannot tell 15% from 0.15.
"""

import datetime
import io
from collections.abc import Iterator
from functools import cached_property

from lxml import etree

from citewell.engine.spreadsheets.cells import Area, Book, Cell, Layout, Rows, Runs, Stream, typed, with_marks
from citewell.engine.spreadsheets.package import Element, Package, tag
from citewell.engine.spreadsheets.text import column_number, corners, unescaped
from citewell.resources.messages import tr

__all__ = ["BUILT_IN_FORMATS", "Cell", "Reader", "Rows", "numbered_cells"]

_ROW, _CELL, _VALUE, _FORMULA, _INLINE, _TEXT, _RUN, _MERGE = map(
    tag, ("row", "c", "v", "f", "is", "t", "r", "mergeCell")
)
BUILT_IN_FORMATS = {
    **{1: "0", 2: "0.00", 9: "0%", 10: "0.00%", 15: "d-mmm-yy", 16: "d-mmm", 17: "mmm-yy", 22: "d-m-yy h:mm"},
    **dict.fromkeys((3, 5, 6, 37, 38, 41, 42), "#,##0"),
    **dict.fromkeys((4, 7, 8, 39, 40, 43, 44), "#,##0.00"),
    **dict.fromkeys((14, *range(27, 32), 36, *range(50, 59)), "d-m-yy"),
    **dict.fromkeys((18, 19, 20, 21, 32, 33, 45, 47), "h:mm:ss"),
    46: "[h]:mm:ss",
}
_COLUMN, _LAST_COLUMN = tag("col"), 16_384
_PLAIN = ("", False, False)


class Reader(Book):
    def __init__(self, package: Package) -> None:
        self.package = package
        self.sheets = {sheet.name: sheet for sheet in package.sheets() if sheet.has_cells}
        self._layouts: dict[str, Layout] = {}

    def stream(self, sheet: str) -> Stream:
        number, merges, layout = 0, [], self.layout(sheet)
        try:
            for element in self._elements(self.sheets[sheet].part, _ROW, _MERGE, _COLUMN):
                if element.tag == _MERGE:
                    merges.append(corners(element.get("ref", "")))
                    continue
                if element.tag == _COLUMN:
                    layout.hidden_columns.update(_hidden_columns(element))
                    continue
                number = int(element.get("r") or number + 1)
                if level := int(element.get("outlineLevel") or 0):
                    layout.levels[number] = level
                if cells := {column: found for column, cell in numbered_cells(element) if (found := self._cell(cell))}:
                    yield number, cells
        except (etree.XMLSyntaxError, ValueError, IndexError) as error:
            place = tr("sheet {sheet}, near row {row}: {error}", sheet=sheet, row=number, error=error)
            raise self.package.damaged(place) from error
        layout.merges = list(filter(None, merges))

    def layout(self, sheet: str) -> Layout:
        if sheet not in self._layouts:
            self._layouts[sheet] = Layout(pivots=self._areas(sheet, "pivotTable"), tables=self._areas(sheet, "table"))
        return self._layouts[sheet]

    def sizes(self) -> Iterator[int]:
        return (self.package.read(sheet.part).count(b"c>") for sheet in self.sheets.values())

    @property
    def strings(self) -> list[str]:
        return [text for text, _ in self._shared]

    @cached_property
    def _shared(self) -> list[tuple[str, Runs | None]]:
        part = self.package.linked(self.package.workbook, "sharedStrings")
        return [_runs(item) for item in self._elements(part, tag("si"))] if part else []

    @cached_property
    def _looks(self) -> dict[str, tuple[str, bool, bool]]:
        """Each style's number format, and whether it is bold and struck out."""
        part = self.package.linked(self.package.workbook, "styles")
        if not part:
            return {}
        styles = self.package.xml(part)
        codes = {str(number): code for number, code in BUILT_IN_FORMATS.items()}
        codes |= {entry.get("numFmtId"): entry.get("formatCode", "") for entry in styles.iterfind("{*}numFmts/*")}
        fonts = {str(index): font for index, font in enumerate(styles.iterfind("{*}fonts/*"))}
        looks = {}
        for index, entry in enumerate(styles.iterfind("{*}cellXfs/*")):
            font = fonts.get(entry.get("fontId"))
            looks[str(index)] = codes.get(entry.get("numFmtId"), ""), _is_on(font, "b"), _is_on(font, "strike")
        return looks

    @cached_property
    def _counts_from_1904(self) -> bool:
        options = self.package.xml(self.package.workbook).find(tag("workbookPr"))
        return options is not None and options.get("date1904") in ("1", "true")

    def _areas(self, sheet: str, kind: str) -> list[Area]:
        links = self.package.links(self.sheets[sheet].part)
        parts = [self.package.xml(link.part) for link in links if link.kind == kind and link.part in self.package]
        places = (place for part in parts for place in part.iter(tag("location"), tag("table")))
        return [area for each in places if each.get("headerRowCount") != "0" and (area := corners(each.get("ref", "")))]

    def _elements(self, part: str, *tags: str) -> Iterator[Element]:
        content = io.BytesIO(self.package.read(part))
        for _, element in etree.iterparse(content, tag=tags, resolve_entities=False, huge_tree=True):
            yield element
            element.clear()

    def _cell(self, element: Element) -> Cell | None:
        kind, saved, formula, runs = element.get("t"), None, None, None
        for part in element:
            if (name := part.tag) == _VALUE:
                saved = part.text or ("" if kind == "str" else None)
            elif name == _INLINE:
                saved, runs = _runs(part)
            elif name == _FORMULA:
                formula = part.text or ""
        if saved is None:
            return None if formula is None else Cell(None, formula)
        number_format, bold, is_struck = self._looks.get(element.get("s", "0"), _PLAIN)
        if kind in ("s", "str", "inlineStr", "e"):
            text, runs = (
                self._shared[int(saved)] if kind == "s" else (unescaped(saved) if kind == "str" else saved, runs)
            )
            if not text.strip() and formula is None:
                return None
            cell = Cell(text, formula, "", kind == "e", bold)
        elif kind == "b":
            cell = Cell(saved in ("1", "true"), formula, "", False, bold)
        elif kind == "d":
            cell = Cell(datetime.datetime.fromisoformat(saved) if "-" in saved else saved, formula, number_format)
        elif (number := float(saved)) - number != 0:
            cell = Cell("#NUM!", formula, is_error=True)
        else:
            cell = Cell(typed(number, number_format, self._counts_from_1904), formula, number_format, False, bold)
        return with_marks(cell, is_struck, runs) if is_struck or runs else cell


def numbered_cells(row: Element) -> Iterator[tuple[int, Element]]:
    """A cell with no address follows the one before it."""
    column = 0
    for cell in row.iterchildren(_CELL):
        letters = (cell.get("r") or "").rstrip("0123456789")
        if len(letters) > 3:
            raise ValueError(letters[:20])
        column = column_number(letters) if letters else column + 1
        yield column, cell


def _hidden_columns(columns: Element) -> range:
    if columns.get("hidden") not in ("1", "true") and float(columns.get("width") or 1) > 0:
        return range(0)
    return range(max(int(columns.get("min") or 1), 1), min(int(columns.get("max") or 0), _LAST_COLUMN) + 1)


def _runs(item: Element) -> tuple[str, Runs | None]:
    if len(item) == 1 and (only := item[0]).tag == _TEXT:
        return unescaped(only.text or ""), None
    runs: Runs = []
    for run in (item, *item.iterchildren(_RUN)):
        font = run.find(tag("rPr"))
        runs.append((unescaped(run.findtext(_TEXT) or ""), None if font is None else _is_on(font, "strike")))
    return "".join(text for text, _ in runs), runs


def _is_on(font: Element, name: str) -> bool:
    found = None if font is None else font.find(tag(name))
    return found is not None and found.get("val") not in ("0", "false")
