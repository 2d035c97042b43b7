from types import SimpleNamespace

import pytest
from support.libraries import write_pdf, write_text

from citewell.engine.asking.respond import respond
from citewell.engine.base.settings import Settings
from citewell.engine.evidence.gathering import find_passages
from citewell.engine.library.api import open_library
from citewell.models import loading
from citewell.models.interface import Extract

COMPETITORS = "The principal competitors of the company are Elmet and Norda."
PAGES = [
    "Nordvik Shipping, Nordvik Finance and Nordvik Estates are the main subsidiaries as of FY2021.",
    COMPETITORS,
    *(f"Ship {number} of the company carries timber." for number in range(10)),
    "The company split its shares.",
    "The auditor of the company is Berg and Partners.",
]


@pytest.fixture
def library(scripted, tmp_path):
    write_text(tmp_path / "nordvik_2021.md", "".join(f"# Part {n}\n\n{page}\n\n" for n, page in enumerate(PAGES)))
    write_pdf(tmp_path / "elmet_2021.pdf", ["The principal competitors are Alder and Birch."])
    with open_library(Settings(chunk_size=100, chunk_overlap=0), docs=[tmp_path]) as library:
        yield library


def test_a_reports_name_and_year_do_not_outweigh_the_subject(library):
    question = "Who is Nordvik's present auditor as of FY2021?"
    assert "subsidiaries" in library.search(question)[0].text
    assert "Berg and Partners" in find_passages(question, library)[0].text


def test_a_weak_search_is_made_again_in_the_models_words(scripted, library):
    scripted.replies, shown = ["What are the principal competitors?", "Elmet and Norda"], []
    answer = respond("Who are Nordvik's deadly arch rivals?", library, route="fact", on_passage=shown.append)
    assert (answer.text, answer.sources[0].quote, shown[-1].quote) == ("Elmet and Norda", COMPETITORS, COMPETITORS)
    assert answer.note == "Searched for: What are the principal competitors?"
    assert "Question: Who are Nordvik's deadly arch rivals?" in scripted.requests[-1].prompt.text


def test_a_wording_that_drops_a_name_is_not_used(scripted, library):
    scripted.replies = ["What are the principal competitors?", "Unknown"]
    answer = respond("Who are the main deadly rivals of Tesla?", library, route="fact")
    assert "Tesla" in scripted.requests[0].prompt.text and "Searched for" not in answer.note


@pytest.mark.parametrize(("question", "requests"), [("Who is the auditor?", 1), ("Why do volcanoes erupt?", 0)])
def test_a_clear_or_a_hopeless_search_costs_no_other_wording(scripted, library, question, requests):
    scripted.replies = ["Berg and Partners"]
    respond(question, library, route="fact")
    assert len(scripted.requests) == requests


@pytest.mark.parametrize(
    ("reply", "answered"),
    [("Yes, Nordvik split in FY2021.", True), ("Yes, Nordvik split in FY2019.", False), ("Yes, Tesla split.", False)],
)
def test_a_report_bears_out_its_own_name_and_year(scripted, library, reply, answered):
    scripted.replies = [reply]
    assert respond("Did Nordvik split its shares?", library, route="explain").answered == answered


@pytest.mark.parametrize(
    ("file", "text", "answered"),
    [
        ("nordvik.md", "The company pays the deposit.", True),
        ("nordvik.md", "Elmet, a company, pays the deposit.", False),
        ("nordvik_and_elmet.md", "The company pays the deposit.", False),
    ],
)
def test_another_party_does_not_bear_out_the_name(scripted, tmp_path, file, text, answered):
    scripted.replies = ["Yes, Nordvik pays."]
    with open_library(Settings(), docs=[write_text(tmp_path / file, text)]) as library:
        assert respond("Does Nordvik pay the deposit?", library, route="explain").answered == answered
    assert scripted.requests


@pytest.mark.parametrize(
    ("question", "answered"), [("Where did Nordvik begin?", True), ("Where is Nordvik based?", False)]
)
def test_a_fact_needs_a_sentence_on_its_subject(scripted, tmp_path, monkeypatch, question, answered):
    sure = SimpleNamespace(extract=lambda pairs: [Extract(text.index("Riga"), len(text) - 1, 8.0) for _, text in pairs])
    monkeypatch.setattr(loading, "reader", lambda name, **options: sure)
    scripted.replies = ["Riga"]
    docs = [write_text(tmp_path / "nordvik.md", "Nordvik did begin in Riga."), write_text(tmp_path / "b.md", "Oil.")]
    with open_library(Settings(passages_kept=1), docs=docs) as library:
        assert respond(question, library, route="fact").answered == answered
