import io

import pytest
from PIL import Image
from support.documents import put, put_lines, save_pdf

from citewell.engine.documents.errors import UnreadableDocument
from citewell.engine.documents.highlight import locate
from citewell.engine.documents.render import render_page

LINES = ["The pilot came aboard at dawn. He found the ﬁrst navi-", "gation light broken. Nobody had told him."]


def marked(rendered, x, y):
    return any(x0 <= x <= x1 and y0 <= y <= y1 for x0, y0, x1, y1 in rendered.highlights)


def test_a_quote_is_marked_across_a_hyphen_and_a_ligature(tmp_path):
    path = save_pdf(tmp_path / "a.pdf", id, lambda page: put_lines(page, 72, 100, LINES))
    rendered = render_page(path, 2, "He found the first navigation light broken.", zoom=2)
    assert (rendered.page, rendered.page_count, rendered.width, len(rendered.highlights)) == (2, 2, 1190, 2)
    assert marked(rendered, 500, 194) and marked(rendered, 160, 220)
    assert not marked(rendered, 160, 194) and not marked(rendered, 420, 220)
    x0, y0, *_ = rendered.highlights[0]
    red, _, blue = Image.open(io.BytesIO(rendered.png)).getpixel((x0 + 1, y0 + 1))
    assert red > blue + 100


def test_only_the_part_on_this_page_is_marked_and_other_text_is_not(tmp_path):
    path = save_pdf(tmp_path / "a.pdf", lambda page: put_lines(page, 72, 100, LINES))
    assert (
        len(render_page(path, 1, "Nobody had told him that the tide would turn before the ship could sail.").highlights)
        == 1
    )
    assert not render_page(path, 1, "The cook found the galley cold and dark that day.").highlights


def test_the_right_row_is_marked_when_cells_repeat_and_were_drawn_by_column(tmp_path):
    def paint(page):
        for x, column in ((72, ["Acme", "Acme", "Birch"]), (200, ["Riga", "Ogre", "Ogre"]), (300, ["11", "11", "11"])):
            for row, cell in enumerate(column):
                put(page, x, 100 + 20 * row, cell)

    rendered = render_page(save_pdf(tmp_path / "a.pdf", paint), 1, "Acme | Ogre | 11")
    assert [y0 < 117 < y1 for _, y0, _, y1 in rendered.highlights] == [True] * 3


def test_marks_turn_with_the_page(tmp_path):
    def paint(page):
        put(page, 72, 100, "Lighthouse keeper")
        page.set_rotation(90)

    rendered = render_page(save_pdf(tmp_path / "a.pdf", paint), 1, "Lighthouse keeper")
    assert (rendered.width, rendered.height) == (842, 595)
    assert marked(rendered, 842 - 97, 100)


def test_other_formats_are_typeset_around_the_quote(tmp_path):
    path = tmp_path / "a.csv"
    path.write_text("name,sum\n" + "".join(f"<b>Bērzs {n},{n * 7}\n" for n in range(2000)), encoding="utf-8")
    rendered = render_page(path, 1, "<b>Bērzs 1500 | 10500")
    tops = [y0 for _, y0, _, _ in rendered.highlights]
    assert max(tops) - min(tops) < 5
    with pytest.raises(UnreadableDocument, match="has no page 2"):
        render_page(path, 2)


def test_a_forms_label_and_value_are_both_marked():
    words = [((0, 0, 9, 9), "Town"), ((0, 20, 9, 29), "Street"), ((50, 0, 59, 9), "Ogre")]
    assert len(locate("Town: Ogre", words)) == 2
