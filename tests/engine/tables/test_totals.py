import random

import pytest
from support.libraries import write_text
from support.tables import bold, cell, result_of, write_book

pytestmark = pytest.mark.usefixtures("scripted")

HEAD = bold("Region", "Item", "Amount")
NORTH = [["North", "Desk", 100], ["North", "Chair", 230], ["North", "Lamp", 45]]
SOUTH = [["South", "Desk", 410], ["South", "Chair", 75], ["South", "Lamp", 12]]
LONG = [["West", f"Part {number}", 100 + number % 37] for number in range(1200)]
LAYOUTS = {
    "formulas with no result": ([*NORTH, ["North", "A", "=SUM(C2:C4)"], *SOUTH, ["South", "B", "=C5+SUM(C6:C8)"]], 2),
    "a filtered subtotal": ([*NORTH, *SOUTH, ["Shown", "Rows", cell("=SUBTOTAL(109,C2:C7)", 497)]], 1),
    "a table's own total": ([*NORTH, *SOUTH, ["Shown", "Rows", cell("=SUBTOTAL(109,Sales[Amount])", 497)]], 1),
    "bare subtotals": ([*NORTH, [None, None, 375], *SOUTH, [None, None, 497], [None, None, 872]], 3),
    "named after their group": ([*NORTH, ["North", None, 375], *SOUTH, ["South", None, 497]], 2),
    "bold above their items": ([bold("North", "Both", 375), *NORTH, bold("South", "Both", 497), *SOUTH], 2),
    "the total first": ([["Total sales", "Any", 872], *NORTH, *SOUTH], 1),
    "an unmarked last row": ([*NORTH, *SOUTH, ["Latvia", "Goods", 872]], 1),
    "pasted from a pivot": ([["N", "N", 375], *NORTH, ["S", "S", 497], *SOUTH, ["Grand Total", "x", 872]], 3),
    "tax under a subtotal": ([*NORTH, *SOUTH, [None, "Net", 872], [None, "VAT", 183.12], [None, "Due", 1055.12]], 3),
    "statistics": ([*NORTH, *SOUTH, ["Average", "x", 145.33], ["Max", "x", 410]], 2),
    "a note below": ([*NORTH, *SOUTH, [], ["Kopā:", None, 872], ["Prepared by Anna"]], 1),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_totals_are_left_out_and_named(tmp_path, layout):
    rows, count = LAYOUTS[layout]
    result = result_of(write_book(tmp_path / "t.xlsx", Data=[HEAD, *rows]), "SELECT SUM(amount), COUNT(*) FROM data")
    assert (result.rows, result.warnings) == (((872, 6),), ())
    assert len(result.notes[0].partition("totals: row")[2].partition("(")[0].split(",")) == count


def test_a_total_is_known_at_any_distance(tmp_path):
    total = sum(row[2] for row in LONG)
    path = write_book(tmp_path / "t.xlsx", Data=[HEAD, *LONG, [None, None, total]])
    assert result_of(path, "SELECT SUM(amount) FROM data").rows == ((total,),)


def test_an_outline_tells_subtotals_and_gives_the_items_their_section(tmp_path):
    def group(sheets):
        for row in (2, 3, 5, 6):
            sheets["Data"].set_row(row, None, None, {"level": 1})

    rows = [["Name", "Amount"], ["North", 30], ["Desk", 10], ["Lamp", 20], ["South", 9], ["Desk", 4], ["Lamp", 5]]
    path = write_book(tmp_path / "t.xlsx", group, Data=rows)
    assert result_of(path, "SELECT section, SUM(amount) FROM data GROUP BY 1").rows == (("North", 30), ("South", 9))
    assert result_of(path, "SELECT amount FROM data WHERE name = 'South'").rows == ((9,),)


def test_a_name_that_items_have_too_does_not_bring_their_subtotal_back(tmp_path):
    path = write_book(tmp_path / "t.xlsx", Data=[HEAD, *LAYOUTS["named after their group"][0]])
    assert result_of(path, "SELECT SUM(amount) FROM data WHERE region LIKE 'North%'").rows == ((375,),)


@pytest.mark.parametrize(
    "rows",
    [
        [["Karvo", "Oil", 100], ["Total", "Oil", 230], ["Esko", "Gas", 410]],
        [["Karvo", "Oil", 100], ["Esko", "Gas", 410], ["Total", "Oil", 230]],
        [["Karvo", "Oil", 100], ["Total Energies", "Oil", 100], ["Esko", "Gas", 410]],
        [
            ["A", "Part", 10],
            ["B", "Part", 20],
            ["C", "Total", 30],
            ["D", "Total", 7],
            ["E", "Total", 90],
            ["F", "Part", 1],
        ],
        [["A", "Desk", 1], ["B", "Desk", 2], ["C", None, 3], ["D", "Lamp", 8], ["E", "Lamp", 9]],
        [*NORTH, ["North", "Reserve", cell("=SUM(C2:C4)*0.1", 37.5)], ["North", "Sofa", cell("=C2*4", 400)]],
        [["A", "Start", 5], *([f"D{row}", "Day", cell(f"=SUM(C$2:C{row})", 7)] for row in range(2, 8))],
    ],
)
def test_a_name_a_formula_or_a_chance_sum_alone_makes_no_total(tmp_path, rows):
    result = result_of(write_book(tmp_path / "t.xlsx", Data=[HEAD, *rows]), "SELECT COUNT(*) FROM data")
    assert (result.rows, result.notes) == (((len(rows),),), ())


@pytest.mark.parametrize(
    ("last", "count", "warning"),
    [
        ("Total,99,1", 3, "do not add up to them: row 5 (Total)"),
        (",50,", 3, "do not add up to them: row 5"),
        ("World,900,60", 3, ""),
        ("Dale,60,6", 4, "equals the sum of all the others: row 5 (Dale)"),
    ],
)
def test_a_last_row_that_is_in_doubt_is_named(tmp_path, last, count, warning):
    path = write_text(tmp_path / "t.csv", f"firm,sales,shops\nElm,10,1\nAsh,20,2\nOak,30,3\n{last}\n")
    result = result_of(path, "SELECT count(*) FROM t")
    assert result.rows == ((count,),) and [warning in each for each in result.warnings] == [True] * bool(warning)


def test_small_counts_with_empty_cells_lose_no_row_to_chance(tmp_path):
    chance = random.Random(0)
    lines = [f"P{n},{chance.choice(['Ogre', 'Ape', 'Riga', ''])},{chance.randint(1, 4)}\n" for n in range(1500)]
    path = write_text(tmp_path / "t.csv", "name,town,guests\n" + "".join(lines))
    assert result_of(path, "SELECT COUNT(*) FROM t").rows == ((1500,),)


def test_a_last_row_that_adds_up_to_many_digits_is_no_chance(tmp_path):
    path = write_text(tmp_path / "t.csv", "tax,2024\nFederal,52557\nState,1576\nForeign,26918\nProvision,81051\n")
    assert result_of(path, "SELECT COUNT(*) FROM t").rows == ((3,),)
