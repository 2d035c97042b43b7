"""OpenDocument spreadsheets. Calamine reads the values; it leaves out how they look, which is found here."""

import datetime
import io
import re
import zipfile
from collections.abc import Iterator

from lxml import etree
from python_calamine import CalamineWorkbook

from citewell.engine.spreadsheets.cells import Book, Cell, Layout, Runs, Stream, with_marks
from citewell.engine.spreadsheets.package import Element, SheetEntry
from citewell.engine.spreadsheets.text import corners

_SPACES = ("s", "tab", "line-break")


def attribute(element: Element, name: str, default: str = "") -> str:
    """Whatever its namespace."""
    if element is None:
        return default
    return next((value for key, value in element.items() if key.rpartition("}")[2] == name), default)


class Styles:
    def __init__(self, *roots: Element) -> None:
        self._styles = {attribute(style, "name"): style for root in roots for style in root.iter("{*}style")}
        self._chains: dict[str, list[Element]] = {}

    def chain(self, name: str) -> list[Element]:
        """The style, and those that it is based on."""
        if name not in self._chains:
            chain = self._chains[name] = []
            style = self._styles.get(name)
            while style is not None and style not in chain:
                chain.append(style)
                style = self._styles.get(attribute(style, "parent-style-name"))
        return self._chains[name]

    def value(self, name: str, key: str, of: str = "text") -> str:
        values = (attribute(style.find(f"{{*}}{of}-properties"), key) for style in self.chain(name))
        return next(filter(None, values), "")

    def is_struck(self, name: str) -> bool | None:
        line = self.value(name, "text-line-through-style") or self.value(name, "text-line-through-type")
        return line != "none" if line else None


class OpenDocumentBook(Book):
    def __init__(self, content: bytes) -> None:
        self._content = content
        parser = etree.XMLParser(resolve_entities=False, huge_tree=True, remove_comments=True, remove_pis=True)
        with zipfile.ZipFile(io.BytesIO(content)) as package:
            parts = {"styles.xml", "content.xml"}.intersection(package.namelist())
            roots = [etree.fromstring(package.read(part), parser) for part in sorted(parts)]
        self._styles = Styles(*roots)
        self._tables = {attribute(table, "name"): table for table in roots[0].iterfind(".//{*}spreadsheet/{*}table")}
        self.sheets = {
            name: SheetEntry(name, "", position, "", self._is_hidden(table), True)
            for position, (name, table) in enumerate(self._tables.items())
        }

    def sizes(self) -> Iterator[int]:
        """Calamine fills the whole rectangle, and one stored cell may repeat a million times."""
        for sheet in self.sheets:
            ends = [(rows.stop, columns.stop) for rows, columns, _, _ in self.placed(sheet)]
            yield max((row for row, _ in ends), default=0) * max((column for _, column in ends), default=0)

    def stream(self, sheet: str) -> Stream:
        values = CalamineWorkbook.from_filelike(io.BytesIO(self._content)).get_sheet_by_name(sheet).to_python(False)
        found: dict[int, dict[int, Cell]] = {}
        for rows, columns, element, style in self.placed(sheet):
            for row in rows:
                for column in columns:
                    line = values[row - 1] if row <= len(values) else []
                    if cell := self._cell(line[column - 1] if column <= len(line) else "", element, style):
                        found.setdefault(row, {})[column] = cell
        yield from sorted(found.items())

    def layout(self, sheet: str) -> Layout:
        table, layout = self._tables[sheet], Layout()
        for rows, columns, cell, _ in self.placed(sheet):
            if (down := _count(cell, "rows-spanned")) * (across := _count(cell, "columns-spanned")) > 1:
                layout.merges.append((rows[0], columns[0], rows[0] + down - 1, columns[0] + across - 1))
            if level := sum(1 for _ in cell.iterancestors("{*}table-row-group")):
                layout.levels.update(dict.fromkeys(rows, level))
        for number, column in enumerate(_columns(table), 1):
            if attribute(column, "visibility") == "collapse":
                layout.hidden_columns.add(number)
        for pivot in table.getparent().iterfind("{*}data-pilot-tables/*"):
            places = [place.rpartition(".") for place in attribute(pivot, "target-range-address").split(":")]
            if places[0][0].strip("$'") == sheet and (area := corners(":".join(cell for *_, cell in places))):
                layout.pivots.append(area)
        return layout

    def placed(self, sheet: str) -> Iterator[tuple[range, range, Element, str]]:
        """Each stored cell that holds something, with the rows and columns that it fills, and its style."""
        table, top = self._tables[sheet], 1
        defaults = [attribute(column, "default-cell-style-name") for column in _columns(table)]
        for row in table.iter("{*}table-row"):
            rows, left = range(top, top + _count(row, "rows-repeated")), 1
            for cell in row:
                columns = range(left, left + _count(cell, "columns-repeated"))
                if len(cell) or attribute(cell, "value-type") or attribute(cell, "formula"):
                    yield rows, columns, cell, attribute(cell, "style-name") or "".join(defaults[left - 1 : left])
                left = columns.stop
            top = rows.stop

    def _is_hidden(self, table: Element) -> bool:
        return self._styles.value(attribute(table, "style-name"), "display", "table") == "false"

    def _cell(self, value: object, element: Element, style: str) -> Cell | None:
        runs = [run for line in element.iterfind("{*}p") for run in (*self._runs(line, None), ("\n", None))]
        shown, formula = "".join(text for text, _ in runs).strip(), attribute(element, "formula") or None
        if isinstance(value, str):  # Calamine joins a comment to its cell's text.
            value = shown or value.strip() or None
        elif isinstance(value, float) and value.is_integer() and abs(value) < 1e15:
            value = int(value)
        elif type(value) is datetime.date:
            value = datetime.datetime.combine(value, datetime.time())
        elif isinstance(value, datetime.time):
            value = datetime.timedelta(hours=value.hour, minutes=value.minute, seconds=value.second)
        if value is None and formula is None:
            return None
        number_format = _format(attribute(element, "value-type"), attribute(element, "currency"), shown)
        cell = Cell(value, formula, number_format, bold=self._styles.value(style, "font-weight") == "bold")
        return with_marks(cell, bool(self._styles.is_struck(style)), runs if isinstance(value, str) else None)

    def _runs(self, element: Element, is_struck: bool | None) -> Runs:
        own = self._styles.is_struck(attribute(element, "style-name"))
        is_struck = is_struck if own is None else own
        runs = [(" " if etree.QName(element).localname in _SPACES else element.text or "", is_struck)]
        for part in element:
            runs += [*self._runs(part, is_struck), (part.tail or "", is_struck)]
        return runs


def _columns(table: Element) -> list[Element]:
    """What describes each column."""
    described = table.iter("{*}table-column")
    return [column for column in described for _ in range(min(_count(column, "columns-repeated"), 1000))]


def _count(element: Element, what: str) -> int:
    return max(int(attribute(element, f"number-{what}", "1")), 1)


def _format(kind: str, currency: str, shown: str) -> str:
    """Excel's format for what the cell shows, where that adds to its value."""
    decimals = re.search(r"[.,](\d{1,2})\D*$", shown)
    digits = "0." + "0" * len(decimals[1]) if decimals else "0"
    if kind == "percentage":
        return f"{digits}%" if decimals or not re.search("[.,]", shown) else "General%"
    if kind in ("currency", "float") and (unit := currency or "".join(re.findall("[$€£¥%]", shown))):
        return f'{digits} "{unit}"'
    return "0" * len(shown) if kind == "float" and re.fullmatch(r"0\d+", shown) else ""
