import io

import pptx
from PIL import Image
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE
from pptx.opc.package import Part
from pptx.opc.packuri import PackURI
from support.documents import PROSE, find, save_zip, scan_of, texts

from citewell.engine.documents.reader import read_document
from citewell.engine.documents.render import render_page


def read_text(path, text, encoding="utf-8"):
    path.write_bytes(text.encode(encoding))
    return read_document(path)


def test_plain_text_with_headings_colour_codes_and_form_feeds(tmp_path):
    text = "Noteikumi\r\n=========\r\n\r\nDarba laiks ir \x1b[32mastoņas\x1b[0m\r\nstundas.\fOtrā lapa."
    document = read_text(tmp_path / "a.txt", text, "utf-16")
    assert [page.text for page in document.pages] == ["Noteikumi\n\nDarba laiks ir astoņas stundas.", "Otrā lapa."]
    assert find(document, "Darba")[0].headings == ("Noteikumi",)


def test_a_long_text_gets_estimated_pages_between_its_sentences(tmp_path):
    document = read_text(tmp_path / "a.txt", f"{PROSE}. " * 60)
    assert len(document.pages) > 1
    assert document.pages[0].estimated
    assert texts(document) == [f"{PROSE}."] * 60


def test_markdown(tmp_path):
    text = (
        "# Guide\n\n## Fees\n\nPay **in\nfull** at [the desk](desk.html) as <name>.[^1]\n\n"
        "| Boat | Fee |\n|---|---|\n| Yacht | 40 |\n\n```\n# not a heading\n```\n\n[^1]: Cash\n"
    )
    document = read_text(tmp_path / "a.md", text)
    assert find(document, "Pay in full at the desk as <name>.")[0].headings == ("Guide", "Fees")
    assert texts(document)[-3:] == ["Boat: Yacht | Fee: 40", "# not a heading", "[^1]: Cash"]
    assert texts(document, "heading") == ["Guide", "Fees"]


def test_html(tmp_path):
    markup = """<html><head><meta charset="windows-1257"><title>Osta</title><script>var no = 1</script></head><body>
        <nav><a href="#a">Sākums</a></nav><h1>Cenas</h1><p>Maks<b>ā</b> &lt;5&nbsp;€<p hidden>Slēpts
        <ol start=3><li>Trešais<li>Ceturtais</ol>
        <table><caption>Vietas</caption><tr><th>Mols<th>Laiva<th>Cena
        <tr><td rowspan=2>A<td>Jahta<td>40<tr><td>Plosts<td>5</table>
        </body></html>Beigas"""
    document = read_text(tmp_path / "a.html", markup, "cp1257")
    assert texts(document, "body") == ["Maksā <5 €", "3. Trešais", "4. Ceturtais", "Beigas"]
    block, row = find(document, "Plosts")
    assert (row.text, block.headings) == ("Mols: A | Laiva: Plosts | Cena: 5", ("Cenas", "Vietas"))
    assert (document.title, texts(document, "contents")) == ("Osta", ["Sākums"])


def test_a_table_that_only_lays_out_a_page_is_read_as_text(tmp_path):
    document = read_text(tmp_path / "a.htm", "<table><tr><td>Menu<td><h2>News</h2><p>It froze. Ships wait.</table>")
    assert find(document, "Ships wait.")[0].headings == ("News",)
    assert not texts(document, "table")


def test_slides(tmp_path):
    deck = pptx.Presentation()
    first, second = (deck.slides.add_slide(deck.slide_layouts[layout]) for layout in (1, 5))
    first.shapes.title.text, first.placeholders[1].text = "Plan", "Dredge in May"
    first.notes_slide.notes_text_frame.text = "Mention the silt."
    second.shapes.title.text = "Costs"
    table = second.shapes.add_table(2, 2, 0, 2_000_000, 4_000_000, 900_000).table
    for index, text in enumerate(("Work", "Cost", "Survey", "40")):
        table.cell(*divmod(index, 2)).text = text
    data = CategoryChartData()
    data.categories = ["East", "West"]
    data.add_series("Depth", (7.5, 9))
    second.shapes.add_chart(XL_CHART_TYPE.PIE, 0, 4_000_000, 900_000, 900_000, data)
    deck.save(tmp_path / "a.pptx")
    document = read_document(tmp_path / "a.pptx")
    assert document.pages[0].text == "Plan\n\nDredge in May\n\nMention the silt."
    block, row = find(document, "Work: Survey | Cost: 40")
    assert (block.headings, row.page) == (("Costs",), 2)
    assert texts(document)[-1] == "Depth | East: 7.5 | West: 9"


def test_opendocument_text(tmp_path):
    def row(*cells):
        return (
            "<t:table-row>"
            + "".join(f"<t:table-cell><t:p>{cell}</t:p></t:table-cell>" for cell in cells)
            + "</t:table-row>"
        )

    note = "<t:note><t:note-citation>1</t:note-citation><t:note-body><t:p>In May.</t:p></t:note-body></t:note>"
    body = (
        '<t:tracked-changes><t:p>Deleted.</t:p></t:tracked-changes><t:h t:outline-level="1">Lease</t:h>'
        f"<t:p>It<t:s/>began{note} and <t:soft-page-break/>goes <t:span>on</t:span>.</t:p>"
        "<t:list><t:list-item><t:p>Rent</t:p></t:list-item></t:list>"
        f"<t:table><t:table-header-rows>{row('Year', 'Sum')}</t:table-header-rows>{row('First', '650')}</t:table>"
    )
    content = f'<t:document-content xmlns:t="urn:t"><t:body><t:text>{body}</t:text></t:body></t:document-content>'
    document = read_document(save_zip(tmp_path / "a.odt", {"content.xml": content}))
    assert [page.text for page in document.pages] == [
        "Lease\n\n[1] In May.\n\nIt began[1] and",
        "goes on.\n\n• Rent\n\nYear | Sum\nFirst | 650",
    ]
    assert find(document, "Year: First | Sum: 650")[0].headings == ("Lease",)


def test_strokes_forms_and_equations_on_a_web_page(tmp_path):
    markup = """<style>.price .was {text-decoration: line-through}</style>
        <p>Now <del>5<b>0</b></del>45 <s>a</s> or <span class="was">70</span>60</p>
        <p>Town <input value="Ogre"></p><p><input type=radio> Post <input type=radio checked> Courier</p>
        <p><math><mfrac><mn>3</mn><mn>4</mn></mfrac></math></p><iframe src="x"></iframe><img src="logo.png">"""
    document = read_text(tmp_path / "a.html", markup)
    assert texts(document) == [
        "Now [struck out: 50] 45 [struck out: a] or [struck out: 70] 60",
        "Town: Ogre",
        "[not ticked] Post; [ticked] Courier",
        "(3/4)",
    ]
    assert len(document.warnings) == 2


def test_strokes_and_tasks_in_markdown(tmp_path):
    document = read_text(tmp_path / "a.md", "Fee ~~10~~ 12\n\n- [x] Paid\n- [ ] Sent\n")
    assert texts(document) == ["Fee [struck out: 10] 12", "• [ticked] Paid", "• [not ticked] Sent"]


def test_a_slide_with_a_stroke_a_comment_and_a_scan(tmp_path):
    deck = pptx.Presentation()
    slide = deck.slides.add_slide(deck.slide_layouts[1])
    slide.shapes.title.text = "Fees"
    paragraph = slide.placeholders[1].text_frame.paragraphs[0]
    paragraph.add_run().text, paragraph.add_run().text = "10", "12"
    paragraph.runs[0].font._rPr.set("strike", "sngStrike")
    slide.shapes.add_picture(io.BytesIO(scan_of(["The crates arrived on Monday morning."] * 2)), 0, 5_000_000)
    comments = Part(PackURI("/ppt/comments/1.xml"), "text/xml", deck.part.package, b"<l><cm><text>Why?</text></cm></l>")
    slide.part.relate_to(comments, "http://schemas.openxmlformats.org/officeDocument/2006/relationships/comments")
    deck.save(tmp_path / "a.pptx")
    found = texts(read_document(tmp_path / "a.pptx"))
    assert found[1:3] == ["[struck out: 10] 12", "The crates arrived on Monday morning."]
    assert found[-1] == 'Comment on "Fees": Why?'


def test_each_frame_of_a_scan_is_a_page_that_can_be_shown(tmp_path):
    first, second = (
        Image.open(io.BytesIO(scan_of([f"The {what} arrived on Monday morning."] * 2))) for what in ("crates", "sacks")
    )
    first.save(tmp_path / "a.tiff", save_all=True, append_images=[second], dpi=(200, 200))
    assert "sacks" in read_document(tmp_path / "a.tiff").pages[1].text
    assert render_page(tmp_path / "a.tiff", 2, "sacks arrived").highlights


def test_front_matter_with_trailing_spaces(tmp_path):
    (tmp_path / "a.md").write_text("--- \ntitle: Lease \n--- \nThe rent is due.\0\n")
    document = read_document(tmp_path / "a.md")
    assert (document.title, texts(document, "body")) == ("Lease", ["title: Lease", "The rent is due."])
