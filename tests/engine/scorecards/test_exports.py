import openpyxl
import pymupdf
import pytest
from support.scorecards import answer_file, entry

import citewell
from citewell.engine.base.errors import InputError
from citewell.engine.scorecards import api

QUOTE = "Šķūnī <b>žāvē</b> ēdienu & ļauj ņemt ģērbu."


@pytest.fixture
def scorecard(tmp_path):
    quoted = {"source_contents": [QUOTE], "source_pages": ["gada-pārskats-2023.pdf-12-0"]}
    files = [
        answer_file(tmp_path / "Ābele.json", entry("A", 2, answer="=HYPERLINK(1)\x00", **quoted)),
        answer_file(tmp_path / "Bērzs.json", entry("A", 0, answer="UNKNOWN")),
    ]
    return citewell.score(answers=files)


def test_the_workbook_holds_text_as_text(scorecard, tmp_path):
    book = openpyxl.load_workbook(api.export(scorecard, tmp_path / "card.xlsx"))
    assert [cell.value for cell in book["Ranking"][2]][:4] == [1, "Ābele", 1, "Leadership"]
    assert (book["Scores"]["C2"].value.strip(), book["Scores"]["C2"].data_type) == ("=HYPERLINK(1)", "s")
    assert book["Heat map"]["C2"].fill.fgColor.rgb != book["Heat map"]["D2"].fill.fgColor.rgb
    assert {QUOTE, "gada-pārskats-2023.pdf, page 12"} <= {cell.value for cell in book["Evidence"][2]}


def test_the_report_shows_quotes_and_reviews(scorecard, tmp_path):
    scorecard = api.review(scorecard, scorecard.rows[1].main, 1, "Daļēji")
    with pymupdf.open(api.export(scorecard, tmp_path / "card.pdf")) as report:
        text = " ".join(" ".join(page.get_text() for page in report).split())
    for expected in (QUOTE, "page 12", "Heat map", "Ābele: 1.00, Leadership", "the model gave 0. Daļēji", "not found"):
        assert expected in text


def test_an_unknown_format_is_refused(scorecard, tmp_path):
    with pytest.raises(InputError, match=r"End the name with \.xlsx"):
        api.export(scorecard, tmp_path / "card.docx")
