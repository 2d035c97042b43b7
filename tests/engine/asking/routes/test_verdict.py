import math

import pytest
from support.scorecards import REPORT, reading_chooser, write

from citewell.engine.asking.routes.verdict import Signals, decide
from citewell.engine.base.settings import Settings
from citewell.engine.library.api import open_library
from citewell.engine.text.negation import denies
from citewell.engine.text.refusals import is_refusal

POLICY = "Does the company publish a whistleblowing policy?"


@pytest.fixture
def library(scripted, tmp_path):
    scripted.chooser = reading_chooser
    with open_library(Settings(), docs=[write(tmp_path / "report.txt", REPORT)]) as opened:
        yield opened


def test_yes_and_no_carry_a_quote(library):
    yes, no = decide(POLICY, library), decide("Does the company buy renewable electricity?", library)
    assert yes.text == f"YES. {REPORT.splitlines()[0]}" and yes.sources[0].quote in REPORT
    assert no.text.startswith("NO. ") and no.answered and "does not buy" in no.sources[0].quote
    assert min(yes.confidence, no.confidence) > 0.5


def test_an_off_topic_question_is_refused_without_the_model(library, scripted):
    answer = decide("Are solar panels fitted?", library)
    assert is_refusal(answer.text) and not (answer.answered or answer.sources or scripted.questions)


@pytest.mark.parametrize("lean", [-4, 0, 6])
@pytest.mark.parametrize("supported", [True, False])
def test_a_models_own_lean_is_taken_out(library, scripted, lean, supported):
    def leaning(prompt, options):
        shown = supported if POLICY in prompt.text else reading_chooser(prompt, options)[0] > 0.5
        yes = 1 / (1 + math.exp(-lean - (2 if shown else -2)))
        return [yes, (1 - yes) / 3, (1 - yes) * 2 / 3]

    scripted.chooser = leaning
    assert decide(POLICY, library).text.startswith("YES") == supported


def test_weak_evidence_needs_more_support_and_relevance_cannot_overrule_the_model():
    assert Signals(relevance=0, support=1).probability() > 0.5 > Signals(relevance=-6, support=1).probability()
    assert Signals(-3, 1, nearness=0.3).probability() > 0.5 > Signals(-3, 1, nearness=-0.3).probability()
    assert Signals(relevance=5, support=1, nearness=-0.4).probability() > 0.5
    assert Signals(relevance=10, support=-3).probability() < 0.5 < Signals(relevance=-6, support=15).probability()


@pytest.mark.parametrize(
    ("sentence", "question", "expected"),
    [
        ("We have no ethics code.", "Does the firm have an ethics code?", True),
        ("Our ethics code does not allow gifts.", "Does the firm have an ethics code?", False),
        ("We do not test on animals.", "Does the firm never test on animals?", False),
        ("Uzņēmumam nav ētikas kodeksa.", "Vai uzņēmumam ir ētikas kodekss?", True),
        ("Uzņēmums nešķiro atkritumus.", "Vai uzņēmums šķiro atkritumus?", True),
        ("Tas ir daļa no uzņēmuma ētikas kodeksa.", "Vai uzņēmumam ir ētikas kodekss?", False),
    ],
)
def test_denials(sentence, question, expected):
    assert denies(sentence, question) == expected
