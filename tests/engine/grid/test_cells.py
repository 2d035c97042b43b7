import datetime

import pytest
from support.libraries import write_text

import citewell
from citewell.engine.evidence.bundles import bundled
from citewell.engine.grid.columns import Column


@pytest.fixture
def cell(scripted, tmp_path):
    def cell(text, kind, *replies, choices=()):
        scripted.replies = list(replies)
        columns = [Column("What does it give?", kind, choices)]
        return citewell.grid(columns=columns, docs=write_text(tmp_path / "a.txt", text)).cells[0]

    return cell


@pytest.mark.parametrize(
    ("text", "kind", "reply", "value", "unit"),
    [
        ("The total is $1,279.84 in all.", "amount", "$1,279.84", 1279.84, "USD"),
        ("Kopā apmaksai ir 1 279,84 EUR.", "amount", "1279.84", 1279.84, "EUR"),
        ("All prices are in EUR. The total is 319.00 now.", "amount", "319.00", 319, "EUR"),
        ("The cap is $2 million in a year.", "amount", "$2 million", 2e6, "USD"),
        ("Signed on the 2nd day of May 2019.", "date", "2 May 2019", datetime.date(2019, 5, 2), ""),
        ("Issued 03/04/2020 and due 25/04/2020.", "date", "03/04/2020", datetime.date(2020, 4, 3), ""),
        ("It renews for thirty (30) days.", "duration", "thirty (30) days", 30, "days"),
        ("It was sold by Norda Ltd to Elmet.", "name", "Norda Ltd", "Norda Ltd", ""),
        ("It was sold by Norda to Elmet.", "list", "Norda; Elmet", "Norda; Elmet", ""),
    ],
)
def test_a_value_is_read_from_its_quote(cell, text, kind, reply, value, unit):
    found = cell(text, kind, f"Answer: {reply}")
    assert (found.value, found.unit) == (value, unit)
    assert found.sources[0].quote in text


@pytest.mark.parametrize(
    ("kind", "reply"), [("amount", "$140"), ("date", "3 May 2019"), ("duration", "3 days"), ("name", "Borda Inc")]
)
def test_a_value_that_the_document_lacks_is_withheld(cell, kind, reply):
    found = cell("Norda billed $14 on 2 May 2019, due in 30 days.", kind, f"Answer: {reply}")
    assert (found.value, found.doubtful) == (None, True)


def test_a_date_that_can_be_read_two_ways_is_no_date(cell):
    found = cell("The invoice is dated 03/04/2020.", "date", "Answer: 03/04/2020")
    assert (found.value, found.doubtful) == ("3 April 2020 or 4 March 2020", True)


def test_a_date_is_worked_out_and_marked(cell):
    found = cell("It starts on 6 June 2019 and lasts 2 years.", "date", "Work:", " after(6 June 2019; 2 years)")
    assert (found.value, found.doubtful) == (datetime.date(2021, 6, 6), True)


def test_a_choice_that_the_document_does_not_name_is_doubtful(cell):
    found = cell("Both sides keep each other's secrets.", "choice", "Answer: mutual", choices=("mutual", "one-way"))
    assert (found.value, found.doubtful) == ("mutual", True)


def test_questions_share_a_reading_if_their_evidence_overlaps_and_fits():
    needs = [{1, 2, 3}, {7, 8}, {3, 4}, {4, 5, 6}]
    assert [each.questions for each in bundled(needs, len, room=4)] == [[0, 2], [1], [3]]
