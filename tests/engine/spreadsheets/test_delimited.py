import pytest

from citewell.engine.base.errors import InputError
from citewell.engine.spreadsheets.delimited import read_csv_rows


@pytest.mark.parametrize(
    "content",
    [
        'name,sum\n"Ozols, J.","1,5"\nLiepa,2\n',
        "name;sum\nOzols, J.;1,5\nLiepa;2",
        "name\tsum\r\nOzols, J.\t1,5\r\nLiepa\t2\r\n",
        "sep=|\nname|sum\nOzols, J.|1,5\nLiepa|2\n",
        '"name", "sum"\n"Ozols, J.", "1,5"\n"Liepa", "2"\n',
    ],
)
def test_finds_the_delimiter(tmp_path, content):
    (tmp_path / "a.csv").write_bytes(content.encode())
    assert read_csv_rows(tmp_path / "a.csv") == [["name", "sum"], ["Ozols, J.", "1,5"], ["Liepa", "2"]]


def test_one_column_keeps_its_commas_and_empty_rows_keep_their_numbers(tmp_path):
    (tmp_path / "a.csv").write_text("question\nWho?\n\nIf so, when?\nWhy?\nHow?\n")
    assert read_csv_rows(tmp_path / "a.csv") == [["question"], ["Who?"], [], ["If so, when?"], ["Why?"], ["How?"]]


def test_an_open_quote_is_named_instead_of_swallowing_rows(tmp_path):
    (tmp_path / "a.csv").write_text('a,b\n1,2\n3,"four\n5,6\n')
    with pytest.raises(InputError, match=r"a\.csv: row 3 opens a quotation mark"):
        read_csv_rows(tmp_path / "a.csv")


@pytest.mark.parametrize(
    "lines", [["Svars", "12,5", "7", "-0,25"], ["12,5", "7,25"], ["Cena, EUR", "1 200,50", "3,10 €"]]
)
def test_a_decimal_comma_does_not_split_a_lone_column(tmp_path, lines):
    (tmp_path / "a.csv").write_text("\n".join(lines), "utf-8")
    assert read_csv_rows(tmp_path / "a.csv") == [[line] for line in lines]


def test_two_columns_of_whole_numbers_stay_two(tmp_path):
    (tmp_path / "a.csv").write_text("day,ships\n12,5\n13,25\n")
    assert read_csv_rows(tmp_path / "a.csv")[1:] == [["12", "5"], ["13", "25"]]
