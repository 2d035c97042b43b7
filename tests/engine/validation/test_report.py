import pymupdf
import pytest
from support.workbooks import HEADER, make_book

from citewell.engine.base.errors import InputError
from citewell.engine.validation.api import validate

pytestmark = pytest.mark.usefixtures("scripted")
LANGUAGES = ("lv", "en", "de", "ru", "fr", "lt", "et")


@pytest.fixture
def book(tmp_path):
    question = "Kur ir <b>noliktava</b> " + "ļoti " * 40
    rows = [
        [f"t{at}", False, f"{question}{at}?", "Cēsīs", None, None, LANGUAGES[at % 7], None, f"k{at}"]
        for at in range(14)
    ]
    return make_book(tmp_path / "book.xlsx", rows, [*HEADER, "test_kind"])


def test_the_first_page_holds_the_figure_the_change_the_parts_and_the_worst_rows(book):
    validate(book, chatbot=lambda question: "Cēsīs", name="Before")
    run = validate(book, chatbot=lambda question: "Ogrē", name="After", report=book.with_name("report.pdf"))
    with pymupdf.open(book.with_name("report.pdf")) as pdf:
        first, second = (" ".join(page.get_text().split()) for page in pdf.pages(0, 2))
    low, high = run.interval
    for words in (
        f"{run.score:.1f} / 100",
        f"{low:.1f} to {high:.1f}",
        "Since Before",
        "Deutsch",
        "k13",
        "wrong answer",
    ):
        assert words in first
    assert second.startswith("Failed rows")


def test_a_web_page_shows_a_reply_as_text(book):
    validate(book, chatbot=lambda question: "<script>alert(1)</script>", report=book.with_name("report.html"))
    page = book.with_name("report.html").read_text("utf-8")
    assert "&lt;script&gt;" in page and "<script" not in page and "<b>noliktava" not in page


def test_a_bad_name_is_refused_before_the_run(book):
    with pytest.raises(InputError, match=r"\.pdf or \.html"):
        validate(book, chatbot=pytest.fail, report=book)
