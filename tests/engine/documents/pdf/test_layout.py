import functools
import textwrap

import pymupdf
import pytest
from support.documents import PROSE, find, put, put_lines, put_rows, quoted, save_pdf, texts

from citewell.engine.documents.pdf.hyphens import Hyphens
from citewell.engine.documents.reader import read_document

SEQUEL = (
    "that lies across the river, although two members said that the money would be better spent "
    "on a new crane for the fishing quay."
)


@pytest.mark.parametrize("line_by_line", [False, True])
def test_columns_are_read_in_turn_however_they_were_drawn(tmp_path, line_by_line):
    lines = textwrap.wrap(f"{PROSE} {SEQUEL}", 42)
    placed = [(72 + 240 * (index // 5), 140 + 13 * (index % 5), line) for index, line in enumerate(lines)]

    def paint(page):
        put(page, 72, 100, "Minutes of the harbour board for the spring", 18, bold=True)
        for x, y, line in sorted(placed, key=lambda place: place[1]) if line_by_line else placed:
            put(page, x, y, line)

    block, sentence = find(read_document(save_pdf(tmp_path / "a.pdf", paint)), "dredging")
    assert sentence.text == f"{PROSE} {SEQUEL}"
    assert block.headings == ("Minutes of the harbour board for the spring",)


def test_a_sentence_crosses_the_page_past_footnote_caption_header_and_number(tmp_path):
    def paint(number, page):
        put(page, 72, 40, "Harbour Board Yearbook", 9)
        put(page, 290, 810, f"Page {number + 10} of 40", 9)
        if number == 1:
            put_lines(page, 72, 680, f"It had rained. {PROSE}")
            put(page, 72, 760, "1 Measured at low tide in April.", 8)
        elif number == 2:
            put(page, 72, 200, "Figure 3: The channel from the air", 9)
            put_lines(page, 72, 240, f"{SEQUEL} They lost.")
        else:
            put(page, 72, 100, "The meeting closed at noon.")

    document = read_document(save_pdf(tmp_path / "a.pdf", *(functools.partial(paint, n) for n in (1, 2, 3))))
    _, sentence = find(document, "dredging")
    assert sentence.text == quoted(document, sentence) == f"{PROSE} {SEQUEL}"
    assert [span.page for span in sentence.spans] == [1, 2]
    assert sentence.text in f"{document.pages[0].text} {document.pages[1].text}"
    assert [find(document, words)[1].page for words in ("It had rained", "They lost")] == [1, 2]
    assert (find(document, "low tide")[0].kind, find(document, "from the air")[0].kind) == ("footnote", "caption")
    assert [page.label for page in document.pages] == ["11", "12", "13"]
    assert document.pages[2].text == "The meeting closed at noon."


def test_pages_made_from_one_template_keep_their_text(tmp_path):
    def paint(number, page):
        put(page, 72, 72, f"Section {number}", bold=True)
        put(page, 72, 110, f"The code of locker {number} is {number * 37}.")

    document = read_document(save_pdf(tmp_path / "a.pdf", *(functools.partial(paint, n) for n in range(1, 6))))
    assert document.pages[3].text == "Section 4\n\nThe code of locker 4 is 148."


def test_the_files_own_page_labels_and_bookmarks(tmp_path):
    with pymupdf.open() as pdf:
        put_lines(pdf.new_page(), 72, 100, ["Foreword", "", *textwrap.wrap(PROSE, 90)])
        pdf.set_page_labels([{"startpage": 0, "style": "r", "firstpagenum": 4}])
        pdf.set_toc([[1, "Foreword", 1]])
        pdf.save(tmp_path / "a.pdf")
    document = read_document(tmp_path / "a.pdf")
    assert (document.pages[0].label, find(document, "dredging")[0].headings) == ("iv", ("Foreword",))


def test_headings_nest_by_size(tmp_path):
    def paint(page):
        for y, title, size in ((80, "Works", 16), (110, "Dredging", 12), (200, "Cranes", 12), (290, "Money", 16)):
            put(page, 72, y, title, size, bold=True)
        for y in (130, 220, 310):
            put_lines(page, 72, y, PROSE + ".")

    document = read_document(save_pdf(tmp_path / "a.pdf", paint))
    paths = [block.headings for block in document.blocks if block.kind == "body"]
    assert paths == [("Works", "Dredging"), ("Works", "Cranes"), ("Money",)]


@pytest.mark.parametrize(
    ("lines", "joined"),
    [
        (["the navi-", "gation light"], "the navigation light"),
        (["a deep-", "water berth"], "a deep-water berth"),
        (["Anglo-", "Saxon"], "Anglo-Saxon"),
        (["pre-", "and post-war"], "pre- and post-war"),
        (["in 1914-", "18"], "in 1914-18"),
        (["atvaļi-", "nājums"], "atvaļinājums"),
    ],
)
def test_a_hyphen_at_a_lines_end(lines, joined):
    assert Hyphens(["the deep-water port", *lines]).join(lines) == joined


def test_ligatures_and_superscripts(tmp_path):
    def paint(page):
        page.insert_htmlbox((72, 100, 500, 200), "The ﬁrst ofﬁce paid 52<sup>3</sup> euros for 40 m<sup>2</sup> here.")

    document = read_document(save_pdf(tmp_path / "a.pdf", paint))
    assert document.pages[0].text == "The first office paid 52[3] euros for 40 m² here."


def test_contents_are_told_from_a_table_of_rising_numbers(tmp_path):
    rows = [("Safety", "3"), ("Cleaning", "7"), ("Repairs", "12"), ("Warranty", "20")]

    def contents(page):
        put_lines(page, 72, 100, [f"{title} {'. ' * 30}{number}" for title, number in rows])

    document = read_document(
        save_pdf(
            tmp_path / "a.pdf", contents, id, lambda page: put_rows(page, 300, [("Team", "Staff"), *rows], (72, -400))
        )
    )
    assert texts(document, "contents") == ["Safety 3", "Cleaning 7", "Repairs 12", "Warranty 20"]
    assert "Repairs | Staff: 12" in texts(document, "table")


def test_line_numbers_are_dropped(tmp_path):
    def paint(page):
        for number, line in enumerate(textwrap.wrap(f"{PROSE} {SEQUEL}", 36), 1):
            put(page, 80, 100 + 24 * number, str(number), right=True)
            put(page, 110, 100 + 24 * number, line)

    assert read_document(save_pdf(tmp_path / "a.pdf", paint)).pages[0].text == f"{PROSE} {SEQUEL}"


@pytest.mark.parametrize("turn", [90, 180, 270])
def test_a_page_drawn_sideways(tmp_path, turn):
    with pymupdf.open(save_pdf(tmp_path / "upright.pdf", lambda page: put_lines(page, 72, 100, PROSE))) as source:
        path = save_pdf(tmp_path / "a.pdf", lambda page: page.show_pdf_page(page.rect, source, rotate=turn))
    assert read_document(path).pages[0].text == PROSE


def test_a_sentence_goes_on_overleaf_with_a_capital(tmp_path):
    def first(page):
        put_lines(page, 72, 700, PROSE + ".")
        put(page, 72, 760, "The contract was signed in Riga by the")

    document = read_document(save_pdf(tmp_path / "a.pdf", first, lambda page: put(page, 72, 80, "Minister himself.")))
    assert texts(document)[-1] == "The contract was signed in Riga by the Minister himself."
