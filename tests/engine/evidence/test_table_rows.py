import pytest
from support.libraries import write_text

from citewell.engine.base.settings import Settings
from citewell.engine.evidence.gathering import gather_evidence
from citewell.engine.evidence.table_rows import for_years_asked
from citewell.engine.library.api import open_library
from citewell.engine.library.types import Query

ROW = "Sales | Unit: EUR | 2022: 2,019 | 2021: 870 | 2020: 655"


@pytest.mark.parametrize(
    ("question", "language", "shown"),
    [
        ("What were sales in 2021?", "en", "Sales | Unit: EUR | 2021: 870"),
        ("Kāds bija apgrozījums 2022. gadā?", "lv", "Sales | Unit: EUR | 2022: 2,019"),
        ("Did sales grow from 2021 to 2022?", "en", "Sales | Unit: EUR | 2022: 2,019 | 2021: 870"),
        ("What were sales from 2020 to 2022?", "en", ROW),
        ("Did sales grow in 2022?", "en", ROW),
        ("What were sales in 2019?", "en", ROW),
        ("What were sales?", "en", ROW),
        ("Stieg der Umsatz 2022?", "de", ROW),
    ],
)
def test_only_years_that_cannot_matter_are_left_out(question, language, shown):
    assert for_years_asked(ROW, Query(question, language)) == shown


def test_a_year_that_straddles_two_is_kept():
    row = "Sales | 2022/23: 912 | 2021/22: 870"
    assert for_years_asked(row, Query("What were sales in 2022?", "en")) == row


def test_the_user_is_still_quoted_the_whole_row(scripted, tmp_path):
    write_text(
        tmp_path / "sales.md", "| Product | 2022 | 2021 |\n|---|---|---|\n| Timber | 412 | 388 |\n| Paper | 97 | 104 |"
    )
    with open_library(Settings(), docs=[tmp_path]) as library:
        evidence = gather_evidence("What did timber earn in 2021?", library)
    best = max(evidence.excerpts, key=lambda excerpt: excerpt.score)
    assert "388" in best.text and "412" not in best.text
    assert "412" in best.source.quote


def test_rows_of_two_documents_do_not_run_together_under_one_heading(scripted, tmp_path):
    for name, timber, pulp in (("north", 412, 57), ("south", 98, 31)):
        table = f"| Product | 2022 |\n|---|---|\n| Timber sales | {timber} |\n| Timber pulp sales | {pulp} |"
        write_text(tmp_path / f"{name}.md", f"# Revenue\n\n{table}")
    with open_library(Settings(), docs=[tmp_path]) as library:
        evidence = gather_evidence("What were timber sales?", library)
    assert [excerpt.text.startswith("Revenue:") for excerpt in evidence.excerpts] == [True, False, True, False]
