import pytest
from support.libraries import write_text
from support.scorecards import REPORT, reading_reply

from citewell.engine.asking.respond import respond
from citewell.engine.base.settings import Settings
from citewell.engine.evidence.types import CONFIDENT
from citewell.engine.library.api import open_library
from citewell.models import loading
from citewell.models.profile import Profile

POLICY = "Does the company publish a whistleblowing policy?"


@pytest.fixture
def decide(scripted, tmp_path):
    def decide(question, text=REPORT):
        with open_library(Settings(), docs=[write_text(tmp_path / "a.txt", text)]) as library:
            return respond(question, library, route="verdict")

    scripted.reply = reading_reply
    return decide


@pytest.mark.parametrize(
    ("question", "text"),
    [
        (POLICY, "YES. The company publishes a whistleblowing policy for all employees."),
        ("Does the company buy renewable electricity?", "NO. The company does not buy renewable electricity."),
    ],
)
def test_what_is_stated_or_contradicted_has_the_quote_that_decides_it(decide, question, text):
    answer = decide(question)
    assert (answer.text, answer.sources[0].quote) == (text, text.partition(" ")[2])


def test_what_is_not_mentioned_is_neither(decide):
    assert decide("Does the company fit solar panels to warehouses?").outcome == "not_found"


def test_two_conditions_need_both(decide, scripted):
    scripted.conditions = ["Two\nDoes it promise to encrypt backups?\nDoes it promise to pseudonymise backups?"]
    scripted.replies = [" 1", " Yes", " None"]
    assert not decide("Does it promise to encrypt and pseudonymise backups?", "We promise to encrypt backups.").answered


@pytest.mark.parametrize(("figure", "opening"), [("500 kg", "NO."), ("250,000 kg", "YES."), ("500 litres", "I am not")])
def test_code_holds_a_figure_against_the_questions_limit(decide, scripted, figure, opening):
    scripted.choices = [[1, 0, 0]]
    answer = decide("Is the recycled waste at least 100 tonnes?", f"The recycled waste is at least {figure}.")
    assert answer.text.startswith(opening)


def test_where_the_model_is_weak_the_entailer_decides_and_the_verdict_is_doubtful(decide, scripted, monkeypatch):
    monkeypatch.setattr(loading, "profile", lambda name, **options: Profile(is_trained_for=lambda language: False))
    answer = decide(POLICY)
    assert answer.text.startswith("YES.") and answer.confidence < CONFIDENT and not scripted.requests
