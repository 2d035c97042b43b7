import os
import subprocess
import sys
from contextlib import closing

import pytest
from support.libraries import sample_folder, write_text

import citewell
from citewell.engine.base.database import connect
from citewell.engine.base.errors import Cancelled, InputError, ModelError
from citewell.engine.base.jobs import Job
from citewell.engine.base.runtime import load_embedder
from citewell.engine.base.settings import Settings
from citewell.engine.documents.errors import ParserFailed
from citewell.engine.library import intake
from citewell.engine.library.api import library_names, open_library
from citewell.engine.library.chroma import close_clients
from citewell.engine.library.schema import MIGRATIONS
from citewell.models import loading


@pytest.fixture
def library(scripted):
    with open_library(Settings(), library="Tests", create=True) as opened:
        yield opened


def texts(library, query, **options):
    return [hit.text for hit in library.search(query, **options)]


def test_a_named_library_outlives_its_process(scripted, tmp_path):
    citewell.add(sample_folder(tmp_path), library="Rīga / 2024")
    assert library_names() == ["Rīga / 2024"]
    hit = citewell.search("ferry ticket", library="rīga / 2024").hits[0]
    assert (hit.file, hit.page) == ("harbour.pdf", 2)


def test_an_unchanged_file_is_neither_read_nor_embedded_again(library, tmp_path, monkeypatch):
    file = write_text(tmp_path / "a.txt", "The gate is red.")
    library.add([file])
    library.embed_pending()
    embedded = len(load_embedder(library.settings).embedded)
    monkeypatch.setattr(intake, "read_documents", None)
    os.utime(file, (1, 1))
    assert library.add([file]).unchanged == ["a.txt"]
    library.embed_pending()
    assert len(load_embedder(library.settings).embedded) == embedded


def test_changed_and_removed_files_leave_nothing_stale(library, tmp_path):
    gate, roof = write_text(tmp_path / "a.txt", "The gate is red."), write_text(tmp_path / "b.txt", "The roof is tin.")
    library.add([tmp_path])
    library.embed_pending()
    write_text(gate, "The gate is now blue.")
    roof.unlink()
    report = library.add([tmp_path])
    library.embed_pending()
    assert (report.added, report.removed) == (["a.txt"], ["b.txt"])
    assert texts(library, "red gate tin roof") == ["The gate is now blue."]
    with closing(connect(library.folder / "library.sqlite", MIGRATIONS)) as database:
        assert database.execute("SELECT count(*) FROM vectors").fetchone()[0] == 1


def test_two_files_with_one_name_both_stay(library, tmp_path):
    first, second = (
        write_text(tmp_path / side / "plan.txt", f"The {side} wing opens soon.") for side in ("east", "west")
    )
    library.add([first, second])
    assert len(texts(library, "wing")) == 2
    assert texts(library, "wing", only=[second]) == ["The west wing opens soon."]
    with pytest.raises(InputError, match="several documents"):
        library.remove("plan.txt")
    library.remove(first)
    assert texts(library, "wing") == ["The west wing opens soon."]


def test_a_bad_file_is_skipped_and_the_rest_go_on(library, tmp_path):
    (sample_folder(tmp_path) / "broken.pdf").write_bytes(b"%PDF-1.4 \x00\x01")
    report = library.add([tmp_path, tmp_path / "missing.txt"])
    assert sorted(report.added) == ["dārzi.txt", "harbour.pdf"]
    assert {skipped.file for skipped in report.skipped if skipped.reason} == {"broken.pdf", "missing.txt"}


def test_a_file_that_crashed_the_parser_waits_for_a_retry(library, tmp_path, monkeypatch):
    file = write_text(tmp_path / "a.txt", "The gate is red.")
    with monkeypatch.context() as patch:
        patch.setattr(intake, "read_documents", lambda paths, *_: [(file, ParserFailed(file, "It hung."))])
        library.add([tmp_path])
    assert library.add([tmp_path]).skipped[0].reason == "It hung."
    assert library.documents()[0].state == "set aside"
    assert library.add([file]).added == ["a.txt"]


def test_text_can_be_searched_while_vectors_are_pending(library, tmp_path):
    library.add([sample_folder(tmp_path)])
    assert {document.state for document in library.documents()} == {"vectors pending"}
    assert library.search("lighthouse")[0].page == 1
    library.embed_pending()
    assert {document.state for document in library.documents()} == {"ready"}


def test_search_goes_on_without_an_embedder(scripted, tmp_path, monkeypatch):
    def missing(name, **options):
        raise ModelError("Not installed.")

    monkeypatch.setattr(loading, "embedder", missing)
    with open_library(Settings(), docs=[sample_folder(tmp_path)]) as library:
        assert library.search("lighthouse")[0].page == 1
        assert library.documents()[0].state == "vectors failed"


def test_other_settings_index_again_and_never_mix_vectors(library, tmp_path):
    library.add([sample_folder(tmp_path)])
    library.embed_pending()
    other = library.using(Settings(embedder="other", chunk_size=60, chunk_overlap=0, keyword_weight=0, reranker="none"))
    assert texts(other, "A ticket costs")[0] == "A ticket costs 14 euros."
    assert "ferry" in texts(library, "A ticket costs")[0]


def test_a_watched_folder_is_followed_but_a_removed_document_stays_out(library, tmp_path):
    library.watch(tmp_path)
    write_text(tmp_path / "a.txt", "One.")
    write_text(tmp_path / "b.txt", "Two.")
    assert sorted(library.rescan().added) == ["a.txt", "b.txt"]
    library.remove("a.txt")
    (tmp_path / "b.txt").unlink()
    library.rescan()
    assert library.documents() == []


def test_a_cancelled_embedding_goes_on_where_it_stopped(library, tmp_path):
    library.add([write_text(tmp_path / "a.md", "".join(f"# Shed {n}\n\nShed {n} holds nets.\n\n" for n in range(50)))])
    job = Job(lambda progress: job.cancel.set())
    with pytest.raises(Cancelled):
        library.embed_pending(job=job)
    library.embed_pending()
    embedded = load_embedder(library.settings).embedded
    assert len(embedded) == len(set(embedded)) == 50


@pytest.mark.parametrize("few", [0, 10_000])
def test_damaged_vectors_are_rebuilt_or_not_needed(library, tmp_path, monkeypatch, few):
    monkeypatch.setattr("citewell.engine.library.cut._FEW_VECTORS", few)
    library.add([sample_folder(tmp_path)])
    by_meaning = library.using(Settings(keyword_weight=0, reranker="none"))
    close_clients(library.folder)
    damaged = list(library.folder.glob("chroma/*/*/chroma.sqlite3"))
    for file in damaged:
        file.write_bytes(b"not a database" * 100)
    assert damaged and by_meaning.search("ferry to the island")[0].page == 2


WRITER = """
import os, sys
from support.scripted import WordEmbedder
from citewell import Job, add
from citewell.models import loading
loading.embedder = lambda name, **options: WordEmbedder(name)
add(sys.argv[1], library="Tests", job=Job(lambda step: step.stage == sys.argv[2] and os._exit(9)))
"""


def test_writers_that_are_killed_or_run_at_once_do_no_harm(library, tmp_path, pytestconfig):
    library.add([write_text(tmp_path / "first.txt", "The kiln fires bricks.")])
    by_meaning = library.using(Settings(keyword_weight=0, reranker="none"))
    assert len(texts(by_meaning, "kiln")) == 1
    stages = {"mill": "Reading", "forge": "Embedding", "dairy": "never"}
    environment = {**os.environ, "PYTHONPATH": str(pytestconfig.rootpath / "tests")}
    files = [write_text(tmp_path / f"{name}.txt", f"The {name} opens early.") for name in stages]
    writers = [
        subprocess.Popen([sys.executable, "-c", WRITER, file, stages[file.stem]], env=environment) for file in files
    ]
    statuses = [writer.wait() for writer in writers]
    assert (statuses[0], statuses[2]) == (9, 0)
    assert texts(by_meaning, "dairy")[0] == "The dairy opens early."
    library.add(files)
    library.embed_pending()
    assert [texts(by_meaning, name)[0] for name in stages] == [f"The {name} opens early." for name in stages]


def test_a_file_that_two_writers_read_at_once_is_stored_once(library, tmp_path):
    file, seen = write_text(tmp_path / "a.txt", "The gate is red."), []

    def other_writer(progress):
        if not seen:
            with open_library(Settings(), library="Tests") as other:
                other.add([file])
                seen.extend(other.documents())

    library.add([file], job=Job(other_writer))
    assert library.documents() == seen


def test_a_library_from_a_newer_release_is_left_alone(library):
    with closing(connect(library.folder / "library.sqlite", MIGRATIONS)) as database:
        database.execute("PRAGMA user_version = 99")
    with pytest.raises(InputError, match="newer Citewell"):
        open_library(Settings(), library="Tests")
