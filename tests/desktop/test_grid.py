import re

import pytest
from PySide6.QtCore import Qt
from support.desktop import cells, wait_until
from support.workbooks import records

QUESTIONS = "Who is the supplier of the tea?\nWhat colour is the zeppelin?"


def supplier(request):
    asked = request.prompt.messages[-1].text
    return "Unknown" if "zeppelin" in asked else "Answer: " + re.findall(r"supplier of the tea is (\w+)", asked)[-1]


def test_the_grid_fills_opens_a_cells_page_and_exports(user, ready, tmp_path):
    ready.reply = supplier
    for name in ("Alfa", "Beta"):
        (tmp_path / f"{name}.txt").write_text(f"The supplier of the tea is {name}corp.")
    user.drop(*sorted(tmp_path.glob("*.txt")))
    user.go("Grid")
    view = user.view
    user.type(view.questions, QUESTIONS)
    user.click("Fill the grid")
    assert cells(view.table) == [["Alfacorp", "Not found"], ["Betacorp", "Not found"]]

    view.table.setFocus()
    user.press(Qt.Key_Down)
    wait_until(lambda: view.viewer.canvas.pictures)
    assert view.viewer.canvas.source.file == "Beta.txt" and view.viewer.canvas.quote_found

    user.pick_from_menu("Export", "Excel…")
    user.answer_file_dialog(tmp_path / "grid.xlsx")
    assert records(tmp_path / "grid.xlsx", "Grid", header="file")[1]["Who is the supplier of the tea?"] == "Betacorp"


@pytest.fixture
def totals(user, ready, tmp_path):
    ready.reply = lambda request: "Answer: " + re.findall(r"\$\d+", request.prompt.messages[-1].text)[0]
    for name, total in (("a", 90), ("b", 1000), ("c", 200)):
        (tmp_path / f"{name}.txt").write_text(f"The amount due is ${total}.")
    user.drop(*sorted(tmp_path.glob("*.txt")))
    user.go("Grid")
    user.type(user.view.questions, "What is the amount due?")
    user.click("Fill the grid")
    return user


def test_the_rows_are_exported_as_they_are_sorted_and_filtered(totals, tmp_path):
    totals.view.table.horizontalHeader().setSortIndicator(0, Qt.DescendingOrder)
    assert cells(totals.view.table) == [["1,000.00 USD"], ["200.00 USD"], ["90.00 USD"]]
    totals.type(totals.view.filter, "00.00")
    totals.pick_from_menu("Export", "Excel…")
    totals.answer_file_dialog(tmp_path / "grid.xlsx")
    assert [row["file"] for row in records(tmp_path / "grid.xlsx", "Grid", header="file")] == ["b.txt", "c.txt"]


def test_a_cell_is_corrected_and_a_columns_type_is_changed(totals):
    totals.click("Correct…")
    totals.answer_dialog("95")
    totals.click("Fill the grid")
    assert cells(totals.view.table)[0] == ["95.00 USD ✓"]
    totals.click("Undo")
    totals.click("Column…")
    totals.choose("Type", "Text")
    totals.click("OK")
    assert cells(totals.view.table) == [["$90"], ["$1000"], ["$200"]]


def test_a_set_of_columns_ships_and_a_grid_joins_the_library(totals, tmp_path):
    totals.pick_from_menu("Export", "To the library, for Ask…")
    totals.answer_file_dialog(tmp_path / "totals.xlsx")
    wait_until(lambda: "totals.xlsx" in [each.file for each in totals.window.library.readable])
    totals.pick_from_menu("Columns", "For invoices")
    totals.settle()
    assert "What is the invoice number?" in totals.view.questions.text.splitlines()
