import pytest
from support.libraries import write_text

from citewell.engine.base.settings import Settings
from citewell.engine.evidence.finder import Finder
from citewell.engine.evidence.searching import search_as_typed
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
    with open_library(Settings(), docs=[tmp_path]) as library:
        yield library


def rows_for(question, library):
    first = Finder(search_as_typed(question, library), library).first(2000, 3)[0]
    return first.excerpts if first.heading.startswith("Financial statements") else []


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("What was Elmet's revenue in 2023?", "2023: $1,200 million | 2022: $1,000 million"),
        ("What was Norda's revenue?", "2023: $1,500 million | 2022: $1,000 million"),
        ("What was Elmet's cost of sales in FY2022?", "2022: $800 million"),
        ("What was Elmet's net income in 2023?", "2023: -$30 million | 2022: -$10 million"),
        ("What was Elmet's EPS in 2022?", "2022: -$0.08"),
        ("What is Elmet's gross margin for 2022 and 2023?", "2023: 25.0% | 2022: 20.0%"),
        ("What is Elmet's quick ratio in 2023?", "2023: 2.00"),
        ("What was the net profit of Koks in 2023?", "2023: -EUR 50,000 | 2022: EUR 80,000"),
    ],
)
def test_a_figure_has_its_currency_scale_sign_and_year(library, question, expected):
    assert [row.text.partition(" | ")[2] for row in rows_for(question, library)] == [expected]


def test_a_ratio_cites_each_input_and_shows_its_formula(library):
    [row] = rows_for("What is Elmet's gross margin in 2023?", library)
    assert [source.quote.partition(" | ")[0] for source in row.sources] == ["Total revenues", "Cost of sales"]
    assert row.text.startswith("Gross margin ((Total revenues − Cost of sales) / Total revenues) |")


@pytest.mark.parametrize("question", ["What was Elmet's free cash flow in 2023?", "What was Elmet's revenue in 2019?"])
def test_what_the_statements_do_not_hold_gets_no_row(library, question):
    assert rows_for(question, library) == []
