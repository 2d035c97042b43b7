"""The new version's text with the insertions marked and the deletions put back in."""

import re
from collections.abc import Iterator, Mapping, Sequence

from citewell.engine.comparing.edits import Edit
from citewell.engine.comparing.types import Paragraph, Piece
from citewell.engine.comparing.version import Version


def excerpt(old: Version, new: Version, edits: Sequence[Edit]) -> Iterator[Piece]:
    """The sentences of one change."""
    units = [new.units[index] for edit in edits for index in edit.new.units]
    start = min([edits[0].new.start, *(unit.start for unit in units)])
    end = max([edits[-1].new.end, *(unit.end for unit in units)])
    return (piece for piece, _, _ in _pieces(old, new, edits, start, end))


def paragraphs(
    old: Version, new: Version, edits: Sequence[Edit], beginnings: Mapping[Edit, int], arrivals: Mapping[int, int]
) -> Iterator[Paragraph]:
    """The whole document. The mappings give a change's position by its first edit, and a move's by its clause."""
    pieces: list[Piece] = []
    changes: list[int] = []
    for piece, offset, edit in _pieces(old, new, edits, 0, len(new.text)):
        if edit in beginnings and edit and beginnings[edit] not in changes:
            changes.append(beginnings[edit])
        for part in re.finditer(r"\n|.+", piece.text):
            pieces.append(Piece(part[0], piece.state))
            if part[0] == "\n":
                unit = (old if piece.state == "deleted" else new).unit_at(offset + part.start())
                if piece.state != "deleted" and unit.clause in arrivals:
                    changes.append(arrivals[unit.clause])
                yield Paragraph(unit.kind, tuple(pieces), tuple(changes))
                pieces, changes = [], []


def _pieces(
    old: Version, new: Version, edits: Sequence[Edit], start: int, end: int
) -> Iterator[tuple[Piece, int, Edit | None]]:
    """Each with its offset in its own version, and its edit."""
    for edit in edits:
        if start < edit.new.start:
            yield Piece(new.text[start : edit.new.start]), start, None
        start = max(start, edit.new.start)  # Two edits may share the space between them.
        if deleted := old.text[edit.old.start : edit.old.end]:
            yield Piece(deleted.replace("\n", " ") if edit.new.units else deleted, "deleted"), edit.old.start, edit
        if start < edit.new.end:
            yield Piece(new.text[start : edit.new.end], "inserted"), start, edit
            start = edit.new.end
    if start < end:
        yield Piece(new.text[start:end]), start, None
