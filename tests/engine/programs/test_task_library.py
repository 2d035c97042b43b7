import re

import pytest

from citewell.engine.base.errors import InputError
from citewell.engine.programs import choosing
from citewell.engine.programs.choosing import Chooser
from citewell.engine.programs.program import EXECUTE_CODE, Program, Step
from citewell.engine.programs.sandbox import ConfinedPython, SafeInterpreter
from citewell.engine.programs.task_library import load_tasks, remove_task, save_program, saved_folder
from citewell.engine.programs.tools import Toolbox, ToolContext, code


def fee(amount, answer="1"):
    return Program(f"What is the berth fee for a barge of {amount} tonnes?", (Step("rule", "", "By weight."),), answer)


def test_the_library_covers_five_groups_and_its_files_round_trip():
    tasks = load_tasks()
    assert len(tasks) >= 15
    assert {task.group for task in tasks} == {"arithmetic", "code", "search", "strings", "reasoning"}
    for task in tasks:
        assert "\n\n".join(map(str, task.programs)) + "\n" == task.path.read_text(encoding="utf-8")


@pytest.mark.parametrize("narrow", [False, True])
def test_every_demonstrations_code_prints_what_it_shows(narrow, monkeypatch):
    if narrow:
        monkeypatch.setattr(code, "default_sandbox", SafeInterpreter)
    full_python = isinstance(code.default_sandbox(), ConfinedPython)
    tools = Toolbox.standard()
    for program in (program for task in load_tasks() for program in task.programs):
        for number, step in enumerate(program.steps):
            if step.calls(EXECUTE_CODE) and (full_python or not re.search("sympy|relativedelta", program.body)):
                assert tools.run(step, ToolContext(program.up_to(number))) == step


@pytest.mark.parametrize(
    ("text", "can_search", "task"),
    [
        ("Sort: pear apple fig", False, "strings/sorting"),
        ("(3 - -4) * 12 =", True, "arithmetic/expressions"),
        ("Liene sorts 40 letters a day. How many letters does she sort in 6 days?", True, "arithmetic/word-problems"),
        ("Jānim ir 5 āboli, viņš nopirka vēl 7. Cik ābolu viņam ir?", False, "arithmetic/word-problems-latvian"),
        ("Ein Heft kostet 2 Euro. Was kosten 14 Hefte?", False, "arithmetic/word-problems-german"),
        ("Remember that my cat is called Muris.", True, "reasoning/memory"),
        ("Who signed the lease?", False, "reasoning/open-questions"),
        ("Who signed the lease?", True, "search/"),
    ],
)
def test_demonstrations_suit_the_kind_of_task(text, can_search, task):
    (chosen,) = Chooser(load_tasks(), can_search=can_search).choose(Program(text)).names
    assert chosen.startswith(task)


def test_libraries_that_the_sandbox_lacks_are_neither_promised_nor_shown(monkeypatch):
    monkeypatch.setattr(code, "default_sandbox", SafeInterpreter)
    monkeypatch.setattr(choosing, "default_sandbox", SafeInterpreter)
    shown = [program for _, _, program in Chooser(load_tasks()).ranked(Program("Solve 2x = 4"))]
    assert len(shown) > 50
    assert not re.search("sympy|numpy|relativedelta", " ".join([code.ExecuteCode().description, *map(str, shown)]))


def test_a_saved_program_is_shown_for_its_kind_only_until_it_is_removed():
    save_program(fee(300), "Berth fees")
    chooser = Chooser(load_tasks())
    assert chooser.choose(fee(950)).programs[-1] == fee(300)
    assert chooser.choose(Program("What is 12 * 9?")).names == ("arithmetic/expressions",)
    remove_task("Berth fees")
    assert fee(300) not in Chooser(load_tasks()).choose(fee(950)).programs


def test_saving_adds_to_a_task_and_replaces_the_same_input():
    for program in (fee(1), fee(2), fee(1, "corrected")):
        path = save_program(program, "../fees")
    assert path.parent == saved_folder() / "saved"
    assert load_tasks()[-1].programs == (fee(2), fee(1, "corrected"))


def test_an_unfinished_program_is_not_saved():
    with pytest.raises(InputError, match="Run it on"):
        save_program(fee(1, None))


def test_a_mistyped_file_is_named_and_left_out(caplog):
    save_program(fee(1)).write_text("Input: x\nQ1: oops")
    assert not any(task.saved for task in load_tasks())
    assert "line 2" in caplog.text
