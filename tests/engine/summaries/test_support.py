import pytest
from support.summaries import HARBOUR, document_of

from citewell.engine.summaries.support import SupportChecker

TEXTS = [sentence.text for block in document_of(*HARBOUR).blocks for sentence in block.sentences]
LATVIAN = ["Ostas kanāls tika padziļināts līdz 9,5 metriem.", "Dome nepalielināja ostas nodevas būvdarbu laikā."]


@pytest.mark.parametrize(
    ("sentence", "evidence"),
    [
        ("Ferry traffic rose by 40%.", {7}),
        ("The report describes how the channel was deepened to 9 metres.", {3}),
        ("Dredging deepened the channel, and a breakwater protects the berths.", {3, 5}),
        ("Harbour fees were not raised by the council.", {6}),
    ],
)
def test_a_restatement_finds_its_sentences(sentence, evidence):
    support = SupportChecker(TEXTS, "en").check(sentence)
    assert support.supported
    assert set(support.evidence) == evidence


@pytest.mark.parametrize(
    "sentence",
    [
        "Ferry traffic in the rebuilt harbour rose by 70% in two years.",
        "The council raised harbour fees during the works.",
        "The new breakwater does not protect the ferry berths from winter storms.",
        "The harbour won an international prize for its architecture.",
        "Penguins are flightless.",
        "...",
    ],
)
def test_a_wrong_number_a_flipped_negation_or_an_invention_has_no_support(sentence):
    assert not SupportChecker(TEXTS, "en").check(sentence).supported


@pytest.mark.parametrize(
    ("sentence", "supported"),
    [
        ("Ostas kanālu padziļināja līdz 9.5 metriem.", True),
        ("Būvdarbu laikā dome nodevas nepalielināja.", True),
        ("Būvdarbu laikā dome palielināja ostas nodevas.", False),
    ],
)
def test_latvian_endings_decimal_commas_and_negation(sentence, supported):
    assert SupportChecker(LATVIAN, "lv").check(sentence).supported is supported
