import pytest
from support.libraries import write_text

from citewell.engine.asking.respond import respond
from citewell.engine.base.settings import Settings
from citewell.engine.library.api import open_library

ELMET = """# Elmet plc

Revenue grew in the North, where revenue was $40 million in 2023.

## Parent company income statement

| | 2023 | 2022 |
|---|---|---|
| Revenue | 7 | 6 |

## Consolidated Statements of Operations ($ in millions, except per share data)

| | 2023 | 2022 |
|---|---|---|
| Product revenue | 900 | 700 |
| Total revenues | $1,200 | $1,000 |
| Cost of sales | (900) | (800) |
| Operating income | 120 | 50 |
| Net loss | 30 | 10 |
| Diluted loss per share | (0.25) | (0.08) |

## Consolidated Balance Sheets ($ in thousands)

| | 2023 | 2022 |
|---|---|---|
| Inventories, net | 100,000 | 90,000 |
| Total current assets | 500,000 | 400,000 |
| Total current liabilities | 200,000 | 0 |
"""
KOKS = """# SIA Koks

Uzņēmums ražo mēbeles un pārdod tās Latvijā un ārvalstīs.

## Peļņas vai zaudējumu aprēķins

| | 2023 EUR | 2022 EUR |
|---|---|---|
| Neto apgrozījums | 1 250 000 | 1 000 000 |
| Pārskata gada peļņa vai zaudējumi | (50 000) | 80 000 |
"""


@pytest.fixture
def library(scripted, tmp_path):
    write_text(tmp_path / "elmet.md", ELMET)
    write_text(tmp_path / "norda.md", ELMET.replace("Elmet", "Norda").replace("1,200", "1,500"))
    write_text(tmp_path / "scan_07.md", KOKS)
    scripted.replies = ["Unknown"] * 9
    with open_library(Settings(), docs=[tmp_path]) as library:
        yield library


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("What was Elmet's revenue in 2023?", "$1,200 million (2023)"),
        ("What was Elmet's revenue? Answer in billions.", "$1.2 billion (2023)"),
        ("What was Elmet's cost of sales in FY2022?", "$800 million (2022)"),
        ("What was Elmet's net income in 2023?", "-$30 million (2023)"),
        ("What was Elmet's EPS in 2023?", "-$0.25 (2023)"),
        ("What is Elmet's gross margin for 2022 and 2023?", "20% (2022); 25% (2023)"),
        ("What is Elmet's quick ratio in 2023?", "2 (2023)"),
        ("Elmet's inventory as a % of revenue, 2023", "8.3% (2023)"),
        (
            "How much did Elmet's revenue grow in 2023?",
            "It increased by $200 million (20%), from $1,000 million (2022) to $1,200 million (2023).",
        ),
        ("Kāds bija Koks neto apgrozījums 2023. gadā?", "1\u00a0250\u00a0000 EUR (2023 EUR)"),
        ("What was the net profit of Koks in 2023?", "-50,000 EUR (2023 EUR)"),
    ],
)
def test_a_figure_has_its_currency_scale_sign_and_period(library, question, expected):
    answer = respond(question, library)
    assert (answer.text, answer.route) == (expected, "figure")


def test_each_input_is_cited_and_the_working_shown(library):
    answer = respond("What is Elmet's gross margin in 2023?", library)
    assert [source.quote.partition(" | ")[0] for source in answer.sources] == ["Total revenues", "Cost of sales"]
    assert "(Total revenues $1,200 million − Cost of sales $900 million) / Total revenues" in answer.note


@pytest.mark.parametrize(
    "question",
    [
        "What was Elmet's revenue in the North in 2023?",
        "What was Elmet's revenue in Q4 2023?",
        "Why did Elmet's revenue grow?",
        "What was Apple's revenue in 2023?",
        "What was the revenue in 2023?",
        "What was Elmet's revenue in 2019?",
        "What was Elmet's current ratio in 2022?",
        "What was Elmet's free cash flow in 2023?",
        "What was Elmet's quick ratio in 2023? Define it as cash and cash equivalents over current liabilities.",
    ],
)
def test_what_the_statements_do_not_say_is_left_to_other_routes(library, question):
    assert not respond(question, library, route="figure").answered


def test_two_reports_are_compared_from_their_statements(library):
    answer = respond("Compare the revenue of Elmet and Norda.", library)
    assert answer.text.splitlines() == [
        "elmet.md: $1,200 million (2023)",
        "norda.md: $1,500 million (2023)",
        "The highest is in norda.md and the lowest in elmet.md; they differ by 300\u00a0000\u00a0000 $.",
    ]


def test_search_puts_the_lines_of_a_derived_figure_first(library):
    hit = library.search("What is Norda's working capital in 2023?")[0]
    assert hit.file == "norda.md"
    assert [row.partition(" | ")[0] for row in hit.text.splitlines()] == [
        "Total current assets",
        "Total current liabilities",
    ]
