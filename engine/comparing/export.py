"""A comparison as a Word file with tracked changes, which can be accepted or rejected one by one."""

import itertools
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import docx
from docx.oxml import OxmlElement
from docx.oxml.ns import qn

from citewell.engine.base.errors import InputError
from citewell.engine.base.files import printable, replacing
from citewell.engine.base.outputs import check_outputs
from citewell.engine.comparing.types import Comparison, Paragraph, Piece
from citewell.engine.spreadsheets.text import cell_text
from citewell.resources.messages import tr

_AUTHOR = "Citewell"
_TAGS = {"inserted": "w:ins", "deleted": "w:del"}
_MOST_COMMENTS = 200
"""On changes, which are tracked anyway. Each further comment takes longer to add."""
_MOST_COLUMNS = 63
"""Word's limit."""


def check_destination(path: Path, inputs: Iterable[Path | str]) -> None:
    if path.suffix.lower() != ".docx":
        raise InputError(tr("{path}: a comparison is saved as a Word file. End the name with .docx.", path=path))
    check_outputs([path], [Path(each) for each in inputs if each])


def export_comparison(comparison: Comparison, path: Path | str) -> Path:
    """Writes the new version's text with every change tracked. Comments point out the key changes and the moves."""
    path = Path(path)
    check_destination(path, (comparison.old_path, comparison.new_path))
    writer = _Writer(comparison)
    for is_table, group in itertools.groupby(comparison.redline, lambda paragraph: paragraph.kind == "table"):
        (writer.add_table if is_table else writer.add_paragraphs)(list(group))
    with replacing(path) as temporary:
        writer.word.save(str(temporary))
    return path


class _Writer:
    def __init__(self, comparison: Comparison) -> None:
        self.word = docx.Document()
        self._ids, self._now = itertools.count(1_000_000), datetime.now(UTC)  # The comments' ids count from 0.
        notable = [change for change in comparison.changes if change.is_key or change.meaning][:_MOST_COMMENTS]
        self._comments = {
            change.position: "\n".join(filter(None, [change.summary, change.meaning]))
            for change in (*notable, *comparison.moved)
        }
        old, new = (printable(Path(path).name) for path in (comparison.old_path, comparison.new_path))
        title = cell_text(tr("Changes from {old} to {new}", old=old, new=new))
        self.word.sections[0].header.paragraphs[0].text = title
        about = self.word.core_properties
        about.title, about.author, about.comments = title[:255], _AUTHOR, ""
        about.created = about.modified = self._now
        self._opening = ["\n".join([comparison.headline, *comparison.notices])]

    def add_paragraphs(self, paragraphs: Sequence[Paragraph]) -> None:
        # To add at the end, python-docx searches the whole document each time.
        end = self.word.add_paragraph()
        for paragraph in paragraphs:
            written = end.insert_paragraph_before(style="Heading 2" if paragraph.kind == "heading" else None)
            self._fill(written, paragraph.pieces[:-1], paragraph.pieces[-1].state)
            self._comment(written, paragraph.changes)
        end._p.getparent().remove(end._p)

    def add_table(self, rows: Sequence[Paragraph]) -> None:
        cells = [_cells(row) for row in rows]
        table = self.word.add_table(0, max(map(len, cells)), "Table Grid")
        for row, parts in zip(rows, cells, strict=True):
            written, state = table.add_row(), row.pieces[-1].state
            if all(piece.state == state != "kept" for piece in row.pieces):
                written._tr.get_or_add_trPr().append(self._revision(state))
            for cell, pieces in zip(written.cells, parts, strict=False):
                self._fill(cell.paragraphs[0], pieces, "kept")
            self._comment(written.cells[0].paragraphs[0], row.changes)

    def _fill(self, paragraph: Any, pieces: Sequence[Piece], end_state: str) -> None:
        if end_state != "kept":
            properties = OxmlElement("w:rPr")
            properties.append(self._revision(end_state))
            paragraph._p.get_or_add_pPr().append(properties)
        for piece in pieces:
            run = paragraph.add_run(cell_text(piece.text))._r
            if piece.state != "kept":
                run.addprevious(revision := self._revision(piece.state))
                revision.append(run)
            for text in run.findall(qn("w:t")) if piece.state == "deleted" else ():
                text.tag = qn("w:delText")

    def _comment(self, paragraph: Any, changes: Sequence[int]) -> None:
        texts, self._opening = [*self._opening, *filter(None, map(self._comments.get, changes))], []
        for text in texts:
            self.word.add_comment(paragraph.add_run(), cell_text(text), _AUTHOR)

    def _revision(self, state: str) -> Any:
        about = {"w:id": str(next(self._ids)), "w:author": _AUTHOR, "w:date": f"{self._now:%Y-%m-%dT%H:%M:%SZ}"}
        return OxmlElement(_TAGS[state], {qn(name): value for name, value in about.items()})


def _cells(row: Paragraph) -> list[list[Piece]]:
    """A row that is still there has the new version's columns."""
    cells: list[list[Piece]] = [[]]
    for piece in row.pieces[:-1]:
        is_inside_a_cell = piece.state == "deleted" != row.pieces[-1].state
        first, *others = piece.text.split("|", 0 if is_inside_a_cell else _MOST_COLUMNS - len(cells))
        cells[-1].append(Piece(first.removesuffix(" ") if others else first, piece.state))
        for count, text in enumerate(others, 1):
            text = text.removeprefix(" ")
            cells.append([Piece(text.removesuffix(" ") if count < len(others) else text, piece.state)])
    return cells
