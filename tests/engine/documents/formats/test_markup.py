import pptx
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE
from support.documents import PROSE, find, save_zip, texts

from citewell.engine.documents.reader import read_document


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
