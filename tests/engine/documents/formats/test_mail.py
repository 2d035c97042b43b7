from email.message import EmailMessage

from support.documents import FIXTURES, find, put, quoted, read, save_pdf, texts
from support.workbooks import make_book


def message(subject, text):
    made = EmailMessage()
    made["From"], made["Subject"] = "Ilze <ilze@example.com>", subject
    made.set_content(text, charset="cp1257")
    return made


def test_a_message_with_attachments_of_every_kind(tmp_path):
    mail = message("Piegāde", "Plain twin")
    mail.add_alternative("<p>Cena ir <s>10</s> 12 eiro.</p>", subtype="html")
    pdf = save_pdf(tmp_path / "x.pdf", lambda page: put(page, 72, 200, "The gate is red."))
    files = {
        "gate.pdf": pdf.read_bytes(),
        "song.mp3": b"ID3",
        "cut.docx": b"PK\x03\x04",
        "tests.xlsx": make_book(tmp_path / "x.xlsx").read_bytes(),
    }
    for name, content in files.items():
        mail.add_attachment(content, "application", "octet-stream", filename=name)
    mail.add_attachment(message("Earlier", "Vārti būs vaļā."))
    (tmp_path / "a.eml").write_bytes(mail.as_bytes())
    document = read(tmp_path / "a.eml")
    assert (
        document.pages[0].text == "From: Ilze <ilze@example.com>\nSubject: Piegāde\n\nCena ir [struck out: 10] 12 eiro."
    )
    sentence = find(document, "gate is red")[1]
    assert (sentence.page, sentence.place, quoted(document, sentence)) == (2, "gate.pdf", "The gate is red.")
    assert texts(document)[-1] == "Vārti būs vaļā."
    assert [warning.split()[2] for warning in document.warnings] == ["song.mp3", "cut.docx", "tests.xlsx"]


def test_messages_within_messages_end_somewhere(tmp_path):
    mail = message("Innermost", "Bottom")
    for _ in range(7):
        inner, mail = mail, message("Fwd", "See below")
        mail.add_attachment(inner)
    (tmp_path / "a.eml").write_bytes(mail.as_bytes())
    assert "too deep" in read(tmp_path / "a.eml").warnings[0]


def test_an_outlook_message():
    document = read(FIXTURES / "delivery.msg")
    assert document.title == "Piegāde"
    assert "To: Stores\nDate: 2024-" in document.pages[0].text
    assert document.pages[0].text.endswith("Kravu atvedīs piektdien.")
    assert find(document, "item: rope | count: 7")[1].place == "list.csv, row 2"


def test_a_wikis_export_that_is_only_named_doc(tmp_path):
    page = EmailMessage()
    page.set_content("<html><p>Vārti ir zaļi.</p></html>", subtype="html", cte="quoted-printable")
    (tmp_path / "a.doc").write_bytes(page.as_bytes())
    assert texts(read(tmp_path / "a.doc")) == ["Vārti ir zaļi."]
