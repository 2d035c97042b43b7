import pytest

from citewell.engine.text.decoding import decode_text

LATVIAN = "Jānis Bērziņš dzīvo Rīgā un strādā ķīmijas rūpnīcā."
FRENCH = "Le château est près de la forêt, ça va."


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        *((LATVIAN, name) for name in ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1257")),
        ("Rīga", "cp1257"),
        ("Vārds;Vieta", "cp1257"),
        ("Pilsēta;Cena\nLiepāja;5 €", "cp1257"),
        ("Ąžuolas auga prie upės.", "cp1257"),
        ("The café owner paid £20 – “too much”.", "cp1252"),
        ("Le contrat prend effet à la date de sa signature, après réception du reçu.", "cp1252"),
        ("El año pasado la compañía firmó un contrato en España según la ley.", "cp1252"),
        ("Customer,Town,Amount\nJānis Bērziņš,Cēsis,12\nIlze Kalniņa,Rīga,40", "cp1257"),
        ("Größe und Übung für Müller", "cp1252"),
        ("Договор вступает в силу с первого января.", "cp1251"),
        ("Rīt 👨\u200d🔧 ✅", "utf-8"),
        ("€1", "utf-8"),
        ("", "ascii"),
    ],
)
def test_decodes_without_being_told_the_encoding(text, encoding):
    assert decode_text(text.encode(encoding)) == text


def test_a_named_encoding_or_the_users_language_settles_a_tie(monkeypatch):
    assert decode_text(FRENCH.encode("cp1252"), "cp1252") == FRENCH
    monkeypatch.setenv("CITEWELL_LANGUAGE", "de")
    assert decode_text(FRENCH.encode("cp1252")) == FRENCH


def test_line_ends_are_made_alike():
    assert decode_text(b"a\r\nb\rc\r\r\nd") == "a\nb\nc\nd"
