import os
import sys

import pytest
from support.libraries import write_text

import citewell
from citewell.engine.base.errors import InputError
from citewell.engine.base.jobs import Job
from citewell.engine.base.settings import Settings
from citewell.engine.library import cut, intake, shelf
from citewell.engine.library.api import library_names, open_library


@pytest.fixture
def library(scripted):
    with open_library(Settings(), library="work", create=True) as opened:
        yield opened


def test_every_file_is_read_or_listed_for_as_long_as_it_is_there(library, tmp_path, monkeypatch):
    for name in ("song.mp3", ".secret.txt", "~$lock.docx", ".git/config"):
        write_text(tmp_path / name, "Words")
    write_text(tmp_path / "deep" / "blank.txt", " ")
    write_text(tmp_path / "page.html", "<p>Gates</p><video></video>")
    report = citewell.add(tmp_path, library="work", watch=True)
    assert (report.added, report.warnings) == (
        ["page.html"],
        {"page.html": ["Not read: sound or video clips (1, on page 1)."]},
    )
    assert {each.file for each in report.skipped} == {"song.mp3", ".secret.txt", ".git", "blank.txt"}
    (tmp_path / "song.mp3").unlink()
    monkeypatch.setattr(intake, "read_documents", None)  # What failed is not parsed again.
    assert len(library.rescan().skipped) == 3
    [listed] = citewell.list("work").to_dict()["libraries"]
    assert {each["file"] for each in listed["skipped"]} == {".secret.txt", ".git", "blank.txt"}
    assert library.remove(tmp_path / ".git") == [".git"]
    assert len(library.rescan().skipped) == len(library.skipped()) == 2


@pytest.mark.skipif(sys.platform != "linux", reason="Other systems refuse such a name")
def test_a_name_that_is_not_unicode(scripted, cli, tmp_path):
    write_text(tmp_path / "good.txt", "The gate is red.")
    bad = write_text(tmp_path / os.fsdecode(b"r\xe2ts.txt"), "The gate is blue.")
    status, output, _ = cli("add", tmp_path, "--watch")
    assert (status, output["added"], output["skipped"][0]["file"]) == (0, ["good.txt"], "r\ufffdts.txt")
    assert cli("read", bad)[1]["pages"][0]["text"] == "The gate is blue."


def test_a_named_encoding_is_remembered(library, tmp_path):
    (tmp_path / "a.txt").write_bytes("Le château".encode("cp1252"))
    library.add([tmp_path])
    assert library.add([tmp_path], encoding="cp1252").added == ["a.txt"]
    (tmp_path / "a.txt").write_bytes("Le grand château".encode("cp1252"))
    library.rescan()
    assert library.search("grand")[0].text == "Le grand château"


def test_a_library_of_an_older_reader_is_read_again_when_used(library, tmp_path, monkeypatch):
    with monkeypatch.context() as earlier:
        earlier.setattr(shelf, "READER_VERSION", 4)
        library.add([write_text(tmp_path / "a.txt", "The gate is red.")])
    before = library.fingerprint()
    assert citewell.search("gate", library="work").hits
    assert library.fingerprint() != before


def test_a_library_cannot_be_removed_while_it_is_added_to(scripted, tmp_path):
    write_text(tmp_path / "a.txt", "The gate is red.")
    refusals = []

    def try_to_remove(progress):
        if not refusals:
            with pytest.raises(InputError, match="is being added to") as refusal:
                citewell.remove(library="work")
            refusals.append(refusal)

    assert citewell.add(tmp_path, library="work", job=Job(try_to_remove)).added == ["a.txt"]
    assert refusals
    assert citewell.remove(library="work").removed == ["a.txt"]
    assert library_names() == []


def test_a_full_disk_is_named_and_loses_nothing(library, tmp_path):
    file = write_text(tmp_path / "a.txt", "The gate is red.")
    library.add([file])
    library._db.execute("PRAGMA max_page_count = 1")
    write_text(file, " ".join(f"Gate {number} is blue." for number in range(9000)))
    with pytest.raises(InputError, match="no room on its disk"):
        library.add([file])
    assert library.search("gate")[0].text == "The gate is red."


def test_the_end_of_a_long_table_is_found_by_keyword_alone(library, tmp_path, monkeypatch):
    monkeypatch.setattr(cut, "_EMBEDDED_OF_A_TABLE", 2)
    library.add([write_text(tmp_path / "a.csv", "item,count\n" + "rope,3\n" * 400 + "anchor,1\n")])
    library.embed_pending()
    assert (len(library._cut.embedded_passages()), library.documents()[0].state) == (2, "ready")
    assert "anchor" in library.search("anchor")[0].text
