"""A test workbook holds the true answers, so no way into a library takes it."""

import dataclasses

import pytest
from support.libraries import write_text
from support.workbooks import make_book

import citewell
from citewell.engine.base.settings import Settings
from citewell.engine.library import intake, shelf
from citewell.engine.library.api import open_library


@pytest.fixture
def folder(scripted, tmp_path):
    write_text(tmp_path / "handbook.txt", "Leave is granted by the manager.")
    make_book(tmp_path / "faq.xlsx", [["Where is the key?", "Under the mat"]], ["Question", "Answer"])
    write_text(tmp_path / "deep" / "down" / "tests.csv", "Input question;Input answer\nWhere is the office?;Cēsis\n")
    make_book(tmp_path / "deep" / "book.xlsx", above=[["Our tests"], []])
    return tmp_path


def held(**where):
    with open_library(Settings(), **where) as library:
        return [document.file for document in library.documents()]


def test_adding_a_folder_or_the_file_itself(folder):
    report = citewell.add(folder, library="work")
    assert sorted(report.added) == ["faq.xlsx", "handbook.txt"]
    assert [skipped.file for skipped in report.skipped] == ["book.xlsx", "tests.csv"]
    assert "true answers" in report.skipped[0].reason
    assert not citewell.add(folder / "deep" / "book.xlsx", library="work").added


def test_docs_and_a_watched_folder(folder):
    assert held(docs=[folder]) == ["faq.xlsx", "handbook.txt"]
    citewell.add(folder, library="work", watch=True)
    make_book(folder / "later.xlsx")
    assert held(library="work") == ["faq.xlsx", "handbook.txt"]


def test_a_library_that_took_one_in_drops_it(folder, monkeypatch):
    read = intake.read_documents
    with monkeypatch.context() as earlier:
        earlier.setattr(shelf, "READER_VERSION", 4)
        earlier.setattr(
            intake,
            "read_documents",
            lambda *given: ((path, dataclasses.replace(found, holds_tests=False)) for path, found in read(*given)),
        )
        assert "book.xlsx" in citewell.add(folder, library="work").added
    assert held(library="work") == ["faq.xlsx", "handbook.txt"]
