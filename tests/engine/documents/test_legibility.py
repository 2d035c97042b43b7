import pytest
from support.pdfs import read_painted

from citewell.engine.documents.reader import read_document

LATVIAN = "Šis līgums stājas spēkā pirmajā aprīlī. Samaksa jāveic trīsdesmit dienu laikā pēc rēķina saņemšanas."
FRENCH = "Le maître d'hôtel a reçu un gâteau du château, bien sûr, et il paraît que le garçon l'a goûté avant le dîner du soir, à l'entrée de la grande salle des fêtes."  # noqa: E501


def warnings(tmp_path, content):
    (tmp_path / "a.txt").write_bytes(content)
    return " ".join(read_document(tmp_path / "a.txt").warnings)


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("この契約は二千二十五年四月一日から有効です。支払いは三十日以内に行ってください。", "cp932"),
        ("Η παρούσα σύμβαση ισχύει από την πρώτη Απριλίου. Η πληρωμή γίνεται εντός τριάντα ημερών.", "cp1253"),
    ],
)
def test_an_encoding_that_is_not_expected_is_named(tmp_path, text, encoding):
    assert f"seems to be in the encoding {encoding}" in warnings(tmp_path, text.encode(encoding))


@pytest.mark.parametrize(("encoding", "name"), [("utf-8", "UTF-8"), ("cp1257", "Windows-1257")])
def test_text_that_was_garbled_before_it_was_saved(tmp_path, encoding, name):
    garbled = LATVIAN.encode(encoding).decode("cp1252", "ignore")
    assert f"text in {name} seems to be stored as Windows-1252" in warnings(tmp_path, garbled.encode())


def test_letters_that_were_lost(tmp_path):
    assert "could not be decoded" in warnings(tmp_path, LATVIAN.encode("cp1257").decode(errors="replace").encode())


@pytest.mark.parametrize("text", [LATVIAN, FRENCH, "SÃO PAULO, ÅRHUS UND ÄPFEL"])
def test_sound_text_has_no_warning(tmp_path, text):
    assert not warnings(tmp_path, text.encode())


@pytest.mark.parametrize(
    ("text", "script"), [("הסכם זה נכנס לתוקף באחד באפריל", "Hebrew"), ("يسري هذا العقد من أبريل", "Arabic")]
)
def test_a_pdf_that_runs_from_right_to_left(text, script):
    document = read_painted(lambda page: page.insert_htmlbox((72, 100, 500, 200), text))
    assert any(f"{script} script" in warning for warning in document.warnings)
