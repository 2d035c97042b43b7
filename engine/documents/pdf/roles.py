"""Decides which paragraphs are headings, captions and footnotes, and which continue each other."""

import re
from collections.abc import Sequence

from citewell.engine.documents.pdf.geometry import Rule, same_size
from citewell.engine.documents.pdf.heads import UNIT
from citewell.engine.documents.pdf.paragraphs import CAPTION, NOTE_MARK, Paragraph
from citewell.engine.documents.sentences import LIST_ITEM, ends_sentence

_NUMBERED = re.compile(r"(\d{1,2}(?:\.\d{1,2})*)\.? [A-ZĀ-Ž]|(?:[IVX]+|[A-Z])\. [A-ZĀ-Ž]")
_DIVISIONS = (
    re.compile(
        r"(?:part|chapter|appendix|annex|exhibit) [\dIVXA-Z][\d.IVX]*\b|\w+\.? (?:nodaļa|daļa|pielikums)", re.IGNORECASE
    ),
    re.compile(r"(?:item|article|section) [\dIVX]+", re.IGNORECASE),
    re.compile(r"note \d+|\d+\. pants", re.IGNORECASE),
)


def outline_key(title: str) -> str:
    return re.sub(r"[\W\d_]+", "", re.sub(r"^(?:[IVX]+|[A-Z])\. ", "", title)).lower()


def mark_notes(paragraphs: Sequence[Paragraph], body_size: float, rules: list[Rule], height: float) -> None:
    """`paragraphs` are those of one flow. Footnotes are its small print, under a mark or a short rule."""
    in_notes = False
    for index, paragraph in enumerate(paragraphs):
        first = paragraph.lines[0]
        small = paragraph.size < 0.93 * body_size
        if CAPTION.match(first.text) and len(paragraph.lines) <= 12 and paragraph.space_above > 0.2:
            paragraph.kind, in_notes = "caption", False
            continue
        if small and not in_notes:
            last = all(later.size < 0.93 * body_size for later in paragraphs[index:])
            ruled = last and first.y > height / 3 and _is_under_short_rule(paragraph, rules)
            marked = NOTE_MARK.match(first.text) and not first.bold
            in_notes = bool(ruled or (marked and (not first.text[0].isdigit() or (last and first.y > height / 2))))
        in_notes = in_notes and small
        if in_notes:
            paragraph.kind = "footnote"


def _is_under_short_rule(paragraph: Paragraph, rules: list[Rule]) -> bool:
    first = paragraph.lines[0]
    return any(
        rule.drawn
        and 0.7 < (first.y - rule.y) / first.size < 2.8
        and abs(rule.x0 - first.x0) < 2 * first.size
        and rule.x1 - rule.x0 < 200
        for rule in rules
    )


def mark_heading(paragraph: Paragraph, body_size: float, bold_body: bool, outline: dict[str, int]) -> None:
    """`outline` gives the depth of the bookmarks that point to the page. A lower level is a higher heading."""
    if paragraph.kind != "body" or len(paragraph.lines) > 4:
        return
    text, size, first = paragraph.text, paragraph.size, paragraph.lines[0]
    if len(text) > 180 or not re.search(r"[^\W\d_]{3}", text) or UNIT.fullmatch(text):
        return
    depth = outline.get(outline_key(text))
    numbered = _NUMBERED.match(text)
    division = next((rank for rank, pattern in enumerate(_DIVISIONS) if pattern.match(text)), None)
    bold = all(line.bold for line in paragraph.lines) and not bold_body
    large = size >= 1.14 * body_size
    if depth is None:
        statement = text.endswith((".", ",", ";")) and len(text.split()) > (8 if large or bold else 0)
        if statement or (text[0].islower() and not large) or text[0] in "•>(" or size < 0.85 * body_size:
            return
        alone = len(paragraph.lines) == 1 and paragraph.space_above > 0.3 and len(text) < 80 and not text.endswith(":")
        marked = (text.isupper() and len(text) > 5) or first.italic or division is not None or size > 1.06 * body_size
        if not (large or bold or (alone and (marked or (numbered and "." in (numbered[1] or ""))))):
            return
    rank = (
        0 if bold and text.isupper() else 1 if bold and not first.italic else 2 if bold else 3 if text.isupper() else 4
    )
    if numbered and numbered[1]:
        rank = min(rank, 1) - 0.5 + 0.1 * numbered[1].count(".")
    if division is not None:
        rank = division / 4 - 2
    paragraph.kind = "heading"
    paragraph.level = -10 * round(size if large else body_size) + rank + (depth or 9) / 1000


def find_sequel(paragraph: Paragraph, later: Sequence[object]) -> Paragraph | None:
    """The paragraph in which this one goes on, past any notes, captions, tables and asides."""
    last = paragraph.lines[-1]
    finished = ends_sentence(last.text) or last.text.endswith(":")
    direct = True
    for other in later:
        if not isinstance(other, Paragraph):
            direct = False
            continue
        if other.page > paragraph.page + 1:
            break
        first, same_flow = other.lines[0], other.flow == paragraph.flow
        if other.kind == "heading" and paragraph.kind == "body":
            if same_flow:
                break
            direct = False
        if other.kind != paragraph.kind or not same_size(other.size, paragraph.size):
            continue
        if LIST_ITEM.match(first.text) or (other.kind == "footnote" and NOTE_MARK.match(first.text)):
            break
        full = paragraph.is_full_before(first) and len(last.text) > 20
        if first.text[0].islower():
            interrupted = not same_flow or other is not later[0]
            return other if interrupted and (full or not finished) and len(paragraph.text) > 20 else None
        if not same_flow and direct and full and not finished and first.bold == last.bold:
            return other if len(paragraph.lines) > 1 or len(last.text) > 50 else None
        break
    return None
