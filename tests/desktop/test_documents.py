import pymupdf
import pytest
from PySide6.QtWidgets import QApplication
from support.desktop import cells, wait_until
from support.privacy import PASSWORD, QUESTION, WORD, as_format_2, damage, end_program, holders, write_locked_pdf

import citewell
from citewell.conversations import Conversation
from citewell.desktop.lane import worker_process
from citewell.engine.documents.errors import ParserFailed
from citewell.engine.library import intake
from citewell.engine.library.places import folder_of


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
    assert "conversations of the library Līgumi are deleted" in user.reads()
    user.click("Delete")
    assert states(user) == {"handbook.md": "Ready"} and user.window.sidebar.libraries.count() == 1


def test_protected_text_is_held_by_the_workers_and_outlasts_their_crash(start, tmp_path, home):
    user = start(launch=worker_process)
    user.drop(write_locked_pdf(tmp_path / "locked.pdf"))
    user.answer_dialog(PASSWORD)
    assert "locked.pdf" in user.window.library.captions.values()
    user.window.workspace.model_lane._discard_worker()
    user.go("Search")
    user.type(user.view.query, QUESTION, enter=True)
    assert WORD in user.reads()
    user.window.close()
    assert holders(home) == []
    assert states(start()) == {"locked.pdf": "Needs a password"}


def test_protected_text_is_stored_if_the_user_ticks_that(user, start, tmp_path):
    user.drop(write_locked_pdf(tmp_path / "locked.pdf"))
    user.click("Store the text in the library, without a password")
    user.answer_dialog(PASSWORD)
    end_program()
    assert states(start()) == {"locked.pdf": "Ready"}


@pytest.mark.parametrize(("choice", "state"), [("Keep the text", "Ready"), ("Erase the text", "Needs a password")])
def test_the_user_is_asked_once_about_text_that_was_stored_unasked(ready, start, tmp_path, home, choice, state):
    citewell.add(write_locked_pdf(tmp_path / "locked.pdf"), password=PASSWORD, store_text=True)
    as_format_2(folder_of("default"))
    user = start()
    assert "Keep the text of locked.pdf?" in user.reads()
    user.click(choice)
    assert states(start()) == {"locked.pdf": state} and QApplication.activeModalWidget() is None
    assert bool(holders(home)) == (state == "Ready")


def test_a_missing_file_is_marked(user, start, handbook):
    user.drop(handbook)
    handbook.unlink()
    assert states(start()) == {"handbook.md": "File missing"}


def test_a_damaged_library_is_named_and_rebuilt(ready, start, handbook):
    citewell.add(handbook)
    damage(folder_of("default") / "library.sqlite", "pages")
    user = start()
    assert "The library default is damaged" in user.reads()
    user.click("Rebuild")
    assert states(user) == {"handbook.md": "Ready"} and "was rebuilt" in user.notices


def test_one_button_clears_the_caches(user, tmp_path, home):
    (tmp_path / "staff.txt").write_text(f"The treasurer is {WORD}.")
    citewell.search(QUESTION, docs=tmp_path / "staff.txt")
    assert holders(home)
    user.go("Settings")
    user.click("Clear the caches")
    assert holders(home) == [] and "The caches are cleared" in user.notices


def test_an_export_never_replaces_a_document(user, handbook):
    before = handbook.read_bytes()
    user.drop(handbook)
    end_program()  # The worker that exports need not be the one that read it.
    user.window.workspace.save(citewell.conversations.export, conversation=Conversation("default"), path=handbook)
    user.settle()
    assert "is already an input" in user.notices and handbook.read_bytes() == before
