import pymupdf
import pytest
from support.documents import find, put, read, save_pdf, save_zip, texts

from citewell.engine.documents.reader import read_document
from citewell.engine.documents.render import render_page

PRICE = "A pallet of bricks costs 184 euros."


def test_the_files_in_a_pdf_follow_its_pages_and_can_be_shown(tmp_path):
    annex = save_pdf(tmp_path / "annex.pdf", lambda page: put(page, 72, 100, PRICE)).read_bytes()

    def cover(page):
        put(page, 72, 100, "The prices are attached.")
        page.parent.embfile_add("1", annex, "annex.pdf")
        page.parent.embfile_add("2", b"MZ", "setup.exe")
        page.add_file_annot((500, 100), b"Dredge in May.", "plan.txt")

    path = save_pdf(tmp_path / "a.pdf", cover, id)
    document = read_document(path)
    assert [(page.label, page.text) for page in document.pages[1:]] == [
        (None, ""),
        ("annex.pdf", PRICE),
        ("plan.txt", "Dredge in May."),
    ]
    assert find(document, "pallet")[1].place == "annex.pdf"
    [warning] = document.warnings
    assert warning.startswith("The attachment setup.exe was not read")
    assert render_page(path, 3, PRICE).highlights


def test_files_within_files_end_at_the_limit(tmp_path):
    content = b""
    for _ in range(8):
        with pymupdf.open() as pdf:
            put(pdf.new_page(), 72, 100, PRICE)
            if content:
                pdf.embfile_add("inner.pdf", content)
            content = pdf.tobytes()
    (tmp_path / "a.pdf").write_bytes(content)
    document = read(tmp_path / "a.pdf")
    assert (len(document.pages), "lies too deep" in document.warnings[0]) == (6, True)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("body.html", f"<p>{PRICE}</p>"),
        ("body.rtf", rf"{{\rtf1 {PRICE}}}"),
        ("body.mht", f"MIME-Version: 1.0\nContent-Type: text/html\n\n<p>{PRICE}</p>"),
        ("body.dat", f"<html>{PRICE}</html>"),
    ],
)
def test_a_document_inside_a_word_file_is_read_in_its_place(tmp_path, name, content):
    before, after = (f"<p><r><t>{text}</t></r></p>" for text in ("Before.", "After."))
    parts = {
        "word/document.xml": f'<document><body>{before}<altChunk id="a"/>{after}</body></document>',
        "word/_rels/document.xml.rels": f'<R><R Id="a" Type="x/aFChunk" Target="{name}"/></R>',
        f"word/{name}": content,
    }
    document = read(save_zip(tmp_path / "a.docx", parts))
    assert (texts(document), document.warnings) == (["Before.", PRICE, "After."], ())
