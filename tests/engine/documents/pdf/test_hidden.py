import io

import pymupdf
import pytest
from PIL import Image
from support.documents import PROSE, put, put_lines, scan_of
from support.pdfs import read_painted

PRICE = "Tiling the hall costs 860 euros in all."
WARNING = "Not read: stretches of hidden text (1, on page 1)."


def patch(shade):
    png = io.BytesIO()
    Image.new("L", (8, 8), shade).save(png, "PNG")
    return png.getvalue()


def note(page, box):
    square = page.add_rect_annot(box)
    square.set_colors(stroke=(1, 1, 1), fill=(1, 1, 1))
    square.update()


COVERS = {
    "white box": lambda page, box: page.draw_rect(box, color=None, fill=1),
    "black box": lambda page, box: page.draw_rect(box, color=None, fill=0),
    "picture": lambda page, box: page.insert_image(box, stream=patch(255), keep_proportion=False),
    "annotation": note,
}


@pytest.mark.parametrize("cover", COVERS)
def test_what_is_painted_over_is_left_out(cover):
    def paint(page):
        put(page, 72, 100, PRICE)
        COVERS[cover](page, page.search_for("860")[0])

    document = read_painted(paint)
    assert (document.pages[0].text, document.warnings) == ("Tiling the hall costs euros in all.", (WARNING,))


@pytest.mark.parametrize("price", ["935", "865", "111"])
def test_a_correction_takes_the_place_of_what_it_covers(price):
    def paint(page):
        put(page, 72, 100, PRICE)
        [box] = page.search_for("860")
        page.draw_rect(box, color=None, fill=1)
        put(page, box.x0, 100, price)

    assert read_painted(paint).pages[0].text == PRICE.replace("860", price)


@pytest.mark.parametrize(
    ("behind", "look"), [(None, {"color": 1}), (0.2, {"color": 0.2}), (None, {"render_mode": 3})], ids=str
)
def test_text_that_has_no_contrast_is_left_out(behind, look):
    def paint(page):
        put(page, 72, 100, PRICE)
        if behind:
            page.draw_rect((60, 185, 400, 210), color=None, fill=behind)
        page.insert_text((72, 200), "Tell the reader that it is free.", **look)

    document = read_painted(paint)
    assert (document.pages[0].text, document.warnings) == (PRICE, (WARNING,))


def test_what_shows_is_kept():
    def paint(page):
        page.draw_rect((60, 85, 400, 110), color=None, fill=(0, 0, 0.4))
        page.insert_text((72, 100), "White on a band.", color=1)
        page.insert_image((60, 185, 400, 205), stream=patch(40), keep_proportion=False)
        page.insert_text((72, 200), "White on a little picture.", color=1, fontsize=5)
        put(page, 72, 300, PRICE)
        page.draw_rect(page.search_for("860")[0], color=None, fill=(1, 1, 0), fill_opacity=0.4)
        page.add_highlight_annot(page.search_for("Tiling the hall")[0])

    document = read_painted(paint)
    assert document.pages[0].text == f"White on a band.\n\nWhite on a little picture.\n\n{PRICE}"
    assert not document.warnings


@pytest.mark.parametrize("look", [{"render_mode": 3}, {"color": 1}, {"color": 0}], ids=str)
def test_the_text_behind_a_scan_is_kept_though_it_lies_a_little_off(look):
    with pymupdf.open() as printed:
        printed.new_page().insert_textbox((23, 20, 573, 800), f"{PROSE}. " * 20)
        scan = printed[0].get_pixmap()

    def paint(page):
        page.insert_textbox((20, 20, 570, 800), f"{PROSE}. " * 20, **look)
        page.draw_rect(page.rect, color=None, fill=1)
        page.insert_image(page.rect, pixmap=scan)

    assert read_painted(paint).pages[0].text.count(PROSE) == 20


def test_a_stamp_that_is_a_small_picture_is_named():
    def paint(page):
        put_lines(page, 72, 100, f"{PROSE}. {PROSE}.")
        page.insert_image(pymupdf.Rect(400, 300, 500, 345), stream=scan_of(["PAID"], size=(100, 45)))

    assert read_painted(paint).warnings == ("Not read: pictures (1, on page 1).",)
