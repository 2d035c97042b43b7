import os
import stat
import sys

import pytest
from support.libraries import write_text
from support.workbooks import make_book

import citewell
from citewell.engine.base.files import replacing, write_atomically
from citewell.engine.base.store import Store
from citewell.engine.spreadsheets.saving import edit_workbook

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="Windows has access control lists instead")
as_root = pytest.mark.skipif(sys.platform == "win32" or os.geteuid() != 0, reason="Only root can give a file away")


def mode(path):
    return stat.S_IMODE(path.stat().st_mode)


def test_a_new_data_folder_is_its_owners_alone(scripted, tmp_path, monkeypatch):
    monkeypatch.setenv("CITEWELL_HOME", str(home := tmp_path / "new" / "home"))
    citewell.add(write_text(tmp_path / "a.txt", "The gate is red."), embed=False)
    Store("shelf").put("key", 1)
    assert mode(home) == 0o700 and {mode(path) for path in home.rglob("*.sqlite*")} == {0o600}


@pytest.mark.parametrize(("before", "after"), [(0o755, 0o700), (0o1777, 0o1777)])
def test_an_existing_one_is_tightened_but_nothing_else_is(tmp_path, monkeypatch, before, after):
    ours = [write_text(tmp_path / name, "") for name in ("store.sqlite", "libraries/a/tables-3.sqlite")]
    for path in (*ours, theirs := write_text(tmp_path / "theirs.txt", "")):
        path.chmod(0o644)
    tmp_path.chmod(before)
    monkeypatch.setenv("CITEWELL_HOME", str(tmp_path))
    citewell.list()
    assert [mode(path) for path in (tmp_path, tmp_path / "libraries", *ours)] == [after, 0o700, 0o600, 0o600]
    assert mode(theirs) == 0o644


def test_a_workbooks_copy_has_its_permissions(tmp_path):
    make_book(book := tmp_path / "tests.xlsx", [])
    book.chmod(0o640)
    (tmp_path / "~$tests.xlsx").touch()
    copy = edit_workbook(book, lambda package: None)
    assert copy != book and mode(copy) == 0o640


def test_a_private_file_is_private_while_it_is_saved(tmp_path):
    write_text(path := tmp_path / "a.txt", "old").chmod(0o600)
    with replacing(path) as temporary:
        temporary.write_text("new")
        assert mode(temporary) == 0o600


@as_root
@pytest.mark.parametrize("may_give_away", [True, False])
@pytest.mark.parametrize("text", ["new", "newer and longer"])
def test_a_save_keeps_the_owner(tmp_path, monkeypatch, may_give_away, text):
    def refuse(*arguments):
        raise PermissionError

    os.chown(path := write_text(tmp_path / "a.txt", "the old"), 1234, 5678)
    path.chmod(0o664)
    if not may_give_away:
        monkeypatch.setattr(os, "chown", refuse)
    write_atomically(path, text)
    assert (path.stat().st_uid, path.stat().st_gid, mode(path), path.read_text()) == (1234, 5678, 0o664, text)
    assert list(tmp_path.iterdir()) == [path]
