import json

import pytest

import citewell
from citewell.engine.base.settings import Settings
from citewell.engine.programs.memory import memory_names
from citewell.engine.programs.solving import TOGETHER
from citewell.engine.programs.types import Solution

FIGS = "Una had 12 figs and ate 8 of them. How many figs does she have?"
RIGHT, ADDED, MULTIPLIED = (f" So she has {sum} figs." for sum in ("12 - 8 = 4", "12 + 8 = 20", "12 * 8 = 96"))
SLIPPED, NEGATIVE, FRACTION = (f" So she has {sum} figs." for sum in ("12 - 8 = 6", "8 - 12 = -4", "12 / 8 = 1.5"))


@pytest.mark.parametrize(
    ("workings", "attempts"),
    [
        ([RIGHT, RIGHT], ("4", "4")),
        ([SLIPPED, RIGHT], ("4", "4")),
        ([ADDED, RIGHT, RIGHT, RIGHT], ("20", "4", "4", "4")),
        ([ADDED, RIGHT, MULTIPLIED, RIGHT, FRACTION], ("20", "4", "96", "4", "1.5")),
        ([NEGATIVE, NEGATIVE, RIGHT, FRACTION, RIGHT], ("-4", "-4", "4", "1.5", "4")),
    ],
)
def test_the_commonest_result_is_kept_and_voting_ends_once_it_is_clear(scripted, workings, attempts):
    scripted.replies = [*workings, "never asked for"]
    solution = citewell.solve(FIGS)
    assert (solution.answer, solution.attempts, solution.agreeing) == ("4", attempts, attempts.count("4"))
    assert "12 - 8" in solution.steps[0].output
    assert Solution.from_dict(solution.to_dict()) == solution


def test_only_later_attempts_are_sampled_and_each_in_its_own_way(scripted):
    scripted.replies = [ADDED, RIGHT, RIGHT, RIGHT]
    citewell.solve(FIGS)
    assert [request.temperature > 0 for request in scripted.requests] == [False, True, True, True]
    assert len({request.seed for request in scripted.requests}) == 4
    assert len({request.prompt for request in scripted.requests}) == 1


@pytest.mark.parametrize(
    ("arguments", "replies"),
    [
        ({"task": FIGS, "settings": Settings(max_attempts=1)}, [ADDED]),
        ({"program": f"Input: {FIGS}\nQ1: [think step by step]\n#1:{ADDED}"}, []),
        ({"task": "What is 4 * 5?"}, [" print(4 * 5)"]),
    ],
    ids=["turned off", "a person's steps", "code alone"],
)
def test_there_is_no_vote(scripted, arguments, replies):
    scripted.replies = replies
    solution = citewell.solve(**arguments)
    assert (solution.answer, solution.attempts) == ("20", ())


def test_a_later_attempt_cannot_change_a_named_memory(scripted):
    scripted.replies = [" It is 4.", " [EOQ]", " 4", " It is 9.", " [write] (figs) 9", " [EOQ]", " 9"]
    solution = citewell.solve(FIGS, group="reasoning/open-questions", memory="home", settings=Settings(max_attempts=2))
    assert (solution.answer, solution.attempts, memory_names()) == ("4", ("4", "9"), [])


def test_a_waiting_row_takes_the_place_of_one_that_is_settled(cli, scripted, tmp_path, monkeypatch):
    rows = [{"input": f"{FIGS} ({number})", "answer": 4} for number in range(TOGETHER + 1)]
    (tmp_path / "rows.jsonl").write_text("\n".join(map(json.dumps, rows)))
    scripted.reply = lambda request: ADDED if "(0)" in request.prompt.text and not request.seed else RIGHT
    sizes, generate_many = [], scripted.generate_many
    monkeypatch.setattr(scripted, "generate_many", lambda many, cancel: sizes.append(len(many)) or generate_many(many))
    result = cli("solve", "--batch", tmp_path / "rows.jsonl")[1]
    assert (result["accuracy"], sizes) == (1, [TOGETHER, TOGETHER, 2, 2])
    assert result["rows"][0]["attempts"] == ["20", "4", "4", "4"]
