import contextlib
import sqlite3

import pytest
from support.libraries import sample_folder, write_text
from support.privacy import SECRET, as_format_2, damage, end_program, holders, overwrite

import citewell
from citewell.engine.base.resuming import Checkpoints
from citewell.engine.base.store import Store
from citewell.engine.library.places import folder_of

NAME = "Rīga 2024"


@pytest.fixture
def database(scripted, tmp_path):
    docs = sample_folder(tmp_path / "docs")
    write_text(docs / "staff.txt", SECRET)
    write_text(docs / "unwanted.txt", "The ferry is late.")
    citewell.add(docs, library=NAME, watch=True)
    citewell.remove("unwanted.txt", library=NAME)
    citewell.add(write_text(tmp_path / "other.txt", "The gate is red."), library="healthy")
    end_program()
    return folder_of(NAME) / "library.sqlite"


def garble_a_value(path):
    with contextlib.closing(sqlite3.connect(path, isolation_level=None)) as connection:
        connection.execute("UPDATE passages SET content = substr(content, 2)")


DAMAGE = {
    **{name: lambda path, name=name: damage(path, name) for name in ("about", "documents", "pages", "keywords_1_data")},
    "header": lambda path: overwrite(path, 0, 100),
    "cut short": lambda path: path.write_bytes(path.read_bytes()[:9000]),
    "emptied": lambda path: path.write_bytes(b""),
    "a value": garble_a_value,
}


@pytest.mark.parametrize("kind", DAMAGE)
def test_a_damaged_library_is_named_and_rebuilt_from_its_files(database, cli, kind):
    DAMAGE[kind](database)
    status, output, _ = cli("search", "ferry", "--library", NAME)
    assert status == 2 and f"The library {NAME} is damaged" in output["error"] and "citewell rebuild" in output["error"]
    status, output, _ = cli("list")
    assert status == 0 and [each["name"] for each in output["libraries"]] == ["healthy", NAME]
    assert output["libraries"][0]["documents"] and not output["libraries"][0]["problem"]

    assert cli("rebuild")[1] == {"libraries": [NAME], "store": False, "skipped": []}
    assert citewell.search("ferry", library=NAME).hits[0].file == "harbour.pdf"
    listing = citewell.list(NAME)
    assert [each.file for each in listing.libraries[NAME]] == ["dārzi.txt", "harbour.pdf", "staff.txt"]
    assert listing.watched[NAME]


def test_a_file_that_is_away_at_the_rebuild_is_read_when_it_is_back(database, tmp_path):
    damage(database, "pages")
    assert "is damaged" in citewell.list().problems[NAME]
    (tmp_path / "docs").rename(tmp_path / "away")
    assert len(citewell.rebuild().skipped) == 3
    (tmp_path / "away").rename(tmp_path / "docs")
    assert citewell.search("ferry", library=NAME).hits[0].file == "harbour.pdf"


def test_a_library_from_before_inventories_is_rebuilt_from_what_can_be_read(database):
    as_format_2(database.parent)
    damage(database, "documents")
    assert citewell.rebuild().libraries == [NAME]
    assert len(citewell.list(NAME).libraries[NAME]) == 3


@pytest.mark.parametrize("kind", ["documents", "pages", "header"])
def test_a_document_can_be_removed_from_a_damaged_library(database, home, kind):
    DAMAGE[kind](database)
    assert citewell.remove("staff.txt", library=NAME).removed == ["staff.txt"]
    assert holders(home) == []
    assert citewell.search("ferry", library=NAME).hits[0].file == "harbour.pdf"


def test_a_library_that_cannot_even_tell_its_name_is_listed_and_can_be_removed(database, cli, home):
    as_format_2(database.parent)
    overwrite(database, 0, 100)
    (name,) = citewell.list().problems
    assert cli("remove", "--library", name)[0] == 0
    assert holders(home) == [] and [*citewell.list().libraries] == ["healthy"]


@pytest.fixture
def damaged_store(database, home):
    citewell.search("treasurer", library=NAME)
    Store("memory/mine").put("first", "kept")
    for number in range(60):
        Checkpoints("a job", str).put(f"{SECRET} {number:0400}", number)
    Store("memory/mine").put("last", "kept too")
    end_program()
    content = (home / "store.sqlite").read_bytes()
    overwrite(home / "store.sqlite", content.index(f"{30:0400}".encode()) // 4096 * 4096, 4096)


def test_a_damaged_store_is_named_and_peoples_work_is_recovered(damaged_store, cli):
    with pytest.raises(citewell.CitewellError, match=r"store\.sqlite: is damaged.*citewell rebuild"):
        Checkpoints("a job", str).get(30)
    assert cli("rebuild")[1]["store"]
    assert Store("memory/mine").items() == {"first": "kept", "last": "kept too"}
    assert Checkpoints("a job", str).get(30) is None


def test_removing_works_with_a_damaged_store(damaged_store, cli, home):
    assert cli("remove", "--library", NAME)[0] == 0
    assert holders(home) == [] and len(Store("memory/mine").items()) == 2


def test_a_damaged_cache_is_made_again_without_a_word(scripted, tmp_path, home):
    citewell.search("ferry", docs=sample_folder(tmp_path))
    damage(next(home.glob("cache/libraries/*/library.sqlite")), "documents")
    assert citewell.search("ferry", docs=tmp_path).hits[0].file == "harbour.pdf"
