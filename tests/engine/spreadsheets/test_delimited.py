import pytest

from citewell.engine.base.errors import InputError
from citewell.engine.spreadsheets.delimited import decode_text, read_csv_rows

LATVIAN = "Jānis Bērziņš dzīvo Rīgā un strādā ķīmijas rūpnīcā."


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        *((LATVIAN, name) for name in ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1257")),
        ("Rīga", "cp1257"),
        ("Pilsēta;Cena\nLiepāja;5 €", "cp1257"),
        ("Atvaļinājums", "cp1257"),
        ("Ąžuolas auga prie upės.", "cp1257"),
        ("The naïve café owner paid £20 – “too much”.", "cp1252"),
        ("Le château est près de la forêt, ça va.", "cp1252"),
        ("Größe und Übung für Müller", "cp1252"),
        ("São Paulo não é a capital", "cp1252"),
        ("El niño comió jamón", "cp1252"),
        ("Договор вступает в силу с первого января.", "cp1251"),
    ],
)
def test_decodes_without_being_told_the_encoding(text, encoding):
    assert decode_text(text.encode(encoding)) == text


def test_a_word_pasted_from_an_older_program_does_not_spoil_the_rest():
    assert decode_text(LATVIAN.encode() + " café".encode("cp1252")) == LATVIAN + " café"


def test_line_ends_are_made_alike():
    assert decode_text(b"a\r\nb\rc\r\r\nd") == "a\nb\nc\nd"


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
