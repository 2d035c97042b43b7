import io

import docx
import pytest
from support.documents import FIXTURES, PROSE, find, read, save_zip, scan_of, texts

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
    assert document.warnings == ("Not read: tracked deletions (1, on page 1).",)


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


@pytest.mark.parametrize("suffix", ["docx", "doc", "rtf", "odt"])
def test_an_amended_lease_reads_alike_in_every_format(suffix):
    document = read(FIXTURES / f"lease.{suffix}")
    assert texts(document, "margin") == ["Lease no. 58"]
    assert texts(document, "body") == ["Nomas maksa ir [struck out: 300] 350 eiro mēnesī."]
    assert texts(document, "table")[-1] == "Room: Attic | Area: 18"
    [comment] = texts(document, "comment")
    assert comment.endswith(": Not yet agreed.")
    assert document.pages[0].text.startswith("Lease no. 58")


def test_a_stroke_may_come_from_a_style(tmp_path):
    old = '<w:r><w:rPr><w:rStyle w:val="Old"/>{}</w:rPr><w:t>{}</w:t></w:r>'
    document = word(
        tmp_path,
        para("Fee ", old.format("", "1"), old.format("", "0"), old.format('<w:dstrike w:val="0"/>', "12")),
        styles='<w:style w:styleId="Old"><w:rPr><w:dstrike/></w:rPr></w:style>',
    )
    assert texts(document) == ["Fee [struck out: 10] 12"]


def field(settings, result=""):
    step = '<w:r><w:fldChar w:fldCharType="{}">{}</w:fldChar></w:r>'
    return (
        step.format("begin", f"<w:ffData>{settings}</w:ffData>")
        + step.format("separate", "")
        + run(result)
        + step.format("end", "")
    )


def control(settings, content):
    return f"<w:sdt><w:sdtPr>{settings}</w:sdtPr><w:sdtContent>{content}</w:sdtContent></w:sdt>"


def test_form_fields_and_content_controls(tmp_path):
    choices = '<w:ddList><w:result w:val="1"/><w:listEntry w:val="North"/><w:listEntry w:val="South"/></w:ddList>'
    ticked, empty = (field(f'<w:checkBox><w:default w:val="{state}"/></w:checkBox>') for state in (1, 0))
    rows = "".join(
        f"<w:tr><w:tc>{para(label)}</w:tc><w:tc>{para(field('<w:textInput/>', value))}</w:tc></w:tr>"
        for label, value in (("Name", "Ozols"), ("Street", "Mill"), ("Town", "\u2002"))
    )
    document = word(
        tmp_path,
        para("Region", "<w:r><w:tab/></w:r>", field(choices)),
        para("Delivery: ", empty, " Post ", ticked, " Courier"),
        para("Insured ", control('<w:checkbox><w:checked w:val="1"/></w:checkbox>', run("x"))),
        control('<w:alias w:val="Phone"/><w:showingPlcHdr/>', para("Click here to enter text.")),
        para("Signed on:"),
        para(control("<w:date/>", run("2 May"))),
        para("I, ", control("<w:text/>", run("Anna")), ", live in ", control("<w:text/>", run("Ogre")), "."),
        f"<w:tbl>{rows}</w:tbl>",
    )
    assert texts(document) == [
        "Region: South",
        "Delivery: [not ticked] Post; [ticked] Courier",
        "Insured [ticked]",
        "Phone: [not filled in]",
        "Signed on: 2 May",
        "I, Anna, live in Ogre.",
        "Name: Ozols",
        "Street: Mill",
        "Town: [not filled in]",
    ]


def test_rtf_fields_and_deletions(tmp_path):
    form = r"{\field{\*\fldinst {FORM {\*\formfield{%s}}}}{\fldrslt {}}}"
    choice, tick = form % r"\fftype2\ffres1{\*\ffl North}{\*\ffl South}", form % r"\fftype1\ffres25\ffdefres1"
    (tmp_path / "a.doc").write_text(
        rf"{{\rtf1\ansi Region: {choice}\par {tick} Insured\page Fee {{\deleted 10}}12\par}}"
    )
    pages = [page.text for page in read(tmp_path / "a.doc").pages]
    assert pages == ["Region: South\n\n[ticked] Insured", "Fee [struck out: 10] 12"]


def test_symbols_and_equations(tmp_path):
    def symbol(font, code):
        return f'<w:r><w:sym w:font="{font}" w:char="{code}"/></w:r>'

    half = f"<w:f><w:fPr/><w:num>{run('1')}</w:num><w:den>{run('2')}</w:den></w:f>"
    square = f"<w:sSup><w:e>{run('v')}</w:e><w:sup>{run('2')}</w:sup></w:sSup>"
    typed = '<w:r><w:rPr><w:rFonts w:ascii="Symbol"/></w:rPr><w:t>W</w:t></w:r>'
    document = word(
        tmp_path,
        para(symbol("Symbol", "F0A3"), "4 k", typed, " A", "<w:r><w:noBreakHyphen/></w:r>", "7"),
        para(f"<w:oMath>{run('E=')}{half}{run('m')}{square}</w:oMath>"),
        para(symbol("Wingdings", "F0FE"), " Paid ", symbol("Wingdings 3", "F041")),
    )
    assert texts(document) == ["≤4 kΩ A-7", "E=(1/2)mv^2", "[ticked] Paid \ufffd"]
    assert "unknown symbols" in document.warnings[0]


def test_each_sections_margins_a_comment_and_a_pasted_scan(tmp_path):
    made = docx.Document()
    made.sections[0].header.paragraphs[0].text = "Case 12/4"
    made.sections[0].first_page_header.paragraphs[0].text = "Never shown"
    made.sections[0].different_first_page_header_footer = False
    paragraph = made.add_paragraph("The sum is ")
    made.add_comment(paragraph.add_run("900 euros"), "Check this.", author="Ilze")
    annex = made.add_section()
    annex.footer.is_linked_to_previous = False
    annex.footer.paragraphs[0].text = "Annex B\tPage 2"
    made.add_picture(io.BytesIO(scan_of(["The crates arrived on Monday morning.", "Two of them were wet."])))
    made.save(tmp_path / "a.docx")
    first, second = read(tmp_path / "a.docx").pages
    assert first.text == 'Case 12/4\n\nThe sum is 900 euros\n\nComment by Ilze on "900 euros": Check this.'
    assert (second.state, second.text.endswith("were wet.\n\nAnnex B")) == ("scanned", True)
