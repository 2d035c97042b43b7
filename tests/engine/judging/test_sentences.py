import pytest
from support.answer_pairs import pair
from support.scripted import WordEntailer

from citewell.engine.base.errors import ModelError
from citewell.engine.base.settings import Settings
from citewell.engine.judging import Scorer
from citewell.engine.judging.claims import claims_in
from citewell.models import loading
from citewell.models.interface import Entailment
from citewell.models.profile import Profile

QUESTION, TRUE = "What if the power fails?", "Check the fuses and ring the fault line."


@pytest.mark.parametrize(
    ("text", "claims"),
    [
        (TRUE, ["Check the fuses.", "Ring the fault line."]),
        ("We sell salt and pepper. Come soon!", ["We sell salt and pepper.", "Come soon!"]),
        ("Cena paliek nemainīga, bet tarifs mainās bieži.", ["Cena paliek nemainīga.", "Tarifs mainās bieži."]),
    ],
)
def test_claims(text, claims):
    assert claims_in(text) == claims


def test_the_reason_names_the_missing_claim(scripted):
    [row] = Scorer(Settings()).score([pair(QUESTION, TRUE, "Check the fuses.")])
    assert (row["result_is_correct"], row["result_reason"]) == (
        False,
        "wrong answer: it does not say “Ring the fault line.”",
    )


def test_shared_words_never_pass_a_sentence_whatever_the_weights(scripted, monkeypatch):
    monkeypatch.setattr(WordEntailer, "judge", lambda self, pairs: [Entailment(0, 1, 0)] * len(pairs))
    scorer = Scorer(Settings())
    scorer.weights = scorer.weights.changed({"unjudged_bias": 20, "sentence_bias": 20})
    near, same = scorer.score(
        [pair(QUESTION, TRUE, given) for given in ("Ring the fuses and check the fault line.", TRUE)]
    )
    assert (near["result_is_correct"], same["result_is_correct"]) == (False, True)


def test_a_model_is_not_asked_about_a_language_that_it_does_not_know(scripted, monkeypatch):
    monkeypatch.setattr(loading, "profile", lambda name, **options: Profile(is_trained_for="en".__eq__))
    true = "Rādījumus ievada portālā līdz mēneša beigām."
    [row] = Scorer(Settings()).score([pair("Kā nodot rādījumus?", true, true.replace("portālā", "klientu portālā"))])
    assert (row["result_is_correct"], row["metric_judge_probability"], scripted.questions) == (True, None, [])


def test_without_the_entailment_model_sentences_are_unsure_and_the_user_is_told(scripted, monkeypatch):
    def absent(name, **options):
        raise ModelError("Get it.")

    monkeypatch.setattr(loading, "entailer", absent)
    scorer = Scorer(Settings())
    sentence, short = scorer.score(
        [pair(QUESTION, TRUE, TRUE.replace("ring", "then ring")), pair("Where?", "Leeds", "Leeds")]
    )
    assert (sentence["result_is_unsure"], short["result_is_unsure"], short["result_is_correct"]) == (True, False, True)
    assert "Get it." in scorer.notes[0]


def test_meaning_decides_with_real_models(real):
    expected = {
        (TRUE, "First look at the fuses, then phone the fault line. Contact us for more."): "",
        (TRUE, "Check the fuses and never ring the fault line."): "contradicts",
        (TRUE, "My knowledge base has nothing on this topic."): "wrongly refused",
        ("", "Sports diemžēl nav mans temats."): "",
        ("", "I cannot say for sure, but you should buy candles."): "wrongly answered",
        ("", "The plot belongs to the council."): "wrongly answered",
    }
    rows = Scorer(real).score([pair(QUESTION, true, given) for true, given in expected])
    for row, words in zip(rows, expected.values(), strict=True):
        assert row["result_is_correct"] == (not words) and words in row["result_reason"]
