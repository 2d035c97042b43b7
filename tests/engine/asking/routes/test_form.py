import pytest
from support.libraries import write_text

from citewell.engine.asking.respond import respond
from citewell.engine.base.settings import Settings
from citewell.engine.library.api import open_library

BILL = """# Invoice

Issued by: {seller}

Bill to: Harbour Cafe

Invoice no. {number}

Pay by: 4 March 2024

| Item | Count | Amount |
|---|---|---|
| Flour | 3 | 60.00 |
| Yeast | 2 | 15.00 |

Balance: 90.75 EUR
"""


@pytest.fixture
def bill(tmp_path):
    return write_text(tmp_path / "bills" / "first.md", BILL.format(seller="Ogre Mill", number=812))


def ask(question, docs, settings=None, route="form"):
    with open_library(settings or Settings(), docs=docs) as library:
        return respond(question, library, route=route)


def test_a_value_is_found_under_another_label_and_cites_its_line(scripted, bill):
    scripted.replies = ["Ogre Mill"]
    answer = ask("Who is the supplier on the invoice?", bill, route=None)
    assert (answer.text, answer.route, answer.sources[0].quote) == ("Ogre Mill", "form", "Issued by: Ogre Mill")
    assert "Balance: 90.75 EUR" in scripted.requests[0].prompt.text


@pytest.mark.parametrize(
    ("question", "reply"),
    [
        ("Who is the supplier on the invoice?", "Ogre Bakery"),
        ("Who approved the invoice?", "Unknown"),
        ("When is the invoice due?", "Harbour Cafe"),
        ("What is the sum of the amounts of all items on the invoice?", "60.00"),
        ("What is the sum of the invoice's amounts without the yeast?", "90.75 EUR"),
    ],
)
def test_what_is_not_copied_or_must_be_worked_out_is_left_to_other_routes(scripted, bill, question, reply):
    scripted.replies = [reply]
    assert not ask(question, bill).answered
    assert scripted.requests


def test_among_several_forms_the_question_must_name_one(scripted, bill):
    write_text(bill.with_name("second.md"), BILL.format(seller="Talsi Dairy", number=977))
    scripted.reply = lambda request: "Talsi Dairy"
    assert not ask("Who is the supplier on the invoice?", bill.parent).answered
    assert not ask("Who is the supplier on invoice 555?", bill.parent).answered
    assert not scripted.requests
    assert ask("Who is the supplier on invoice 977?", bill.parent).sources[0].file == "second.md"


def test_prose_is_no_form(scripted, tmp_path):
    letter = "Date: 4 March 2024\n\nTo: Ilze\n\nRef: 12\n\n" + "The meeting is in May. " * 5
    assert not ask("When is the meeting?", write_text(tmp_path / "letter.md", letter)).answered
    assert not scripted.requests
