import io

import pymupdf
import pytest
from PIL import Image
from support.documents import PROSE, put, put_lines, save_pdf, scan_of

from citewell.engine.documents.pdf import read, tesseract
from citewell.engine.documents.pdf.picture import read_picture
from citewell.engine.documents.reader import read_document
from citewell.engine.documents.render import render_page

LINES = ["The lighthouse keeper lit the lamp at half past", "eight and kept it burning until the fleet had", "docked."]
needs_ocr = pytest.mark.skipif(not tesseract.data_folder(), reason="Tesseract's language data is not installed")


def scanned(path, lines, turn=0):
    return save_pdf(path, lambda page: page.insert_image(page.rect, stream=scan_of(lines, turn)))


@needs_ocr
@pytest.mark.parametrize("turn", [2, 90, 180])
def test_a_scan_is_read_whichever_way_up(tmp_path, turn):
    [page] = read_document(scanned(tmp_path / "a.pdf", LINES, turn)).pages
    assert (page.state, page.text) == ("scanned", " ".join(LINES))


@needs_ocr
def test_a_latvian_scan_under_a_typed_header(tmp_path):
    lines = ["Darbiniekiem pienākas četras nedēļas ilgs atvaļinājums,", "ko piešķir uzņēmuma vadītājs."]

    def paint(page):
        put_lines(page, 72, 80, PROSE + ". It was agreed.")
        page.insert_image((50, 200, 550, 362), stream=scan_of(lines))

    path = save_pdf(tmp_path / "a.pdf", paint)
    assert read_document(path).pages[0].text == f"{PROSE}. It was agreed.\n\n{' '.join(lines)}"
    [(x0, y0, _, y1)] = render_page(path, 1, "ko piešķir uzņēmuma vadītājs").highlights
    assert abs(x0 - 75) < 4
    assert y0 < 258 < y1


@needs_ocr
def test_a_scan_that_already_has_a_text_layer_is_not_read_twice(tmp_path):
    def paint(page):
        page.insert_image((0, 100, 400, 230), stream=scan_of(LINES))
        for row, line in enumerate(LINES):
            page.insert_text((20, 135 + 15 * row), line, fontsize=12, render_mode=3)

    [page] = read_document(save_pdf(tmp_path / "a.pdf", paint)).pages
    assert (page.state, page.text) == ("text", " ".join(LINES))


@needs_ocr
def test_a_font_without_a_character_map_is_decoded(tmp_path):
    with pymupdf.open() as pdf:
        page = pdf.new_page()
        page.insert_font("cipher", fontbuffer=pymupdf.Font("tiro").buffer)
        page.insert_text((72, 100), LINES, fontname="cipher")
        pdf.xref_set_key(page.get_fonts()[0][0], "ToUnicode", "null")
        pdf.save(tmp_path / "a.pdf")
    with pymupdf.open(tmp_path / "a.pdf") as pdf:
        assert "lighthouse" not in pdf[0].get_text()
    assert read_document(tmp_path / "a.pdf").pages[0].text == " ".join(LINES)
    assert render_page(tmp_path / "a.pdf", 1, "kept it burning").highlights


def test_without_the_data_a_scan_is_unreadable_and_the_cure_is_named(tmp_path, monkeypatch):
    monkeypatch.setattr(tesseract, "data_folder", lambda: None)
    path = save_pdf(
        tmp_path / "a.pdf",
        lambda page: put(page, 72, 200, "Typed."),
        lambda page: page.insert_image(page.rect, stream=scan_of(LINES)),
        id,
    )
    document = read.combine(path, None, [read.extract(path, None, range(3))])
    assert [page.state for page in document.pages] == ["text", "unreadable", "empty"]
    assert document.warnings[0].startswith("Page 2 needs OCR")
    assert "TESSDATA_PREFIX" in document.warnings[0]


@needs_ocr
def test_a_few_lines_at_the_top_of_a_large_scan(tmp_path):
    line = "Ķekavas novada ūdensvada garums ir četri kilometri."
    with pymupdf.open() as original:
        original.new_page().insert_htmlbox((60, 60, 540, 300), f"<p style='font-size: 16px'>{line}</p>" * 3)
        picture = original[0].get_pixmap(dpi=200)
    path = save_pdf(tmp_path / "a.pdf", lambda page: page.insert_image(page.rect, pixmap=picture))
    assert line in read_document(path).pages[0].text


@needs_ocr
def test_each_frame_of_a_tiff_is_a_page():
    frames = [Image.open(io.BytesIO(scan_of([line]))) for line in LINES[:2]]
    tiff = io.BytesIO()
    frames[0].save(tiff, "TIFF", save_all=True, append_images=frames[1:], dpi=(200, 200))
    assert [(page.state, page.text) for page in read_picture(tiff.getvalue()).pages] == [
        ("scanned", line) for line in LINES[:2]
    ]


def test_a_photograph_holds_no_text_and_other_bytes_are_no_picture():
    photograph = io.BytesIO()
    Image.linear_gradient("L").save(photograph, "JPEG")
    assert not read_picture(photograph.getvalue()).blocks
    assert read_picture(photograph.getvalue()[:300]) is None


@needs_ocr
def test_latvian_in_a_serif_font_keeps_its_accents():
    text = (
        "Kā ziņo dome, šī gada maijā Rīgā un Ogrē sāks būvēt tiltu. Tā būs arī daļa no plāna, kurā ir vēl trīs ceļi. "
        "Valstī un pasaulē tādu nav, bet pilsētā jau ilgāk gaida, kamēr to atklās."
    )
    with pymupdf.open() as pdf:
        page = pdf.new_page(width=420, height=130)
        page.insert_htmlbox((20, 20, 400, 120), f"<p style='font: 11px serif'>{text}</p>")
        assert read_picture(page.get_pixmap(dpi=300).tobytes()).pages[0].text == text


@needs_ocr
@pytest.mark.parametrize(("band", "ink"), [(0.7, 0), (0.15, 1)])
def test_a_picture_of_a_ruled_table(band, ink):
    rows = [("Route", "Buses", "On time"), ("Harbour", "5", "91%"), ("Airport", "", "84%"), ("Forest", "2", "95%")]
    with pymupdf.open() as pdf:
        page = pdf.new_page(width=280, height=110)
        for number, row in enumerate(rows):
            for column, text in enumerate(row):
                x, y = 20 + 80 * column, 15 + 20 * number
                page.draw_rect((x, y, x + 80, y + 20), color=0, width=0.7, fill=None if number else band)
                page.insert_text((x + 4, y + 14), text, color=0 if number else ink)
        picture = page.get_pixmap(dpi=200).tobytes()
    assert read_picture(picture).pages[0].text.split("\n") == list(map(" | ".join, rows))


@needs_ocr
@pytest.mark.parametrize(
    "line", ["Η παρούσα σύμβαση ισχύει από την πρώτη Απριλίου.", "Настоящий договор вступает в силу с первого апреля."]
)
def test_a_scan_in_another_script_is_named(line):
    [warning] = read_picture(scan_of([line] * 3)).warnings
    assert "Cyrillic" in warning and "Greek" in warning
