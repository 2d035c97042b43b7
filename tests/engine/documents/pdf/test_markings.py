"""Strike-outs, comments, headers and footers, and what is not read."""

import functools
import io
import random

import pymupdf
import pytest
from PIL import Image
from support.documents import PROSE, find, put, put_lines, put_rows, texts
from support.pdfs import read_painted

from citewell.engine.text.struck import has_struck, live


def strike(page, words, how):
    for box in page.search_for(words):
        y = box.y0 + 0.55 * box.height
        if how == "annotation":
            page.add_strikeout_annot(box)
        elif how == "line":
            page.draw_line((box.x0, y), (box.x1, y))
        else:
            page.draw_rect((box.x0, y - 0.3, box.x1, y + 0.3), color=None, fill=0)


@pytest.mark.parametrize("how", ["annotation", "line", "thin rectangle"])
def test_struck_out_words_figures_and_cells(how):
    def paint(page):
        put(page, 72, 100, "A berth costs 180215 euros a night.")
        put_lines(page, 72, 140, PROSE + ".")
        put_rows(page, 220, [("Fish", "Price"), ("Cod", "3.20"), ("Sprat", "0.85")], (72, -300), bold_first=True)
        for words in ("180", "of dredging the northern channel, and after a long debate", "0.85"):
            strike(page, words, how)

    document = read_painted(paint)
    assert texts(document)[0] == "A berth costs [struck out: 180] 215 euros a night."
    assert "weigh the cost it asked the engineer" in live(find(document, "harbour")[1].text)
    assert texts(document, "table")[1:] == ["Cod | Price: 3.20", "Sprat | Price: [struck out: 0.85]"]


def test_a_word_that_is_struck_out_over_a_lines_end():
    def paint(page):
        put_lines(page, 72, 100, ["The board asked the engineer to survey the navi-", "gation channel again."])
        for part in ("navi-", "gation"):
            strike(page, part, "line")

    assert texts(read_painted(paint)) == [
        "The board asked the engineer to survey the [struck out: navigation] channel again."
    ]


def test_underlines_and_rules_that_run_past_the_text_strike_nothing():
    def paint(page):
        put_lines(page, 200, 100, ["Underlined words", "", "Across a grid line"])
        page.draw_line((200, 101), (280, 101))
        page.draw_line((72, 122), (520, 122))

    assert not has_struck(read_painted(paint).pages[0].text)


def test_comments_are_apart_with_what_they_are_about():
    def paint(page):
        put_lines(page, 72, 100, ["The crane cost 48,000 euros.", "", "", "", "The quay opens in May."])
        marked = page.add_highlight_annot(page.search_for("48,000 euros"))
        marked.set_info(content="Without tax?", title="Ilze")
        reply = page.add_text_annot((400, 500), "With it.")
        reply.set_irt_xref(marked.xref)
        page.add_freetext_annot((300, 138, 420, 158), "More likely June")

    document = read_painted(paint)
    assert texts(document, "body") == ["The crane cost 48,000 euros.", "The quay opens in May."]
    assert texts(document, "comment") == [
        'Comment by Ilze on "48,000 euros.": Without tax?',
        'Comment on "48,000 euros.": With it.',
        'Comment on "The quay opens in May.": More likely June',
    ]


def test_headers_and_footers_are_kept_once_without_their_page_numbers():
    def paint(number, page):
        put(page, 72, 40, "File 17/2 of the Harbour Board", 9)
        put_lines(page, 72, 100 + 20 * number, f"{PROSE} in week {7 * number}.")
        put(page, 72, 810, f"Quay Road 2, Roja | Page {number} of 3", 9)

    document = read_painted(*(functools.partial(paint, number) for number in (1, 2, 3)))
    assert texts(document, "margin") == ["File 17/2 of the Harbour Board", "Quay Road 2, Roja"]
    assert document.pages[0].text == f"File 17/2 of the Harbour Board\n\n{PROSE} in week 7.\n\nQuay Road 2, Roja"
    assert document.pages[1].text == f"{PROSE} in week 14."


def test_charts_and_pictures_are_named_but_not_a_shaded_table():
    def table(page):
        for row in range(4):
            page.draw_rect((70, 90 + 15 * row, 302, 103 + 15 * row), color=None, fill=(0.6, 0.7, 0.9))
        put_rows(page, 100, [("Cod", "3.20"), ("Sprat", "0.85"), ("Eel", "9.10"), ("Pike", "4.00")], (72, -300))

    def others(page):
        put_lines(page, 72, 100, PROSE + ". It was agreed.")
        for bar, height in enumerate((40, 90, 65)):
            page.draw_rect((100 + 40 * bar, 300 - height, 125 + 40 * bar, 300), color=None, fill=(0, 0, 1))
        photograph = io.BytesIO()
        Image.frombytes("L", (80, 80), random.Random(1).randbytes(6400)).save(photograph, "PNG")
        page.insert_image((72, 400, 372, 700), stream=photograph.getvalue())

    assert sorted(read_painted(table, others).warnings) == [
        "Not read: charts (1, on page 2).",
        "Not read: pictures (1, on page 2).",
    ]


def test_a_strike_out_on_a_page_drawn_sideways():
    with pymupdf.open() as source:
        put(source.new_page(), 72, 100, "A berth costs 180 215 euros a night.")
        strike(source[0], "180", "line")
        document = read_painted(lambda page: page.show_pdf_page(page.rect, source, rotate=90))
    assert texts(document) == ["A berth costs [struck out: 180] 215 euros a night."]
