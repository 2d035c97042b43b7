import pytest
from support.documents import PROSE, find, put, put_lines, put_rows, quoted, save_pdf, texts

from citewell.engine.documents.reader import read_document


def test_a_borderless_statement_keeps_years_caption_and_unit(tmp_path):
    def paint(page):
        put(page, 72, 80, "Statement of Income", 14, bold=True)
        put(page, 72, 100, "(in millions)")
        rows = [("", "2022", "2021"), ("Revenue:", "", ""), ("   Ferries", "6,608", "(286)"), ("   Tugs", "—", "41")]
        y = put_rows(page, 125, [*rows, ("Total revenue", "6,608", "(245)")], (72, -400, -500))
        put(page, 340, y - 15, "$")
        put_lines(page, 72, y + 15, PROSE)

    document = read_document(save_pdf(tmp_path / "a.pdf", paint))
    block, row = find(document, "Total revenue")
    assert row.text == "Total revenue | 2022: $6,608 | 2021: (245)"
    assert quoted(document, row) == "Total revenue | $6,608 | (245)"
    assert block.headings == ("Statement of Income", "(in millions)")
    assert find(document, "Tugs")[1].text == "Revenue: Tugs | 2022: — | 2021: 41"
    assert texts(document)[-1] == PROSE


def test_a_header_that_spans_columns(tmp_path):
    def paint(page):
        put(page, 262, 100, "North")
        put(page, 422, 100, "South")
        rows = [
            ("", "Men", "Women", "Men", "Women"),
            ("Pilots", "11", "12", "13", "14"),
            ("Cooks", "21", "22", "23", "24"),
        ]
        put_rows(page, 118, rows, (72, -250, -330, -410, -490))

    row = find(read_document(save_pdf(tmp_path / "a.pdf", paint)), "Cooks")[1]
    assert row.text == "Cooks | North Men: 21 | North Women: 22 | South Men: 23 | South Women: 24"


def test_ruled_rows_keep_their_wrapped_cells(tmp_path):
    rows = [
        [["Fault"], ["Meaning"], ["What to do"]],
        [["Red"], ["Boiler is", "Too hot"], ["Switch off", "Call the service desk"]],
        [["Amber"], ["No water"], ["Open the tap"]],
    ]

    def paint(page):
        y = 100
        for row in rows:
            page.draw_line((70, y), (500, y))
            y = max(put_lines(page, x, y + 14, cell) for x, cell in zip((72, 180, 320), row, strict=True)) - 6
        page.draw_line((70, y), (500, y))

    assert texts(read_document(save_pdf(tmp_path / "a.pdf", paint)), "table")[1:] == [
        "Fault: Red | Meaning: Boiler is Too hot | What to do: Switch off Call the service desk",
        "Fault: Amber | Meaning: No water | What to do: Open the tap",
    ]


def test_headers_carry_over_to_a_page_that_lacks_them_and_stay_where_repeated(tmp_path):
    header, columns = ("Ship", "Port", "Crew"), (72, 220, -400)

    def page_with(*rows):
        return lambda page: put_rows(page, 60, rows, columns, bold_first=rows[0] == header)

    pages = [page_with(header, (f"Gull {n}", "Riga", f"{n}1"), (f"Tern {n}", "Oslo", f"{n}9")) for n in (4, 7, 2)]
    document = read_document(
        save_pdf(tmp_path / "a.pdf", *pages, page_with(("Swan", "Kiel", "5"), ("Auk", "Hull", "6")))
    )
    assert document.pages[1].text.startswith("Ship | Port | Crew\n")
    row = find(document, "Auk")[1]
    assert (row.text, row.page) == ("Auk | Port: Hull | Crew: 6", 4)


def test_a_form_has_no_header(tmp_path):
    rows = [("Name:", "Anna Ozola"), ("Room:", "12"), ("Phone:", "555 0100")]
    document = read_document(save_pdf(tmp_path / "a.pdf", lambda page: put_rows(page, 200, rows, (72, 200))))
    assert texts(document) == ["Name: Anna Ozola", "Room: 12", "Phone: 555 0100"]


def shown(tmp_path, *painters):
    return read_document(save_pdf(tmp_path / "a.pdf", *painters)).pages[-1].text.split("\n")


def test_empty_cells_keep_their_place(tmp_path):
    rows = [
        ("", "Fee", "Paid out", "Paid in"),
        ("Fuel", "", "64.00", ""),
        ("Cafe", "", "", "210.00"),
        ("Print", "", "38.00", "1.00"),
        ("", "", "102.00", "211.00"),
    ]
    assert shown(tmp_path, lambda page: put_rows(page, 200, rows, (72, -220, -320, -420))) == [
        "| Fee | Paid out | Paid in",
        "Fuel |  | 64.00",
        "Cafe |  |  | 210.00",
        "Print |  | 38.00 | 1.00",
        "|  | 102.00 | 211.00",
    ]


@pytest.mark.parametrize("ruled", [True, False])
def test_a_wrapped_cell_is_whole_whatever_its_last_line_is(tmp_path, ruled):
    rows = [
        [["Product"], ["Monthly", "Fee"], ["Exit"]],
        [["Steadfast", "12"], ["1.50"], ["30"]],
        [["Market"], ["2.00"], ["0"]],
        [["Green"], ["1.90"], ["10"]],
        [["Steadfast", "24"], ["1.20"], ["60"]],
    ]

    def paint(page):
        edges = [200]
        for row in rows:
            ends = [put_lines(page, x, edges[-1] + 14, cell) for x, cell in zip((72, 180, 320), row, strict=True)]
            edges.append(max(ends) - 6)
        for y in edges * ruled:
            page.draw_line((70, y), (400, y))

    assert shown(tmp_path, paint) == [" | ".join(map(" ".join, row)) for row in rows]


def test_header_rows_stand_over_their_columns(tmp_path):
    def paint(page):
        put(page, 262, 100, "North")
        put(page, 422, 100, "South")
        rows = [
            ("", "2024", "2023", "2024", "2023"),
            ("Tugs", "(11 )", "12", "13", "14"),
            ("Ships", "1", "2", "3", "4"),
        ]
        put_rows(page, 118, rows, (72, -250, -330, -410, -490))

    assert shown(tmp_path, paint)[:3] == [
        "| North |  | South",
        "| 2024 | 2023 | 2024 | 2023",
        "Tugs | (11) | 12 | 13 | 14",
    ]


def test_a_second_header_names_the_rows_below_it(tmp_path):
    rows = [
        *[("Goodwill", "May 1, 2024", "Bought"), ("Tugs", "5", "6"), ("Ships", "7", "8")],
        *[("Goodwill", "May 2, 2023", "Bought"), ("Barges", "1", "2"), ("Rafts", "3", "4")],
    ]
    document = read_document(save_pdf(tmp_path / "a.pdf", lambda page: put_rows(page, 200, rows, (72, -300, -400))))
    assert find(document, "Rafts")[1].text == "Rafts | May 2, 2023: 3 | Bought: 4"


@pytest.mark.parametrize(
    ("size", "cards"),
    [
        (20, [["12 depots", "were opened along", "the coast"], ["58 vans", "now run on gas", "in the cities"]]),
        (10, [["Depots", "Twelve were opened", "along the coast."], ["Vans", "Most now run on", "gas in the cities."]]),
    ],
)
def test_texts_side_by_side_are_read_one_by_one(tmp_path, size, cards):
    def paint(page):
        for row, y in enumerate((200, 218, 231)):
            for card, x in zip(cards, (72, 260), strict=True):
                put(page, x, y, card[row], 10 if row else size, bold=not row)

    assert list(filter(None, shown(tmp_path, paint))) == list(map(" ".join, cards))
