import docx
from support.documents import PROSE, find, read, save_zip, texts

SPACES = (
    'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" '
    'xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006"'
)
RECORDED, TYPED = "<w:r><w:lastRenderedPageBreak/></w:r>", '<w:r><w:br w:type="page"/></w:r>'


def run(text):
    return f'<w:r><w:t xml:space="preserve">{text}</w:t></w:r>'


def para(*parts):
    return f"<w:p>{''.join(part if part.startswith('<') else run(part) for part in parts)}</w:p>"


def word(tmp_path, *body, **others):
    links = "".join(f'<Relationship Id="{name}" Type="x/{name}" Target="{name}.xml"/>' for name in others)
    parts = {f"word/{name}.xml": f"<w:{name} {SPACES}>{content}</w:{name}>" for name, content in others.items()}
    parts["word/document.xml"] = f"<w:document {SPACES}><w:body>{''.join(body)}</w:body></w:document>"
    parts["word/_rels/document.xml.rels"] = f"<Relationships>{links}</Relationships>"
    return read(save_zip(tmp_path / "a.docx", parts))


def test_tracked_changes_read_as_accepted(tmp_path):
    document = word(
        tmp_path,
        para(
            "Rent is ",
            "<w:del><w:r><w:delText>500</w:delText></w:r></w:del>",
            f"<w:ins>{run('650')}</w:ins>",
            " euros.",
        ),
        para(f"<w:moveFrom>{run('Moved.')}</w:moveFrom>"),
        para("<w:pPr><w:rPr><w:del/></w:rPr></w:pPr>", "It is due "),
        para("monthly.", f"<w:moveTo>{run(' Moved.')}</w:moveTo>"),
    )
    assert texts(document) == ["Rent is 650 euros.", "It is due monthly.", "Moved."]


def test_recorded_breaks_give_the_pages_and_a_footnote_follows_its_mark(tmp_path):
    document = word(
        tmp_path,
        para("The lease", '<w:r><w:footnoteReference w:id="7"/></w:r>', " runs for ", RECORDED, "ten years."),
        para(TYPED),
        para(RECORDED, "Annex."),
        footnotes=f'<w:footnote w:id="7">{para("Signed in May.")}</w:footnote>',
    )
    assert [page.text for page in document.pages] == [
        "[1] Signed in May.\n\nThe lease[1] runs for",
        "ten years.",
        "Annex.",
    ]
    assert [span.page for span in find(document, "The lease[1] runs for ten years.")[1].spans] == [1, 2]
    assert find(document, "Signed")[0].kind == "footnote"
    assert not document.pages[0].estimated


def test_a_break_recorded_in_each_cell_of_a_row_counts_once(tmp_path):
    def row(*cells):
        return "<w:tr>" + "".join(f"<w:tc>{cell}</w:tc>" for cell in cells) + "</w:tr>"

    rows = (
        row(para("Item"), para("Cost")) + row(para("Rope"), para("4")) + row(para(RECORDED, "Tar"), para(RECORDED, "9"))
    )
    document = word(tmp_path, f"<w:tbl>{rows}</w:tbl>", para("End."))
    assert [page.text for page in document.pages] == ["Item | Cost\nRope | 4", "Tar | 9\n\nEnd."]
    assert find(document, "Tar")[1].text == "Item: Tar | Cost: 9"


def test_a_text_box_is_read_once(tmp_path):
    box = f"<w:txbxContent>{para('Call the warden.')}</w:txbxContent>"
    both = f"<mc:AlternateContent><mc:Choice>{box}</mc:Choice><mc:Fallback>{box}</mc:Fallback></mc:AlternateContent>"
    assert texts(word(tmp_path, para("In a ", f"<w:r>{both}</w:r>", "fire:"))) == ["In a fire:", "Call the warden."]


def test_clauses_get_the_numbers_that_word_shows(tmp_path):
    def level(depth, style, text):
        return f'<w:lvl w:ilvl="{depth}"><w:numFmt w:val="{style}"/><w:lvlText w:val="{text}"/></w:lvl>'

    def item(depth, text):
        return para(f'<w:pPr><w:numPr><w:ilvl w:val="{depth}"/><w:numId w:val="1"/></w:numPr></w:pPr>', text)

    levels = level(0, "decimal", "%1.") + level(1, "decimal", "%1.%2.") + level(2, "lowerLetter", "(%3)")
    numbering = f'<w:abstractNum w:abstractNumId="0">{levels}</w:abstractNum>'
    numbering += '<w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>'
    items = (item(depth, "Term") for depth in (0, 1, 2, 2, 0, 1))
    labels = ["1.", "1.1.", "(a)", "(b)", "2.", "2.1."]
    assert texts(word(tmp_path, *items, numbering=numbering)) == [f"{label} Term" for label in labels]


def test_without_breaks_the_page_is_an_estimate_and_the_heading_is_cited(tmp_path):
    made = docx.Document()
    made.add_heading("Works", 1)
    for _ in range(30):
        made.add_paragraph(PROSE)
    made.add_heading("Cranes", 2)
    made.add_paragraph("Two are needed.", "List Bullet")
    made.save(tmp_path / "a.docx")
    document = read(tmp_path / "a.docx")
    block, sentence = find(document, "• Two are needed.")
    assert (block.headings, sentence.place) == (("Works", "Cranes"), "Cranes")
    assert sentence.page > 1
    assert all(page.estimated for page in document.pages)


def test_merged_and_nested_tables(tmp_path):
    made = docx.Document()
    table = made.add_table(4, 3)
    rows = [("Port", "Ships", ""), ("", "In", "Out"), ("Riga", "5", "6"), ("", "7", "8")]
    for row, values in zip(table.rows, rows, strict=True):
        for cell, text in zip(row.cells, values, strict=True):
            cell.text = text
    for first, last in (((0, 1), (0, 2)), ((0, 0), (1, 0)), ((2, 0), (3, 0))):
        table.cell(*first).merge(table.cell(*last))
    inner = table.cell(3, 2).add_table(1, 2)
    inner.cell(0, 0).text, inner.cell(0, 1).text = "Tugs", "3"
    made.save(tmp_path / "a.docx")
    document = read(tmp_path / "a.docx")
    assert texts(document)[-2:] == ["Port: Riga | Ships In: 7 | Ships Out: 8", "Tugs | 3"]
    assert find(document, "Tugs")[0].headings == ("Riga",)


def test_a_column_typed_into_one_cell_becomes_rows(tmp_path):
    made = docx.Document()
    table = made.add_table(2, 2)
    for (row, column), text in {(0, 1): "2024", (1, 0): "Wages\nRent", (1, 1): "900\n400"}.items():
        table.cell(row, column).text = text
    made.save(tmp_path / "a.docx")
    assert texts(read(tmp_path / "a.docx"))[1:] == ["Wages | 2024: 900", "Rent | 2024: 400"]
