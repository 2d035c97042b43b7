"""Puts each value of a filled form beside its label, as "Label: value"."""

import re
from itertools import takewhile
from typing import NamedTuple

import pymupdf

from citewell.engine.documents.pdf.geometry import Fragment, Rule, usual_size
from citewell.engine.documents.pdf.ticks import BOXES

_NOT_FILLED = "[not filled in]"
_LONGEST_LABEL = 60


class Field(NamedTuple):
    box: pymupdf.Rect
    value: str
    name: str = ""
    """What the file calls it, for when the page shows no label."""


def fill_in(fragments: list[Fragment], fields: list[Field], rules: list[Rule]) -> list[Fragment]:
    """With no fields, it looks for the values that were left when a form was flattened."""
    if not any(field.value not in BOXES for field in fields):
        flattened = _flattened(fragments, rules)
        fragments = [fragment for fragment in fragments if fragment not in flattened]
        fields = [*fields, *(Field(_box_of(fragment), fragment.text) for fragment in flattened)]
    printed, size, filled = list(fragments), usual_size(fragments), list(fragments)
    free = list(printed)
    for field in sorted(fields, key=lambda field: (round(field.box.y1 / 5), field.box.x0)):
        if field.value in BOXES:
            filled += _place_box(field, printed, size)
        elif _is_in_grid(field, fields, printed):
            filled += [_standing(field, field.value, printed, size)] if field.value else []
        elif label := _label(field, free, fields):
            free.remove(label)
            if sequel := _label_value(label, field, free):
                filled.remove(sequel)
                free[free.index(sequel)] = label  # The sentence may have another blank.
        elif field.value:
            filled.append(
                _standing(field, f"{field.name}: {field.value}" if field.name else field.value, printed, size)
            )
            filled[-1].is_field = bool(field.name)
    return filled


def _label_value(label: Fragment, field: Field, free: list[Fragment]) -> Fragment | None:
    """Writes the value after its label. In a blank within a sentence, gives the rest, which it has joined on."""
    after = [f for f in _beside(field.box, free) if -f.size < f.x0 - field.box.x1 < 3 * f.size]
    runs_on = [f for f in after if (f.text[0].islower() or f.text[0] in ",.;)€%") and not f.text.endswith(":")]
    sequel = runs_on[0] if runs_on and _is_left_of(label, field.box) else None
    value = field.value or _NOT_FILLED
    if sequel and not label.text.endswith(":"):
        label.text = f"{label.text} {value}"
    else:
        name = re.sub(r"^\((.*)\)$", r"\1", label.text).rstrip(": ")
        label.text, label.is_field = f"{name}{'' if name.endswith('?') else ':'} {value}", True
    label.marked, label.leader = "", False
    if sequel:
        label.absorb(sequel, "" if sequel.text[0] in ",.;)%" else " ")
    return sequel


def _place_box(field: Field, printed: list[Fragment], size: float) -> list[Fragment]:
    """A field may lie on a box that is printed as a letter."""
    beside, middle = _beside(field.box, printed), (field.box.x0 + field.box.x1) / 2
    for host in (f for f in beside if f.x0 < middle < f.x1):
        if places := [found.start() for found in re.finditer("[☐□]", host.text)]:
            at = min(places, key=lambda place: abs(place / len(host.text) - (middle - host.x0) / (host.x1 - host.x0)))
            host.text = host.text[:at] + field.value + host.text[at + 1 :]
            return []
    return [_standing(field, field.value if beside else f"{field.value} {field.name}".strip(), printed, size)]


def _standing(field: Field, text: str, printed: list[Fragment], size: float) -> Fragment:
    """The field as text in its own place, level with its line and as if drawn with it."""
    box, beside = field.box, _beside(field.box, printed)
    near = min(beside, key=lambda f: max(f.x0 - box.x1, box.x0 - f.x1), default=None)
    y = near.y if near else min((box.y0 + box.y1) / 2 + 0.35 * size, box.y0 + 2 * size)
    order = near.order if near else max((f.order for f in printed if f.y < y), default=0)
    return Fragment(text, box.x0, box.x1 - 0.1 * box.width, y, near.size if near else size, font="field", order=order)


def _box_of(fragment: Fragment) -> pymupdf.Rect:
    return pymupdf.Rect(fragment.x0, fragment.y - fragment.size, fragment.x1, fragment.y + 0.3 * fragment.size)


def _beside(box: pymupdf.Rect, fragments: list[Fragment]) -> list[Fragment]:
    top, bottom = box.y0, box.y1
    return [fragment for fragment in fragments if top < fragment.y - 0.3 * fragment.size < bottom]


def _is_left_of(fragment: Fragment, box: pymupdf.Rect) -> bool:
    return fragment.x0 < box.x0 - 2 and bool(_beside(box, [fragment]))


def _label(field: Field, free: list[Fragment], fields: list[Field]) -> Fragment | None:
    """What is printed in the field's corner, or before it, or else closest above or below it."""
    box = field.box
    beside = [fragment for fragment in _beside(box, free) if re.search(r"\w", fragment.text)]
    if inside := [f for f in beside if box.x0 - 2 <= f.x0 < box.x0 + 2 * f.size]:
        return min(inside, key=lambda fragment: fragment.y)
    if left := max((f for f in beside if f.x0 < box.x0), key=lambda f: f.x1 - f.y / 4, default=None):
        level = [other.box for other in fields if other.box.x1 <= box.x0 + 2 and _beside(other.box, [left])]
        is_option = any(-left.size < left.x0 - other.x1 < 2 * left.size for other in level) and left.text[-1] != ":"
        if not any(left.x1 - left.size < other.x0 for other in level) and not (is_option and left.x1 < box.x0 - 30):
            return left

    def gap(fragment: Fragment) -> float:
        return float(max(box.y0 - fragment.y, fragment.y - 0.75 * fragment.size - box.y1) / fragment.size)

    stacked = [f for f in free if f.x0 < box.x1 and box.x0 < f.x1 and -0.3 < gap(f) < 1.5 and re.search(r"\w", f.text)]
    return min(stacked, key=gap, default=None)


def _is_in_grid(field: Field, fields: list[Field], printed: list[Fragment]) -> bool:
    """Other fields adjoin it both across and down, with nothing printed between: it is a table's cell."""
    box, boxes = field.box, [other.box for other in fields if other is not field]

    def adjoins(other: pymupdf.Rect) -> bool:
        both = box | other
        return not any(both.contains((f.middle, f.y - 0.3 * f.size)) for f in printed)

    across = (other for other in boxes if abs(other.y0 - box.y0) < 3)
    down = (other for other in boxes if abs(other.x0 - box.x0) < 3 and abs(other.y0 - box.y0) < 2.5 * box.height)
    return any(map(adjoins, across)) and any(map(adjoins, down))


def _flattened(fragments: list[Fragment], rules: list[Rule]) -> list[Fragment]:
    """Flattening draws the values last, mostly in a font of their own, after a prompt or on a line."""
    drawn = sorted((fragment for fragment in fragments if fragment.font), key=lambda fragment: fragment.order)
    drawn = [fragment for fragment in drawn if fragment.text not in BOXES]

    def is_prompted(value: Fragment) -> bool:
        before = [f for f in _beside(_box_of(value), drawn) if f.x0 < value.x0]
        prompt = max(before, key=lambda f: f.x0, default=None)
        return prompt is not None and (prompt.text.endswith(":") or prompt.leader) and len(prompt.text) < _LONGEST_LABEL

    def is_on_a_line(value: Fragment) -> bool:
        return any(r.drawn and 0 <= r.y - value.y < value.size and r.x0 < value.x0 < value.x1 < r.x1 for r in rules)

    in_last_font = list(takewhile(lambda fragment: fragment.font == drawn[-1].font, reversed(drawn)))
    if sum(fragment.font == drawn[-1].font for fragment in drawn) > len(in_last_font) or len(in_last_font) == len(
        drawn
    ):
        in_last_font = []
    late = max(in_last_font, list(takewhile(is_prompted, reversed(drawn))), key=len)
    printed = drawn[: len(drawn) - len(late)]
    values = []
    for value in late:
        label = _label(Field(_box_of(value), value.text), printed, [])
        is_answer = is_prompted(value) or (is_on_a_line(value) and label and len(label.text) < _LONGEST_LABEL)
        if is_answer and label and not value.marked:
            values.append(value)
            printed.remove(label)
    # One value alone may be the last cell of a table, or the last page of a list of contents.
    return values if len({value.text for value in values}) > 1 and 2 * len(values) >= len(late) else []
