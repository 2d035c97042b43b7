import re

import pytest
from support.desktop import cells, wait_until
from support.summaries import nonsense

from citewell.engine.programs import api as programs


def calculator(request):
    if request.prompt.prefill.endswith("code]\n#1:"):
        return " print(6 * 7)"
    return " [EOQ]" if re.search(r"Q\d+:$", request.prompt.prefill) else " 40"


@pytest.fixture
def solved(user, ready):
    ready.reply = calculator
    user.go("Solve")
    user.type(user.view.task, "What is 6 * 7?", enter=True)
    return user


def test_a_step_is_edited_run_on_and_saved_as_a_demonstration(solved):
    view = solved.view
    assert view.answer.text == "42"
    solved.type(view.editor.items[0].output, "print(6 * 7 + 2)")
    solved.click("Run on from here", within=view.editor.items[0])
    assert view.answer.text == "44"
    solved.type(view.editor.items[0].output, "print(6 * 7 + 1)")
    solved.click("Run on")
    assert view.answer.text == "43"
    solved.click("Save as demonstration")
    assert cells(view.demonstrations.table)[0] == ["What is 6 * 7?", "You"]
    [saved] = [task for task in programs.demonstrations() if task.saved]
    assert saved.programs[0].steps[0].output == "print(6 * 7 + 1)"


def test_a_step_is_added_and_writes_to_a_lasting_memory(solved):
    view = solved.view
    solved.open_tab("Memory")
    solved.click("New memory")
    solved.answer_dialog("work")
    solved.click("Delete this step", within=view.editor.items[1])
    solved.click("Add a step")
    view.editor.items[1].tool.setCurrentText("write")
    solved.type(view.editor.items[1].input, "(rate) 21%")
    solved.click("Run on")
    assert programs.memories() == {"work": {"rate": "21%"}} and view.memories.editor.notes == {"rate": "21%"}
    solved.type(view.memories.editor.cards.items[0].text, "22%")
    solved.click("Save the notes")
    assert programs.memories() == {"work": {"rate": "22%"}}


def test_a_vote_is_shown_until_the_program_is_changed(user, ready):
    ready.replies = [" So she has 5 + 3 = 8 figs.", *[" So she has 5 - 3 = 2 figs."] * 3]
    user.go("Solve")
    user.type(user.view.task, "Una had 5 figs and ate 3 of them. How many figs does she have?", enter=True)
    assert user.view.answer.text == "2" and "Attempts that gave this answer: 3 of 4" in user.reads()
    user.click("Run on")
    assert "Attempts that gave" not in user.reads()


def test_ways_of_solving_stand_side_by_side(solved):
    solved.click("Compare strategies")
    columns = solved.view.comparison.columns
    assert (columns["tools"].items[0].text(), columns["direct"].items[0].text()) == ("42", "40")


def test_a_summary_links_to_its_page_and_follows_edited_notes(user, ready, tmp_path):
    fact = "The bridge over the river was rebuilt in stone after the great flood."
    (tmp_path / "town.txt").write_text(f"{fact}\n\n{nonsense(500, 1)}")
    ready.reply = lambda request: (
        f"- {fact}\n" if request.grammar else f"{fact} Penguins adore the northern ballet season."
    )
    user.go("Summarise")
    user.drop(tmp_path / "town.txt")
    user.choose("Strategy", "Bullet notes")
    user.click("Summarise")
    view = user.view
    assert fact in user.reads() and "Unsupported" in user.reads() and fact in "".join(view.notes.notes.values())

    user.type(view.notes.cards.items[0].text, "- The mill closed in spring.")
    user.click("Run on with these notes")
    assert "The mill closed in spring." in ready.requests[-1].prompt.text

    user.click("p. 1")
    wait_until(lambda: view.viewer.canvas.pictures)
    assert view.viewer.canvas.quote_found and view.viewer.canvas.source.quote == fact
    user.pick_from_menu("Export", "Markdown…")
    user.answer_file_dialog(tmp_path / "out.md")
    assert "rebuilt in stone" in (tmp_path / "out.md").read_text(encoding="utf-8")

    user.click("Compare strategies")
    assert all("words" in column.items[0].text() for column in view.comparison.columns.values())
