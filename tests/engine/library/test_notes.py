import pytest
from support.libraries import write_pdf, write_text

import citewell
from citewell.engine.cli.main import main
from citewell.engine.library import intake

QUESTION = "How much does a ferry ticket cost?"


@pytest.fixture
def fares(scripted, tmp_path):
    scripted.reply = lambda request: "14 euros" if "14 euros" in request.prompt.text else "11 euros"
    (tmp_path / "docs").mkdir()
    return write_pdf(tmp_path / "docs" / "fares.pdf", ["A ferry ticket costs 14 euros."])


def test_an_answer_and_the_list_say_that_a_file_is_gone(fares, cli, capsys, caplog):
    citewell.add(fares)
    assert citewell.ask(QUESTION).note == ""
    fares.rename(fares.with_name("renamed.pdf"))
    assert "fares.pdf: The file was deleted, renamed or moved" in cli("ask", QUESTION)[1]["note"]
    assert cli("list")[1]["libraries"][0]["documents"][0]["on_disk"] == "missing"
    assert citewell.search(QUESTION).hits and "was deleted" in caplog.text
    main(["list"])
    assert "fares.pdf: 1 pages, missing. The file was deleted" in capsys.readouterr().out
    assert "was deleted" in citewell.summarize("fares.pdf", library="default").warnings[0]
    assert "was deleted" in citewell.grid(QUESTION).cells[0].answer.note

    fares.with_name("renamed.pdf").rename(fares)
    assert citewell.ask(QUESTION).note == citewell.grid(QUESTION).cells[0].answer.note == ""


@pytest.mark.parametrize("mount", ["docs", "docs/drive"])
def test_a_watched_drive_that_is_not_mounted_is_not_emptied(scripted, tmp_path, mount):
    write_text(tmp_path / "docs" / "drive" / "2024" / "fares.txt", "A ferry ticket costs 14 euros.")
    write_text(tmp_path / "docs" / "gate.txt", "The gate is red.")
    citewell.add(tmp_path / "docs", watch=True)
    (tmp_path / mount).rename(tmp_path / "away")
    (tmp_path / mount).mkdir()
    assert citewell.libraries.rescan("default").removed == citewell.add(tmp_path / "docs").removed == []
    assert citewell.list().libraries["default"][0].on_disk == "missing"
    (tmp_path / mount).rmdir()
    (tmp_path / "away").rename(tmp_path / mount)
    assert sorted(citewell.libraries.rescan("default").unchanged) == ["fares.txt", "gate.txt"]


def test_docs_hold_only_what_is_there_now(fares, tmp_path):
    old = write_text(tmp_path / "docs" / "old" / "fares.txt", "A ferry ticket costs 11 euros.")
    assert len(citewell.search(QUESTION, docs=fares.parent).hits) == 2
    old.unlink()
    assert [hit.file for hit in citewell.search(QUESTION, docs=fares.parent).hits] == ["fares.pdf"]


def test_a_file_that_can_no_longer_be_read_does_not_silently_give_way_to_a_draft(fares):
    citewell.add([fares, write_text(fares.with_name("draft.txt"), "A ferry ticket costs 11 euros.")])
    whole = fares.read_bytes()
    fares.write_bytes(b"%PDF-1.7 and no more")
    answer = citewell.ask(QUESTION)
    assert answer.sources[0].file == "draft.txt" and "cannot be read: fares.pdf" in answer.note
    fares.write_bytes(whole)
    assert "cannot be read" not in citewell.ask(QUESTION).note


def test_a_changed_file_that_cannot_be_opened_is_said_to_be_quoted_from_its_earlier_text(fares, monkeypatch):
    def denied(path):
        raise PermissionError(13, "Permission denied")

    citewell.add(fares)
    write_pdf(fares, ["A ferry ticket now costs 19 euros."])
    monkeypatch.setattr(intake, "file_digest", denied)
    assert "fares.pdf: The file has changed" in citewell.ask(QUESTION).note
