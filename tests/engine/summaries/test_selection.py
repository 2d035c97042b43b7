import tomllib

import pytest
from support.summaries import HARBOUR, document_of, nonsense

from citewell.engine.documents.types import Sentence
from citewell.engine.summaries.features import Candidate, candidates_of, count_words, describe
from citewell.engine.summaries.selection import select_sentences
from citewell.resources import resource_text


def chosen(document, words, language="en"):
    return [sentence.text for sentence in select_sentences(document, words, language)]


def test_purpose_and_conclusion_are_chosen_over_asides_in_reading_order():
    purpose, conclusion = chosen(document_of(*HARBOUR), 32)
    assert purpose.startswith("This report reviews")
    assert conclusion.startswith("In conclusion")


def test_a_point_made_twice_is_chosen_once():
    again = "In conclusion, we found that ferry traffic in the rebuilt harbour rose by 40% within two years."
    assert sum("40%" in text for text in chosen(document_of(*HARBOUR, again), 60)) == 1


def test_the_selection_has_about_the_length_asked_for():
    assert abs(count_words(" ".join(chosen(document_of(nonsense(3000, 1)), 200))) - 200) <= 6


def test_a_contract_gives_its_duties_rather_than_its_small_print():
    contract = document_of(
        "The Tenant shall pay the Landlord a rent of EUR 900 for the flat each month.",
        "The Landlord may terminate the lease of the flat with 60 days of written notice.",
        "The lease may be signed in counterparts by the Tenant and the Landlord.",
        "For further information about the flat the Tenant can visit the website of the Landlord.",
        headings=("Rent", "Termination", "Miscellaneous", "Contacts"),
    )
    assert [sentence.page for sentence in select_sentences(contract, 30, "en")] == [1, 2]


def test_headings_mark_an_overview_and_back_matter():
    pages = [nonsense(48, seed) for seed in range(3)]
    document = document_of(*pages, headings=("7. References", "Pumps", "Executive summary"))
    assert {sentence.page for sentence in select_sentences(document, 24, "en")} == {3}
    assert 1 not in {sentence.page for sentence in select_sentences(document, 84, "en")}


@pytest.mark.parametrize(
    ("text", "is_entry"),
    [
        ("[4] M. Ozols, J. Roux, K. Lee, Ferry traffic in rebuilt harbours, Port Studies 12 (2019).", True),
        ("Ozols, M., & Roux, J. (2019): Ferry traffic in rebuilt harbours, Port Studies 12.", True),
        ("M. Ozols, J. Roux, and K. Lee were elected to the board of the harbour.", False),
    ],
)
def test_an_entry_of_a_bibliography_is_known_without_its_heading(text, is_entry):
    assert describe([Candidate(Sentence(text, ()), ())], "en").columns["citation"].any() == is_entry


def test_latvian_cues_count():
    document = document_of(
        "Darbinieki otrdienās tikās mazajā istabā aiz vecās muitas ēkas. "
        "Skat. tabulu ar sūkņu numuriem pielikumā pēc pēdējās nodaļas. "
        "Šajā ziņojumā ir izvērtēta ostas pārbūve un tās galvenā ietekme uz satiksmi."
    )
    assert chosen(document, 12, "lv")[0].startswith("Šajā ziņojumā")


def test_a_table_of_numbers_still_gives_rows():
    assert chosen(document_of("1 2 3", "4 5 6", kind="table"), 50) == ["1 2 3", "4 5 6"]


def test_every_feature_has_exactly_one_weight():
    rules = tomllib.loads(resource_text("summary_ranking.toml"))
    features = describe(candidates_of(document_of(*HARBOUR), 20), "en").columns
    assert sorted([*rules["fitted"], *rules["set"]]) == sorted(features)
