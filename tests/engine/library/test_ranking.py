import pytest
from support.libraries import write_pdf, write_text

from citewell.engine.base.settings import Settings
from citewell.engine.evidence.sentences import gather_evidence
from citewell.engine.library.api import open_library

CUSTOMERS = ("Alder", "Birch", "Cedar", "Dune", "Elm", "Fjord")


@pytest.mark.parametrize("name", ["Cedar Works", "cedar works"])
def test_a_name_in_the_text_picks_one_of_many_like_contracts(scripted, tmp_path, name):
    for number, customer in enumerate(CUSTOMERS):
        pages = [
            f"This agreement is made between the supplier and {customer} Works, the customer. "
            + "It has two parts. " * 35,
            f"Either side may end the agreement in writing. The notice period is {10 + number} days from the letter.",
        ]
        write_pdf(tmp_path / f"scan_{number}.pdf", pages)
    with open_library(Settings(), docs=[tmp_path]) as library:
        evidence = gather_evidence(f"What is the notice period for {name}?", library)
    assert {excerpt.source.file for excerpt in evidence.excerpts} == {"scan_2.pdf"}
    assert "12 days" in evidence.text


def test_a_question_in_another_language_is_searched_with_the_bridge(real, tmp_path):
    write_text(tmp_path / "a.txt", "An employee may end the contract by giving one month's notice in writing.")
    write_text(tmp_path / "b.txt", "The canteen serves hot meals between noon and two on every working day.")
    with open_library(real, docs=[tmp_path]) as library:
        assert library.for_language("en") is library
        assert library.for_language("lv").settings.embedder == real.bridge_embedder
        assert library.search("Kā darbinieks var uzteikt līgumu?")[0].file == "a.txt"
        assert library.search("Cikos ēdnīcā var paēst pusdienas?")[0].file == "b.txt"
