import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.libraries import sample_folder, write_text
from support.scripted import WordReranker

from citewell.engine.base.settings import Settings
from citewell.engine.library.api import open_library
from citewell.engine.library.cards import Card
from citewell.engine.library.naming import named_in
from citewell.models import loading

KEYWORDS_ALONE = Settings(keyword_weight=1, reranker="none")
FILES = {
    1: "Nordvik_annual_report_2021.pdf",
    2: "Nordvik_annual_report_2022.pdf",
    3: "GreenHarbour2022.pdf",
    4: "steam_engines.docx",
}


def steer(question, language, files):
    return named_in(question, language, [Card(identity, name) for identity, name in files.items()])


@pytest.fixture
def keywords(scripted, tmp_path):
    write_text(tmp_path / "stock.txt", "The depot holds 12,500 crates.")
    with open_library(KEYWORDS_ALONE, docs=[sample_folder(tmp_path)]) as library:
        yield library


def test_keywords_see_through_inflection_spelling_and_notation(keywords):
    expected = {
        "darbinieku": ("dārzi.txt", 1),
        "noliktavas aboliem": ("dārzi.txt", 1),
        "fb204": ("harbour.pdf", 3),
        "FB-204": ("harbour.pdf", 3),
        "12 500": ("stock.txt", 1),
        "lihgthouse": ("harbour.pdf", 1),
    }
    assert {query: (hit.file, hit.page) for query in expected for hit in keywords.search(query, 1)} == expected


def test_any_query_is_plain_text(keywords):
    @given(st.lists(st.sampled_from(['"', "NEAR(", "*", "OR", "body:", "-", "'", "^", ";--", "\0", "ē", "字"])))
    def check(noise):
        assert keywords.search(" ".join([*noise, "ferry"]))[0].page == 2

    check()


@pytest.mark.parametrize(
    ("question", "documents", "firm"),
    [
        ("What did Nordvik earn?", {1, 2}, True),
        ("What did Nordvik earn in FY2021?", {1}, True),
        ("What did Nordivk's board decide in 2022?", {2}, True),
        ("Who runs Green Harbour?", {3}, True),
        ("What was the profit in 2021?", {1}, True),
        ("What does steam_engines.docx say of coal?", {4}, True),
        ("What does a steam engine burn?", {4}, False),
        ("What does the annual report say?", set(), False),
    ],
)
def test_steering(question, documents, firm):
    named = steer(question, "en", FILES)
    assert (named.documents, named.firm) == (documents, firm)


@pytest.mark.parametrize(
    ("question", "documents"),
    [("What did JnJ sell?", {1}), ("Who audits BofA?", {2}), ("Who runs IBM?", {3}), ("Who is the CEO?", set())],
)
def test_initials_name_a_document(question, documents):
    files = {1: "JOHNSON_JOHNSON_2023_8K.pdf", 2: "Bank of America report.pdf", 3: "InternationalBusinessMachines.pdf"}
    assert steer(question, "en", files).documents == documents


CONTRACTS = [
    Card(1, "elmet_supply_agreement.pdf", opening="Made between Elmet Oil and Norda Shipping of Riga."),
    Card(2, "vesta_supply_agreement.pdf", opening="Made between Vesta Mills and Norda Shipping of Riga."),
    Card(3, "scan_17.pdf", opening="This Lease is made between Kolka Estates and Birch Dental of Riga."),
    Card(4, "Terms v1.1.pdf"),
    Card(5, "Terms v2.0.pdf"),
]


@pytest.mark.parametrize(
    ("question", "documents", "subject"),
    [
        ("Which law governs the agreement of Elmet and Norda?", {1}, "Which law governs the agreement of"),
        ("When does Birch Dental pay its rent?", {3}, "When does pay its rent?"),
        ("Is Elmet's notice longer than Vesta's?", {1, 2}, "Is notice longer than"),
        ("Who is the landlord in Riga?", set(), "Who is the landlord in Riga?"),
        ("What was the fee in 1.1?", {4}, "What was the fee in 1.1?"),
    ],
)
def test_names_choose_documents_by_their_cards_and_then_leave_the_search(question, documents, subject):
    named = named_in(question, "en", CONTRACTS, lambda word: [c.id for c in CONTRACTS if word in c.opening.lower()])
    assert (named.documents, named.without_name(question)) == (documents, subject)


def test_a_lone_report_is_named_too():
    assert steer("Who runs Nordvik now?", "en", {1: "nordvik_2021.pdf"}).words == {"nordvik"}
    assert steer("Who runs Tesla now?", "en", {1: "nordvik_2021.pdf"}).words == set()


def test_a_year_leans_towards_a_file_of_that_year_among_unrelated_ones():
    named = steer("Why did costs fall in FY2023?", "en", {1: "nordvik_2021.pdf", 2: "elmet_2023.pdf", 3: "notes.txt"})
    assert (named.documents, named.firm) == ({2}, False)


def test_a_named_company_outranks_a_closer_wording(scripted, tmp_path):
    write_text(tmp_path / "Nordvik.txt", "Total revenue rose to 40 million.")
    write_text(tmp_path / "Ostra.txt", "The total revenue was 9 million.")
    with open_library(Settings(), docs=[tmp_path]) as library:
        for company in ("Nordvik", "Ostra"):
            assert library.search(f"What was the total revenue of {company}?")[0].file == f"{company}.txt"


def test_a_file_with_a_blank_name_is_known_by_its_folder_or_title(scripted, tmp_path):
    write_text(tmp_path / "Nordvik" / "report.txt", "Total revenue rose to 40 million.")
    write_text(tmp_path / "all" / "9f3ab1.md", "# Ostra Mills\n\n## Results\n\nTotal revenue fell to 2 million.")
    write_text(
        tmp_path / "all" / "Vesta.txt", "The total revenue of Vesta, a rival of Ostra and Nordvik, was 9 million."
    )
    with open_library(KEYWORDS_ALONE, docs=[tmp_path]) as library:
        for company, file in {"Nordvik": "report.txt", "Ostra": "9f3ab1.md"}.items():
            assert library.search(f"What was the total revenue of {company}?")[0].file == file


def test_an_english_reranker_is_kept_from_other_languages(scripted, tmp_path, monkeypatch):
    reranker = WordReranker()
    reranker.multilingual = False
    monkeypatch.setattr(loading, "reranker", lambda name, **options: reranker)
    with open_library(Settings(), docs=[sample_folder(tmp_path)]) as library:
        assert library.search("Kur atrodas birojs?")[0].relevance is None
        assert library.search("When does the ferry leave?", only=["harbour.pdf"])[0].relevance is not None


def test_a_question_finds_a_passage_in_another_language(real, tmp_path):
    with open_library(real, docs=[sample_folder(tmp_path)]) as library:
        assert library.search("How many employees work in the warehouse?")[0].file == "dārzi.txt"
        assert library.search("Cik maksā prāmja biļete?")[0].page == 2
