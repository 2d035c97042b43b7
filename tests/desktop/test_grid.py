import re

from PySide6.QtCore import Qt
from support.desktop import cells, wait_until
from support.workbooks import records

QUESTIONS = "Who is the supplier of the tea?\nWhat colour is the zeppelin?"


def supplier(request):
    asked = request.prompt.messages[-1].text
    return "Unknown" if "zeppelin" in asked else re.findall(r"supplier of the tea is (\w+)", asked)[-1]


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
