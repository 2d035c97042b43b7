"""What was added on top of a page: comments, strike-outs, attachments and the fields of a form."""

from dataclasses import dataclass, field

import pymupdf

from citewell.engine.documents.omissions import Omission
from citewell.engine.documents.pdf.forms import Field
from citewell.engine.documents.pdf.geometry import Comment
from citewell.engine.documents.pdf.ticks import TICKED, UNTICKED

_Word = tuple[float, float, float, float, str, int, int, int]
"""Its box, its text, and the numbers of its block, its line and itself."""
_UNREAD: dict[str, Omission] = {
    "3D": "object",
    "Sound": "media",
    "Movie": "media",
    "Screen": "media",
    "RichMedia": "media",
}
_ON_TEXT = ("Highlight", "Underline", "Squiggly", "StrikeOut")
_BOXES = (pymupdf.PDF_WIDGET_TYPE_CHECKBOX, pymupdf.PDF_WIDGET_TYPE_RADIOBUTTON)
_WITHOUT_VALUE = (pymupdf.PDF_WIDGET_TYPE_BUTTON, pymupdf.PDF_WIDGET_TYPE_SIGNATURE)
_UNSEEN = pymupdf.PDF_ANNOT_IS_HIDDEN | pymupdf.PDF_ANNOT_IS_NO_VIEW
_REACH = 150
"""How far from a note the line that it is about may be, in points."""


@dataclass
class Overlay:
    comments: list[Comment] = field(default_factory=list)
    struck: list[pymupdf.Rect] = field(default_factory=list)
    fields: list[Field] = field(default_factory=list)
    unread: list[Omission] = field(default_factory=list)
    attachments: list[tuple[str, bytes | None]] = field(default_factory=list)


def lift_overlay(page: pymupdf.Page) -> Overlay:
    """Also hides, in the open file, the fields and text boxes that would pass for the page's own text."""
    overlay = Overlay(fields=[found for widget in page.widgets() if (found := _lift_field(page, widget))])
    notes = []
    for annotation in page.annots():
        kind, text = annotation.type[1], annotation.info["content"].strip()
        if annotation.flags & _UNSEEN:
            continue
        if kind in _UNREAD:
            overlay.unread.append(_UNREAD[kind])
        if kind == "Stamp" and not annotation.get_text().strip():
            overlay.unread.append("picture")
        if kind == "FileAttachment":
            overlay.attachments.append(_attachment(annotation))
        if kind == "StrikeOut":
            overlay.struck += _areas(annotation)
        if kind == "FreeText" and text:
            _hide(page, annotation.xref)
        if "typewriter" in page.parent.xref_get_key(annotation.xref, "IT")[1].lower():
            overlay.fields += [Field(annotation.rect, " ".join(text.split()))] if text else []
        elif text and kind not in (*_UNREAD, "FileAttachment"):
            notes.append(annotation)
    words = page.get_text("words") if notes else []
    about = {note.xref: _about(note, words) for note in notes}
    for note in notes:
        subject, text = about.get(note.irt_xref, about[note.xref]), note.info["content"]
        if text.split() != subject.split():  # Some viewers copy the marked words into the note.
            overlay.comments.append(Comment(text, subject, note.info["title"]))
    return overlay


def _attachment(annotation: pymupdf.Annot) -> tuple[str, bytes | None]:
    try:
        return annotation.file_info["filename"], annotation.get_file()
    except (pymupdf.mupdf.FzErrorBase, RuntimeError, ValueError, TypeError):  # It only points to a file.
        return annotation.info["content"] or "attachment", None


def _hide(page: pymupdf.Page, xref: int) -> None:
    page.parent.xref_set_key(xref, "F", str(pymupdf.PDF_ANNOT_IS_HIDDEN))


def _lift_field(page: pymupdf.Page, widget: pymupdf.Widget) -> Field | None:
    flags, shown = (page.parent.xref_get_key(widget.xref, key)[1] for key in ("F", "AS"))
    if widget.field_type in _WITHOUT_VALUE or (flags.isdigit() and int(flags) & _UNSEEN):
        return None
    _hide(page, widget.xref)
    name, value = widget.field_label or (widget.field_name or "").rpartition(".")[2], widget.field_value or ""
    if widget.field_type in _BOXES:
        # The buttons of a group share one value, so each one's own state decides.
        state = value if shown == "null" else shown.lstrip("/")
        return Field(widget.rect, UNTICKED if state in ("", "Off") else TICKED, name)
    choices = dict(choice for choice in widget.choice_values or () if not isinstance(choice, str))
    values = [choices.get(each, each) for each in ([value] if isinstance(value, str) else value)]
    return Field(widget.rect, " ".join(", ".join(values).split()), name)


def _areas(annotation: pymupdf.Annot) -> list[pymupdf.Rect]:
    corners = annotation.vertices or ()
    return [pymupdf.Quad(corners[at : at + 4]).rect for at in range(0, len(corners) - 3, 4)] or [annotation.rect]


def _about(note: pymupdf.Annot, words: list[_Word]) -> str:
    """The words that it marks or encloses, or else the nearest line."""
    areas = _areas(note) if note.type[1] in _ON_TEXT else [note.rect] if note.type[1] in ("Square", "Circle") else []
    middles = {word: pymupdf.Point(word[0] + word[2], word[1] + word[3]) / 2 for word in words}
    if inside := [word[4] for word in words if any(middles[word] in area for area in areas)]:
        return " ".join(inside)
    box = note.rect

    def distance(word: _Word) -> float:
        across = max(word[0] - box.x1, box.x0 - word[2], 0)
        return float(across / 4 + abs(middles[word].y - box.y0 - min(box.height / 2, 8)))

    nearest = min(words, key=distance, default=None)
    if nearest is None or distance(nearest) > _REACH:
        return ""
    return " ".join(word[4] for word in words if word[5:7] == nearest[5:7])
