import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from citewell.engine.text.numbers import numbers_in, read_day, read_days, read_number


@pytest.mark.parametrize(
    ("text", "language", "numbers"),
    [
        ("twenty five", "en", [25]),
        ("1 200 000", "en", [1_200_000]),
        ("1\u00a0200\u202f000,5", "lv", [1_200_000.5]),
        ("1,200 tonnes", "en", [1200]),
        ("1,200 tonnas", "lv", [1.2]),
        ("1.200 Tonnen", "de", [1200]),
        ("2,5 miljoni eiro", "lv", [2_500_000]),
        ("fünfundzwanzig Tage", "de", [25]),
        ("zweitausenddreihundertvierzehn", "de", [2314]),
        ("3,4 Mio. Euro", "de", [3_400_000]),
        ("The elf came first.", "en", []),
        ("3*4 is not -2.5e-3, nor [7]", "en", [3, 4, -0.0025, 7]),
    ],
)
def test_numbers_in_text(text, language, numbers):
    assert numbers_in(text, language) == numbers


@pytest.mark.parametrize(
    ("cell", "value", "unit"),
    [
        ("1 200", 1200, ""),
        ("12,5 %", 12.5, "%"),
        ("$3.4m", 3_400_000, "$"),
        ("(250)", -250, ""),
        ("$(473)", -473, "$"),
        ("17 km", 17, "km"),
        ("−18", -18, ""),
        ("1.234,5 €", 1234.5, "€"),
    ],
)
def test_a_cell_is_a_number_with_its_unit(cell, value, unit):
    number = read_number(cell)
    assert (number.value, number.unit, number.is_ambiguous) == (value, unit, False)


@pytest.mark.parametrize("cell", ["", "n/a", "Route 66", "3-1", "<5", "12:30", "2020-04-03", "XL", "First"])
def test_other_cells_are_no_numbers(cell):
    assert read_number(cell) is None


def test_only_a_language_settles_a_mark_before_three_digits():
    assert read_number("1,500").is_ambiguous
    assert read_number("1,500").value == 1500
    assert read_number("1,500", "en").readings == (1500,)


@pytest.mark.parametrize("cell", ["2020-04-03", "03.04.2020", "3 April 2020", "2020. gada 3. aprīlī", "3. April 2020"])
def test_days(cell):
    assert read_day(cell) == datetime.date(2020, 4, 3)


def test_a_day_that_may_be_two_is_not_guessed():
    assert len(read_days("03/04/2020")) == 2
    assert read_day("03/04/2020") is None
    assert read_day("31.02.2020") is None


@given(st.integers(-(10**12), 10**12), st.sampled_from([("en", ","), ("lv", " "), ("de", ".")]))
def test_grouped_whole_numbers_read_back(number, style):
    language, mark = style
    assert read_number(f"{number:,}".replace(",", mark), language).value == number
