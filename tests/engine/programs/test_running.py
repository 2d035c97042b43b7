from importlib.metadata import EntryPoint
from itertools import pairwise

import pytest
from support.scripted import ScriptedModel

from citewell.engine.base.jobs import Job
from citewell.engine.programs.driving import drive, drive_one
from citewell.engine.programs.program import Program, Step
from citewell.engine.programs.running import Run
from citewell.engine.programs.task_library import Demonstrations
from citewell.engine.programs.tools import Tool, Toolbox, ToolContext, toolbox

CODE, END = " [generate python code]", " [EOQ]"
EDITED = "Input: Sum?\nQ1: [generate python code]\n#1: print(2 + 3)\nQ2: [execute code] #1\n#2: 4\n"


class Shout(Tool):
    name = "shout"
    description = "text: gives it in capitals"

    def run(self, argument, context):
        return argument[0].upper() + argument[1:].upper()


def new_run(program=None, shown=(), max_steps=8, **options):
    program = program or Program("Work it out.")
    return Run(program, Demonstrations(shown), Toolbox.standard(), ToolContext(), max_steps=max_steps, **options)


def solved(*replies, **options):
    model = ScriptedModel(*replies)
    solution = drive_one(new_run(**options), model, Job())
    assert not model.replies
    assert Program.parse(str(solution.program)) == solution.program
    return solution, model


def test_a_tools_output_is_appended_and_each_prompt_extends_the_last():
    solution, model = solved(" [think step by step]", " Multiply.", CODE, " print(6 * 7)\nQ3: invented", END, " 42")
    assert [step.output for step in solution.steps] == ["Multiply.", "print(6 * 7)", "42"]
    assert (solution.answer, solution.reason) == ("42", "")
    prompts = [request.prompt.text for request in model.requests]
    assert all(later.startswith(earlier) for earlier, later in pairwise(prompts))


def test_the_grammar_offers_only_tools_that_can_run():
    grammar = solved(END, " 1")[1].requests[0].grammar
    assert '"list-keys"' in grammar and '"search"' not in grammar and "EOQ" not in grammar


def test_an_error_goes_back_to_the_model():
    solution, model = solved(CODE, " print(six * 7)", " print(6 * 7)", END, " 42")
    assert "NameError" in model.requests[2].prompt.prefill
    assert model.requests[2].grammar and not model.requests[1].grammar
    assert [step.failed for step in solution.steps] == [False, True, False, False]


def test_code_that_keeps_failing_ends_with_a_reason():
    solution, _ = solved(CODE, " 1 / 0", " 2 / 0", " 3 / 0", " 5")
    assert solution.answer == "5" and "guess" in solution.reason


def test_a_repeated_call_is_cut_short():
    solution, _ = solved(" [list-keys]", " [List_Keys]", " none")
    assert len(solution.steps) == 1 and "repeated" in solution.reason


def test_memory_tools_and_reading_again_after_a_write():
    calls = [" [write] (a) one", " [read] a", " [write] (A) two", " [read] a", " [write] (b) #4", " [List_Keys]"]
    solution, _ = solved(*calls, " [read] c", END, " #4")
    assert [step.output for step in solution.steps[:6]] == ["", "one", "", "two", "", "a, b"]
    assert solution.steps[6].failed and "a, b" in solution.steps[6].output
    assert solution.answer == "two"


def test_a_write_with_no_text_is_an_error_and_keeps_the_note():
    solution, _ = solved(" [write] (a) one", " [write] (a)", " [read] a", END, " #3")
    assert solution.steps[1].failed and solution.answer == "one"


def test_the_step_limit_still_gives_an_answer():
    solution, _ = solved(" [read] a", " [read] b", " [read] c", " unknown", max_steps=2)
    assert (len(solution.steps), solution.answer) == (2, "unknown") and "limit of 2" in solution.reason


def test_without_tools_the_model_plays_them():
    assert solved(CODE, " print(6 * 7)", " 41", END, " 41", mode="no-tools")[0].steps[1].output == "41"


def test_edited_code_is_run_again_and_what_followed_is_redone():
    program = Program.parse(EDITED + "Q3: [double] #2\n#3: 8\nAns: 8")
    solution, _ = solved(" 10", END, " 10", program=program, recheck=True)
    assert [step.output for step in solution.steps[1:]] == ["5", "10"]


def test_a_persons_answer_stands_when_the_code_gives_what_it_gave():
    program = Program.parse(EDITED.replace("#2: 4", "#2: 5") + "Ans: five")
    assert solved(program=program, recheck=True)[0].answer == "five"


def test_a_call_that_every_demonstration_makes_is_not_asked_for():
    shown = (Program.parse(EDITED + "Ans: 4"),) * 2
    assert solved(" print(7 / 2 * 2)", shown=shown)[0].answer == "7"


def test_demonstrations_make_way_and_a_task_too_long_fails_alone():
    shown = (Program("long " * 300, (Step("note", "", "x"),), "1"),)
    model = ScriptedModel(reply=lambda request: " 9" if request.prompt.prefill.endswith("Ans:") else END)
    model.context_size = 200
    solutions = dict(drive([new_run(shown=shown), new_run(Program("word " * 300))], model, Job()))
    assert solutions[0].answer == "9"
    assert solutions[1].answer == "" and "context_size" in solutions[1].reason


def test_a_tool_can_come_from_an_entry_point(monkeypatch, caplog):
    entries = [EntryPoint(name, f"{__name__}:{name}", "citewell.tools") for name in ("Shout", "Missing")]
    monkeypatch.setattr(toolbox, "entry_points", lambda group: entries)
    solution, model = solved(" [shout]", " [shout] hey", END, " HEY", shown=(Program.parse(EDITED + "Ans: 4"),) * 2)
    assert [step.output[:17] for step in solution.steps] == ["Error: IndexError", "HEY"]
    assert "[shout] text: gives it in capitals" in model.requests[0].prompt.text
    assert "Missing" in caplog.text


def test_a_tool_needs_a_description(monkeypatch):
    monkeypatch.setattr(Shout, "description", "")
    with pytest.raises(TypeError, match="Shout needs a description"):
        Toolbox([Shout()])
