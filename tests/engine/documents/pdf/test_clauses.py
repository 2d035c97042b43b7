import textwrap

import pytest
from support.documents import PROSE, put, put_lines, put_rows
from support.pdfs import read_painted


def blocks(document, kind="body"):
    return [block.text for block in document.blocks if block.kind == kind]


@pytest.mark.parametrize("labels", [("a.", "b.", "c."), ("4.2.1", "4.2.2", "4.2.3"), ("(A)", "(B)", "(C)")])
def test_each_labelled_item_is_a_block(labels):
    clauses = [f"{label} {PROSE};" for label in labels]

    def paint(page):
        put_lines(page, 72, 100, [line for clause in clauses for line in textwrap.wrap(clause, 70)])

    assert blocks(read_painted(paint)) == clauses


def test_labels_in_the_margin_make_no_table():
    rows = [
        ("1", "FEES AND COSTS"),
        ("1.1", "The fee is due in May."),
        ("1.2", "Costs are shared."),
        ("(a)", "Or not."),
    ]
    document = read_painted(lambda page: put_rows(page, 300, rows, (72, 140), step=24))
    assert [(block.kind, block.text) for block in document.blocks] == [
        ("heading", "1 FEES AND COSTS"),
        *(("body", " ".join(row)) for row in rows[1:]),
    ]


def test_a_list_inside_a_sentence_stays_there():
    lines = [
        "The yard shall (i) survey the silt in the northern channel before the season starts;",
        "(ii) dredge it to the depth that the board has set; and (iii) clear the quay afterwards.",
    ]
    assert blocks(read_painted(lambda page: put_lines(page, 72, 100, lines))) == [" ".join(lines)]


def test_a_bold_reference_at_a_lines_start_is_no_heading():
    def paint(page):
        y = put_lines(page, 72, 100, f"{PROSE}.") + 15
        put(page, 72, y, "The first term shall have the meaning that is set forth in")
        put(page, 72, y + 12.5, "Section 10.1 [Term].", bold=True)

    assert (
        blocks(read_painted(paint))[1]
        == "The first term shall have the meaning that is set forth in Section 10.1 [Term]."
    )


def test_a_typed_underline_is_no_text():
    def paint(page):
        put_lines(page, 72, 100, ["3. Term", "-------"])
        put_lines(page, 72, 135, f"{PROSE}.")

    assert [(block.headings, block.text) for block in read_painted(paint).blocks] == [
        (("3. Term",), "3. Term"),
        (("3. Term",), f"{PROSE}."),
    ]


def test_the_footers_of_an_earlier_printing_cut_no_sentence():
    sentences = [f"{PROSE} in {month}.".replace("wet", month) for month in ("May", "June", "July")]

    def paint(page):
        for number, y in enumerate((100, 320, 540), 1):
            lines = textwrap.wrap(sentences[number - 1], 70)
            put_lines(page, 72, y, lines[:2])
            put(page, 72, y + 45, "Confidential treatment requested")
            put(page, 230, y + 70, str(number))
            put_lines(page, 72, y + 100, lines[2:])

    document = read_painted(paint)
    assert blocks(document) == sentences
    assert blocks(document, "margin") == ["Confidential treatment requested"]
