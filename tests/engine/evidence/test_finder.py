import pytest
from support.libraries import write_pdf, write_text

from citewell.engine.base.settings import Settings
from citewell.engine.evidence.finder import Finder
from citewell.engine.evidence.searching import search_as_typed
from citewell.engine.library.api import open_library

TERMS = """# Hire terms

## 1. Drivers

1.1 The Road Safety Unit (RSU) checks every licence.

1.2 These are barred:

- Anyone under sixteen
- Drivers with a foreign licence
- Learners

## 2. Money

2.1 The deposit is returned within ten days, except as set out in clause 3.2.

2.10 Fuel is charged by the litre.

## 3. Damage

3.1 Scratches are free.

3.2 A broken windscreen is paid for first.

## 4. Contacts

Anna Berg leads the Road Safety Unit.
"""


@pytest.fixture
def found(scripted, tmp_path):
    def found(question, text=TERMS, path=None, size=2000, passages=1, **settings):
        path = path or write_text(tmp_path / "terms.md", text)
        with open_library(Settings(**settings), docs=path) as library:
            finder = Finder(search_as_typed(question, library), library)
            first = finder.first(size, passages)
            return ["\n".join(each.text for each in one) for one in (first, finder.more(finder.search.hits, 5000, 9))]

    return found


def test_an_item_comes_with_the_words_that_open_its_list(found):
    first, _ = found("What about drivers with a foreign licence?", chunk_size=50, chunk_overlap=0)
    assert "These are barred:" in first and "foreign licence" in first and "Learners" in first


def test_a_clause_comes_with_the_exception_that_it_refers_to(found):
    first, _ = found("When is the deposit returned?")
    assert "ten days" in first and "windscreen" in first and "Scratches" not in first


@pytest.mark.parametrize(
    ("question", "there", "absent"),
    [
        ("What does clause 2.1 say?", "deposit", "Fuel"),
        ("Ko nosaka 2.10. punkts?", "Fuel", "deposit"),
        ("Section 3?", "windscreen", "Anna"),
    ],
)
def test_a_clause_is_found_by_its_number(found, question, there, absent):
    first, _ = found(question)
    assert there in first and absent not in first


def test_a_page_is_found_by_its_number(found, tmp_path):
    path = write_pdf(tmp_path / "a.pdf", ["See page 3 for the stock.", "Wages are paid monthly.", "Wear a helmet."])
    assert found("What is on page 3?", path=path)[0].splitlines() == ["Page 3 covers: Wear a helmet.", "Wear a helmet."]


def test_an_acronym_is_searched_for_with_its_meaning(found):
    assert "Anna Berg" in found("Who leads the RSU?")[0]


def test_the_second_reading_holds_nothing_of_the_first(found):
    first, second = found("When is the deposit returned?")
    assert second and not set(first.splitlines()) & set(second.splitlines())


def test_a_table_is_shown_whole_and_as_printed(found):
    rows = "".join(f"| Ferry {letter} | {number} |\n" for number, letter in enumerate("ABCDEFGH"))
    text = f"Fares in euros:\n\n| Ferry | Fare |\n| --- | --- |\n{rows}"
    lines = found("What is the fare of Ferry G?", text, chunk_size=60, chunk_overlap=0)[0].splitlines()
    assert lines[:3] == ["Fares in euros:", "Ferry | Fare", "Ferry A | 0"] and len(lines) == 10


def test_another_partys_contract_is_no_evidence(found, tmp_path):
    write_text(tmp_path / "all" / "elmet_lease.txt", "Elmet rents the yard. The rent is 900 euros.")
    write_text(tmp_path / "all" / "norda_lease.txt", "Norda rents the shed. Norda must carry insurance.")
    assert "insurance" not in "".join(found("What insurance must Elmet carry?", path=tmp_path / "all", passages=3))
