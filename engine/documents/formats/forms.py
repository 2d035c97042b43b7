"""Ties a form's values to their labels, and tells ticked boxes from empty ones."""

import re

from citewell.engine.documents.formats.items import Box, Grid, Item, Margin, Text
from citewell.engine.documents.ticks import spelled_ticks
from citewell.engine.text.sentences import ends_sentence

NOT_FILLED = "[not filled in]"
_FIELD = re.compile("\ufdd1([^\ufdd2]*)\ufdd2")
_LABELLED = re.compile("(?<=[^\\W_])([ \xa0_]*\t?[ \t_]*)(?=\ufdd1)")


def field(name: str = "") -> str:
    """Goes before a field's value. Its own name stands in where the page has no label."""
    return f"\ufdd1{name}\ufdd2"


def box(is_ticked: bool) -> str:
    return "☒" if is_ticked else "☐"


def with_labels(items: list[Item], in_cell: bool = False) -> list[Item]:
    kept: list[Item] = []
    for item in items:
        if isinstance(item, Text):
            found, above = _FIELD.match(item.text.lstrip(" \t")), kept[-1] if kept else None
            if found and isinstance(above, Text) and above.text.rstrip().endswith(":"):
                kept.pop()
                item = Text(f"{above.text} {item.text}", notes=above.notes + item.notes)
            elif found and found[1] and item.kind == "body" and not in_cell and not ends_sentence(item.text.strip()):
                item.text = f"{found[1]}: {item.text}"
            item.text = spelled_ticks(_with_colons(item.text))
            item.text = "" if item.text.strip(" \t\u2002") == NOT_FILLED else item.text
        elif isinstance(item, Grid):
            # Under a row of headers, the fields have their labels already.
            if any(_opens_with_field(cell) for row in [row for row in item.rows if row[1:]][:1] for cell in row):
                item.rows = [_paired(row) for row in item.rows]
            for cell in (cell for row in item.rows for cell in row):
                cell.items = with_labels(cell.items, True)
        elif isinstance(item, Margin):
            item.items = with_labels(item.items, True)
        kept.append(item)
    return kept


def _paired(row: list[Box]) -> list[Box]:
    paired: list[Box] = []
    for cell in row:
        label = paired[-1] if paired else Box([])
        is_label = label.texts and label.texts[-1].text.strip() and not any(_FIELD.search(t.text) for t in label.texts)
        if is_label and _opens_with_field(cell) and label.down == cell.down:
            label.texts[-1].text = label.texts[-1].text.rstrip(": ") + ":"
            paired[-1] = Box(label.items + cell.items, label.across + cell.across, cell.down)
        else:
            paired.append(cell)
    return paired


def _opens_with_field(cell: Box) -> bool:
    return any(_FIELD.match(text.text.lstrip()) for text in cell.texts[:1])


def _with_colons(text: str) -> str:
    """In a sentence, a field is just some of its words."""
    if "\ufdd1" not in text:
        return text
    is_prose = ends_sentence(text.strip())
    return _FIELD.sub("", _LABELLED.sub(lambda gap: gap[1] if is_prose and "\t" not in gap[1] else ": ", text))
