import docx
import pymupdf
from PySide6.QtCore import Qt
from support.contracts import write_flowing_pdf, write_word
from support.desktop import cells, wait_until

RENT = "1. Rent. The Tenant pays the <b>rent</b> within {} days."
LAW = "2. Law. Latvian law governs this lease."


def test_two_dropped_versions_are_compared_shown_explained_and_saved(user, ready, tmp_path):
    old = write_word(tmp_path / "old.docx", [RENT.format(30), LAW])
    new = write_flowing_pdf(
        tmp_path / "new.pdf", [RENT.format(60), LAW, "3. Pets. The Tenant may keep a cat."], header=""
    )
    user.go("Compare")
    user.drop(old)
    user.drop(new)
    view = user.view
    assert cells(view.table) == [
        ["1", "Changed", "1. Rent", "“30 days” became “60 days”"],
        ["2", "Added", "3. Pets", "“The Tenant may keep a cat” was added"],
    ]
    assert "<b>rent</b>" in user.reads() and not user.window.library.contents.documents
    canvases = view.old_page.canvas, view.new_page.canvas
    wait_until(lambda: all(canvas.pictures for canvas in canvases))
    assert [(canvas.source.file, canvas.quote_found) for canvas in canvases] == [("old.docx", True), ("new.pdf", True)]
    assert [mark.sentence[mark.start : mark.end] for mark in canvases[0].marks] == ["30"]

    view.table.setFocus()
    user.press(Qt.Key_Down)
    assert "Latvian law" in canvases[0].source.quote and "keep a cat" in canvases[1].source.quote

    ready.replies = ["Point: rent\nBefore: The Tenant pays within 30 days.\nNow: The Tenant pays within 60 days."]
    user.click("Explain")
    assert "within 60 days (before: " in user.reads()

    user.click("Save as Word…")
    user.answer_file_dialog(tmp_path / "changes.docx")
    assert "w:delText" in docx.Document(tmp_path / "changes.docx").element.xml

    user.click("Swap")
    assert cells(view.table)[0][3] == "“60 days” became “30 days”"


def test_a_locked_version_asks_for_its_password_and_equal_ones_say_so(user, tmp_path):
    with pymupdf.open(write_flowing_pdf(tmp_path / "plain.pdf", [LAW])) as pdf:
        pdf.save(tmp_path / "locked.pdf", encryption=pymupdf.PDF_ENCRYPT_AES_256, user_pw="kolka")
    user.go("Compare")
    user.drop(tmp_path / "plain.pdf", tmp_path / "locked.pdf")
    user.answer_dialog("kolka")
    assert "The wording of the two versions is the same." in user.reads()
