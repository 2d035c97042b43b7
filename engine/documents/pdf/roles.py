"""Decides which paragraphs are headings, captions and footnotes, and which continue each other."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from citewell.engine.documents.pdf.geometry import Rule, same_size
from citewell.engine.documents.pdf.paragraphs import NOTE_MARK, Paragraph, is_labelled
from citewell.engine.documents.pdf.vocabulary import CAPTION, DIVISIONS, UNFINISHED, UNIT
from citewell.engine.text.sentences import ends_sentence

_NUMBERED = re.compile(r"(\d{1,2}(?:\.\d{1,2})*)\.? [A-ZĀ-Ž]|(?:[IVX]+|[A-Z])\. [A-ZĀ-Ž]")
_ENUMERATOR = re.compile(r"^\(?(?:[a-z]|[ivx]{1,4})[.)] (?=\S)")
_LARGE = 1.14


class BodyStyle(NamedTuple):
    size: float
    font: str
    bold: bool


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


def mark_headings(paragraphs: Sequence[Paragraph], body: BodyStyle, outline: dict[str, int]) -> None:
    """`outline` gives the depth of the bookmarks that point to the page. A lower level is a higher heading."""
    for paragraph, following in zip(paragraphs, [*paragraphs[1:], None], strict=False):
        if paragraph.kind != "body" or paragraph.is_card or len(paragraph.lines) > 4:
            continue
        text = paragraph.text
        if len(text) > 180 or not re.search(r"[^\W\d_]{3}", text) or UNIT.fullmatch(text):
            continue
        depth = outline.get(outline_key(text))
        if depth is not None or _looks_like_heading(paragraph, following, body):
            size = paragraph.size if paragraph.size >= _LARGE * body.size else body.size
            paragraph.kind = "heading"
            paragraph.level = -10 * round(size) + _rank(paragraph, body) + (depth or 9) / 1000


def _looks_like_heading(paragraph: Paragraph, following: Paragraph | None, body: BodyStyle) -> bool:
    text, size, first = paragraph.text, paragraph.size, paragraph.lines[0]
    large = size >= _LARGE * body.size
    emphatic = large or (all(line.bold for line in paragraph.lines) and not body.bold)
    words = _ENUMERATOR.sub("", text) if emphatic else text
    is_statement = text.endswith((".", ",", ";")) and len(text.split()) > (8 if emphatic else 0)
    if is_statement or (words[0].islower() and not large) or words[0] in "•>([□" or size < 0.85 * body.size:
        return False
    if emphatic:
        return True
    if len(paragraph.lines) > 1 or paragraph.space_above < 0.3 or len(text) >= 80 or text.endswith(":"):
        return False
    numbered = _NUMBERED.match(text)
    if (
        (text.isupper() and len(text) > 5)
        or first.italic
        or _division(text) is not None
        or (numbered and "." in (numbered[1] or ""))
    ):
        return True
    # A font's weight may be hidden in its name, and a scan has no fonts.
    other_font = first.font != body.font or not first.font or size > 1.06 * body.size
    return (
        other_font
        and following is not None
        and len(following.lines) > 1
        and following.space_above < paragraph.space_above
    )


def _division(text: str) -> int | None:
    return next((rank for rank, pattern in enumerate(DIVISIONS) if pattern.match(text)), None)


def _rank(paragraph: Paragraph, body: BodyStyle) -> float:
    """Among headings of one size: parts and items, then numbered ones by depth, then by how much they stand out."""
    text, first = paragraph.text, paragraph.lines[0]
    if (division := _division(text)) is not None:
        return division / 4 - 2
    bold = first.bold and not body.bold
    rank = (0 if text.isupper() else 2 if first.italic else 1) if bold else 3 if text.isupper() else 4
    if (numbered := _NUMBERED.match(text)) and numbered[1]:
        return min(rank, 1) - 0.5 + 0.1 * numbered[1].count(".")
    return rank + (0.3 if _ENUMERATOR.match(text) else 0)


def find_sequel(paragraph: Paragraph, later: Sequence[object]) -> Paragraph | None:
    """The paragraph in which this one goes on, past any notes, captions, tables and asides."""
    if paragraph.is_card:
        return None
    last = paragraph.lines[-1]
    finished = ends_sentence(last.text) or last.text.endswith(":")
    direct, passed_prose = True, False
    for other in later:
        if not isinstance(other, Paragraph) or other.is_card:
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
            passed_prose |= (
                other.kind == "body" and other.page == paragraph.page and len(other.lines) > len(paragraph.lines)
            )
            continue
        if passed_prose and other.page != paragraph.page:
            break
        if is_labelled(first.text) or (other.kind == "footnote" and NOTE_MARK.match(first.text)):
            break
        full = paragraph.is_full_before(first) and len(last.text) > 20
        if len(paragraph.lines) == 1 and paragraph.space_above > 8 and same_flow:
            break  # A lone line at the top is more likely a header.
        if first.text[0].islower():
            interrupted = not same_flow or other is not later[0] or (len(paragraph.lines) > 1 and full and not finished)
            return other if interrupted and (full or not finished) and len(paragraph.text) > 20 else None
        midway = (
            len(paragraph.lines) > 1 and len(last.text) > 50 and last.text[-1].isalpha() and ";" not in last.text[-8:]
        )
        if (midway or not same_flow) and direct and UNFINISHED.search(last.text) and len(paragraph.text) > 30:
            return other
        reaches_edge = full or (midway and len(last.text) > 0.8 * len(paragraph.lines[-2].text))
        if not same_flow and direct and reaches_edge and not finished and first.bold == last.bold:
            return other if len(paragraph.lines) > 1 or len(last.text) > 50 else None
        break
    return None
