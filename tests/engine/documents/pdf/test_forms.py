import itertools
import re

import pymupdf
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.documents import PROSE, put, put_lines, put_rows, texts
from support.pdfs import read_painted

from citewell.engine.documents.pdf.compose import compose
from citewell.engine.documents.pdf.forms import Field, fill_in
from citewell.engine.documents.pdf.geometry import Fragment, Sheet
from citewell.engine.documents.pdf.ticks import word_ticks

TEXT, BOX = pymupdf.PDF_WIDGET_TYPE_TEXT, pymupdf.PDF_WIDGET_TYPE_CHECKBOX
live_or_flattened = pytest.mark.parametrize("flatten", [False, True])


def add_field(page, box, value, **details):
    widget = pymupdf.Widget()
    widget.rect, widget.field_value, widget.field_name = pymupdf.Rect(box), value, f"f{box[0]}_{box[1]}"
    widget.field_type = BOX if isinstance(value, bool) else TEXT
    widget.border_color, widget.border_width, widget.text_fontsize = (0, 0, 0), 1, 0 if value is True else 10
    for name, detail in details.items():
        setattr(widget, name, detail)
    page.add_widget(widget)


def read_form(paint, flatten=False):
    def painted(page):
        paint(page)
        if flatten:
            page.parent.bake()

    return texts(read_painted(painted))


@live_or_flattened
def test_values_and_ticks_stand_with_their_labels(flatten):
    def paint(page):
        put_rows(page, 100, [("Vessel:", "Home port:"), ("Tonnage:", "")], (72, 320), step=30)
        put_rows(page, 180, [("Has a radio?", "Yes", "No")], (72, 218, 278))
        put_lines(page, 90, 220, ["Carries passengers", "", "Carries cargo"])
        for box, value in {(130, 88): "Skuld", (380, 88): "Roja", (130, 118): "412"}.items():
            add_field(page, (*box, box[0] + 150, box[1] + 16), value)
        for box, value in {(200, 170): False, (260, 170): True, (72, 210): True, (72, 235): False}.items():
            add_field(page, (*box, box[0] + 12, box[1] + 12), value)

    assert " | ".join(read_form(paint, flatten)) == (
        "Vessel: Skuld | Home port: Roja | Tonnage: 412 | Has a radio? | [not ticked] Yes | [ticked] No | "
        "[ticked] Carries passengers | [not ticked] Carries cargo"
    )


@live_or_flattened
@pytest.mark.parametrize(("label_y", "label"), [(-4, "{}"), (25, "({})")])
def test_labels_above_or_below_their_fields(flatten, label_y, label):
    def paint(page):
        for y, name in ((100, "Vessel"), (145, "Home port")):
            put(page, 74, y + label_y, label.format(name), 8)
        for y, value in ((100, "Skuld"), (145, "Roja")):
            add_field(page, (72, y, 250, y + 16), value)

    assert read_form(paint, flatten) == ["Vessel: Skuld", "Home port: Roja"]


def test_blanks_within_a_sentence():
    def paint(page):
        put_rows(page, 100, [("I,", ", lend the boat for", "days and no longer.")], (72, 204, 330))
        add_field(page, (82, 88, 202, 104), "Anna Kalns")
        add_field(page, (292, 88, 326, 104), "12")

    assert read_form(paint) == ["I, Anna Kalns, lend the boat for 12 days and no longer."]


def test_an_empty_field_a_choice_and_a_field_with_no_label():
    def paint(page):
        put_lines(page, 72, 100, ["Radio:", "", "Flag:"])
        add_field(page, (130, 88, 250, 104), "")
        combo = pymupdf.PDF_WIDGET_TYPE_COMBOBOX
        add_field(page, (130, 113, 250, 129), "7", field_type=combo, choice_values=[("7", "Latvia"), ("8", "Malta")])
        add_field(page, (72, 300, 250, 316), "Blue", field_label="Colour of the hull")
        add_field(page, (72, 400, 250, 416), "secret", field_display=1)

    assert read_form(paint) == ["Radio: [not filled in]", "Flag: Latvia", "Colour of the hull: Blue"]


def test_a_grid_of_fields_is_a_table():
    def paint(page):
        put_rows(page, 100, [("Fish", "Boxes", "Price", "Iced", "Sold")], (72, 200, 300, 400, 450), bold_first=True)
        put_rows(page, 120, [("Cod",), ("Sprat",)], (72,), step=20)
        for y, row in ((108, ("14", "3.20", True, False)), (128, ("95", "0.80", False, True))):
            for x, value in zip((200, 300, 400, 450), row, strict=True):
                add_field(page, (x, y, x + (14 if x > 300 else 60), y + 14), value)

    assert read_form(paint)[-1] == "Sprat | Boxes: 95 | Price: 0.80 | Iced: [not ticked] | Sold: [ticked]"


@pytest.mark.parametrize(
    ("printed", "read"),
    [
        ("Fuel: ☐ Diesel ☑ Petrol", "Fuel: [not ticked] Diesel; [ticked] Petrol"),
        ("Diesel ☒ Petrol ☐", "Diesel [ticked]; Petrol [not ticked]"),
    ],
)
def test_boxes_printed_as_letters(printed, read):
    assert read_form(lambda page: page.insert_htmlbox((72, 100, 500, 200), printed)) == [read]


def test_a_cross_drawn_in_a_box_but_not_a_charts_key():
    def paint(page):
        for y, name in ((100, "Diesel"), (120, "Petrol"), (300, "Spring"), (320, "Autumn")):
            page.draw_rect((72, y - 9, 82, y + 1), fill=(y / 400, 0, 0) if y > 200 else None)
            put(page, 90, y, name)
        page.draw_line((74, 113), (80, 119))
        put_lines(page, 72, 400, PROSE)

    assert read_form(paint)[:4] == ["[not ticked] Diesel", "[ticked] Petrol", "Spring", "Autumn"]


PRINTED = ["Label{}:", "and{}", ", or{}", "(caption{})", "☐", "☒ Yes{}", "No{} ☐"]
FILLED = ["", "value{}", "☒", "☐"]


@given(st.lists(st.lists(st.tuples(st.sampled_from(PRINTED + FILLED), st.sampled_from([4, 15, 60])), max_size=4)))
def test_no_label_or_value_is_lost_or_repeated_in_any_arrangement(rows):
    fragments, fields, numbers = [], [], itertools.count()
    for row, cells in enumerate(rows[:8]):
        x, y = 50, 100 + 18 * row
        for template, gap in cells:
            text = template.format(next(numbers)) if "{}" in template else template
            if template in PRINTED:
                fragments.append(Fragment(text, x, x + 60, y, 10, font="Serif"))
            else:
                fields.append(Field(pymupdf.Rect(x, y - 11, x + 60, y + 4), text))
            x += 60 + gap
    sheet = Sheet(1, 600, 840, word_ticks(fill_in(fragments, fields, [])))
    found = re.findall(r"\d+", compose([sheet], [], "").finish().pages[0].text)
    assert sorted(map(int, found)) == list(range(next(numbers)))
