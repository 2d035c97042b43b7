import pymupdf
from PySide6.QtWidgets import QApplication
from support.desktop import cells, wait_until

from citewell.engine.documents.errors import ParserFailed
from citewell.engine.library import intake


def states(user):
    return {file: state for file, _, state, _ in cells(user.window.view("documents").table)}


def test_each_file_shows_its_state_and_can_be_removed(user, handbook):
    handbook.with_name("broken.pdf").write_bytes(b"%PDF-1.7 and no more")
    user.go("Documents")
    user.drop(handbook.parent)
    assert states(user) == {"handbook.md": "Ready", "broken.pdf": "Not read"}
    assert user.notices.startswith("broken.pdf: ")
    user.click("Remove…")
    user.click("Remove")
    assert "handbook.md" not in states(user) and handbook.exists()


def test_what_was_left_out_is_shown_also_after_a_restart(user, start, handbook):
    handbook.with_name("film.mp4").write_bytes(b"\0\0\0 ftypisom")
    handbook.with_name("page.html").write_text('<p>The garden is open on Sundays.</p><video src="tour.mp4"></video>')
    user.drop(handbook.parent)
    assert "film.mp4: " in user.notices and "page.html: " in user.notices
    user = start()
    user.go("Documents")
    assert states(user) == {"handbook.md": "Ready", "page.html": "Ready, with gaps", "film.mp4": "Not read"}
    assert all(detail for file, _, _, detail in cells(user.view.table) if file != "handbook.md")


def test_a_file_can_be_read_in_another_encoding(user, tmp_path):
    (tmp_path / "note.txt").write_bytes("Le père a un château.".encode("cp1252"))
    user.go("Documents")
    user.drop(tmp_path / "note.txt")
    user.pick_from_menu("More", "Read in another encoding…")
    user.answer_dialog("cp1252")
    user.go("Search")
    user.type(user.view.query, "père", enter=True)
    wait_until(lambda: user.view.viewer.canvas.pictures)
    assert "Le père a un château." in user.reads() and user.view.viewer.canvas.quote_found


def test_a_password_is_asked_for_until_right_and_never_stored(user, tmp_path, home):
    with pymupdf.open() as document:
        document.new_page().insert_text((72, 200), "The safe holds the deeds.")
        document.save(tmp_path / "locked.pdf", encryption=pymupdf.PDF_ENCRYPT_AES_256, user_pw="open-sesame")
    user.go("Documents")
    user.drop(tmp_path / "locked.pdf")
    assert "locked.pdf needs a password" in user.reads()
    user.answer_dialog("guess")
    assert "not accepted" in user.reads()
    user.answer_dialog("open-sesame")
    assert states(user) == {"locked.pdf": "Ready"} and QApplication.activeModalWidget() is None
    wait_until(lambda: user.view.viewer.canvas.pictures)

    user.window.library.add([tmp_path / "locked.pdf"])
    user.window.close()
    assert b"locked.pdf" in (home / "queue.json").read_bytes()
    assert not any(b"open-sesame" in path.read_bytes() for path in home.rglob("*") if path.is_file())


def test_a_file_that_was_set_aside_can_be_tried_again(user, handbook, monkeypatch):
    user.go("Documents")
    with monkeypatch.context() as patch:
        patch.setattr(
            intake, "read_documents", lambda paths, *_: [(path, ParserFailed(path, "hung.")) for path in paths]
        )
        user.drop(handbook)
    assert states(user) == {"handbook.md": "Set aside"}
    user.click("Try again")
    assert states(user) == {"handbook.md": "Ready"}


def test_a_watched_folder_is_rescanned_on_change_and_at_start(user, start, handbook):
    user.go("Documents")
    user.click("Watch a folder…")
    user.answer_file_dialog(handbook.parent)
    handbook.with_name("new.txt").write_text("The garden is open on Sundays.")
    wait_until(lambda: "new.txt" in states(user))
    user.settle()
    user.window.close()
    handbook.unlink()
    assert states(start()) == {"new.txt": "Ready"}


def test_libraries_keep_their_documents_apart(user, start, handbook):
    user.drop(handbook)
    user.click("New library", within=user.window.sidebar)
    user.answer_dialog("Līgumi")
    assert states(user) == {}
    user = start()
    assert user.window.library.name == "Līgumi"
    user.go("Documents")
    user.pick_from_menu("More", "Delete this library…")
    user.click("Delete")
    assert states(user) == {"handbook.md": "Ready"} and user.window.sidebar.libraries.count() == 1
