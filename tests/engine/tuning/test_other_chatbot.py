import tomllib
from pathlib import Path

import openpyxl
import pytest
from support.tuning import TOWNS, make_test_set

from citewell.engine.base.errors import InputError
from citewell.engine.tuning.api import tune

BOT = f"""
def reply(question, depth=1, style="=plain"):
    if depth == 3:
        raise ValueError("too deep")
    year = next(1800 + number for number, town in enumerate({TOWNS}) if f" {{town}} " in question)
    return str(year if depth == 4 else 1700)
"""


@pytest.fixture
def book(tmp_path, scripted):
    book = make_test_set(tmp_path)
    (tmp_path / "bot.py").write_text(BOT)
    (tmp_path / "space.toml").write_text('depth = { low = 2, high = 4, step = 1 }\nstyle = ["=plain", "warm"]')
    return book


def test_a_functions_arguments_are_searched_from_its_defaults(book, cli):
    options = ("--chatbot", f"{book.parent / 'bot.py'}:reply", "--space", book.parent / "space.toml")
    status, result, _ = cli("tune", book, *options)
    assert (status, result["verdict"], result["unseen_rows"]) == (0, "real gain", 8)
    assert (result["baseline"]["settings"], result["best"]["settings"]["depth"]) == ({"depth": 1, "style": "=plain"}, 4)
    assert [trial["score"] for trial in result["trials"] if trial["values"]["depth"] == 3] == [1, 1]
    assert tomllib.loads(Path(result["settings_file"]).read_text()) == {"parameters": result["best"]["settings"]}
    cells = [cell for row in openpyxl.load_workbook(book)[result["sheet"]].iter_rows() for cell in row]
    assert {cell.data_type for cell in cells if cell.value == "=plain"} == {"s"}
    # The chatbot may have changed since, so a finished search is not reused.
    assert not any(trial["reused"] for trial in cli("tune", book, *options, "--trials", 2)[1]["trials"])


@pytest.mark.parametrize(
    ("chatbot", "words"),
    [
        (lambda question: "1800", "takes no argument named depth"),
        (lambda question, depth=1, style="": 1 / 0, "answered none"),
    ],
)
def test_a_chatbot_that_cannot_be_tuned_leaves_the_workbook_as_it_is(book, chatbot, words):
    before = book.read_bytes()
    with pytest.raises(InputError, match=words):
        tune(book, chatbot=chatbot, space=book.parent / "space.toml")
    assert book.read_bytes() == before
