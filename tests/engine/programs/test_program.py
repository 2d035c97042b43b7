import pytest
from hypothesis import given
from hypothesis import strategies as st

from citewell.engine.base.errors import InputError
from citewell.engine.programs.program import Program, Step

ROPE = """Task: Answer this high-school physics question.
Input: A rope pulls with 72 N at 35 degrees. What is the horizontal force?
Q1: [search] formula for the horizontal component of a force
#1: Fx = F * cos(theta)
Q2: [generate python code] Use Fx = F * cos(theta) with F = 72, theta = 35 degrees
#2: import math; print(72 * math.cos(math.radians(35)))
Q3: [execute code] #2
#3: 58.98
Q4: [EOQ]
Ans: 59 N"""

pieces = st.sampled_from(["\n", "\\", "Q2: [EOQ]", "#1:", "#2", "Ans: ", "Task:", "Input: ", " ", "ā", "[x]", "\t"])
texts = st.lists(pieces, max_size=8).map(lambda parts: "".join(parts).rstrip())
steps = st.builds(Step, st.sampled_from(["search", "List_Keys", "sub question"]), texts, st.none() | texts)


def test_text_round_trips():
    program = Program.parse(ROPE)
    assert [step.tool for step in program.steps] == ["search", "generate python code", "execute code"]
    assert (program.resolved("#3"), program.answer) == ("58.98", "59 N")
    assert str(program) == ROPE


@given(st.builds(Program, texts, st.lists(steps, max_size=4).map(tuple), st.none() | texts, texts))
def test_any_program_round_trips_whatever_its_texts_imitate(program):
    assert Program.parse(str(program)) == program


def test_text_from_a_windows_editor_reads_the_same():
    assert Program.parse("\ufeff\r\n" + ROPE.replace("\n", "  \r\n\r\n")) == Program.parse(ROPE)


def test_references_follow_when_a_step_is_deleted_from_the_text():
    lines = ROPE.splitlines()
    edited = Program.parse("\n".join(lines[:2] + lines[4:]))
    assert edited.steps[1].input == "#1"
    assert edited.steps == Program.parse(ROPE).without_step(1).steps


def test_references_follow_when_a_step_is_added():
    program = Program.parse(ROPE).with_new_step(1, Step("list-keys"))
    assert (program.steps[3].input, program.answer) == ("#3", None)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("hello", "line 1: a program starts with"),
        ("Input: x\nQ1: search it", "line 2: Q1: names no step"),
        ("Input: x\nand y\n#1: 5", "line 3: #1: is the output of no step"),
        (ROPE + "\nQ5: [read] a", "line 11: Q5: comes after the end"),
        (f"{ROPE}\n{ROPE}", "holds 2 programs"),
        ("", "holds 0 programs"),
    ],
)
def test_a_mistake_is_placed(text, message):
    with pytest.raises(InputError, match=f"mine.txt.*{message}"):
        Program.parse(text, "mine.txt")
