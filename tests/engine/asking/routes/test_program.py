import pytest

from citewell.engine.asking.routes.program import work_out
from citewell.engine.base.settings import Settings
from citewell.engine.evidence.gathering import gather_evidence
from citewell.engine.library.api import open_library

QUESTION = "How many more visitors did the castle have than the zoo?"


@pytest.fixture
def answer(scripted, tmp_path):
    (tmp_path / "castle.txt").write_text("The castle had 5,400 visitors.")
    (tmp_path / "zoo.txt").write_text("The zoo had 3 150 visitors.")
    (tmp_path / "park.txt").write_text("The park had 77 visitors more than planned.")

    def ask(*replies, question=QUESTION):
        scripted.replies = list(replies)
        with open_library(Settings(), docs=[tmp_path]) as library:
            return work_out(question, gather_evidence(question, library), library, model=scripted)

    return ask


def test_the_answer_shows_its_steps_and_cites_the_figures_used(answer):
    found = answer(" [search] zoo visitors", " [generate python code]", " print(5400 - 3150)", " [EOQ]", " 2,250")
    assert found.text == "2,250" and "[execute code]" in found.program
    assert {source.file for source in found.sources} == {"castle.txt", "zoo.txt"}


@pytest.mark.parametrize(
    "replies",
    [
        (" [generate python code]", " print(5400 - 2999)", " [EOQ]", " 2401"),
        (" [generate python code]", " print(5400 - 3150)", " [EOQ]", " 9000"),
        (" [EOQ]", " 2250"),
        (" [EOQ]", " not found"),
    ],
)
def test_a_figure_from_nowhere_gives_no_answer(answer, replies):
    assert answer(*replies) is None


@pytest.mark.parametrize("code", [" print(5400 - 2999)", " castle = 5400\nzoo = 3150"])
def test_code_that_cannot_give_the_answer_ends_the_program(answer, scripted, code):
    assert answer(" [search] zoo visitors", " [generate python code]", code, " [EOQ]", " 3150") is None
    assert len(scripted.requests) == 3


def test_code_that_works_a_figure_out_need_not_print_it(answer):
    steps = " [search] zoo visitors", " [generate python code]", " more = 5400 - 3150", " [EOQ]", " 2,250"
    assert answer(*steps).text == "2,250"


def test_a_year_that_the_documents_lack_gives_no_answer(answer):
    steps = " [search] zoo visitors", " [generate python code]", " print(5400 - 3150)", " [EOQ]", " 2,250"
    assert answer(*steps) and answer(*steps, question=QUESTION.replace("?", " in 1999?")) is None


def test_a_comparison_must_name_one_side(answer):
    question, steps = (
        "Which had more visitors, the castle or the zoo?",
        (" [think step by step]", " 5,400 wins.", " [EOQ]"),
    )
    assert answer(*steps, " the castle", question=question).text == "the castle"
    assert answer(*steps, " Paris", question=question) is None


def test_a_side_named_without_a_figure_of_the_documents_gives_no_answer(answer):
    steps = " [think step by step]", " Castles are popular.", " [EOQ]", " the castle"
    assert answer(*steps, question="Which had more visitors, the castle or the zoo?") is None


def test_a_side_named_without_any_working_gives_no_answer(answer):
    assert answer(" [EOQ]", " the castle", question="Which had more visitors, the castle or the zoo?") is None
