import errno
import os

import pytest

from citewell.engine.base.errors import InputError
from citewell.engine.base.files import replacing, write_atomically


def test_a_save_clears_what_a_killed_one_left_and_nothing_else(tmp_path):
    dead = [".book[1].7ffffff0aabbccdd.tmp.xlsx", ".book[1].aabbccdd.tmp.xlsx"]
    kept = [f".book[1].{os.getpid():08x}aabbccdd.tmp.xlsx", ".book[1].mine.tmp.xlsx", ".other.aabbccdd.tmp.xlsx"]
    for name in dead + kept:
        (tmp_path / name).touch()
    write_atomically(tmp_path / "book[1].xlsx", "new")
    assert {path.name for path in tmp_path.iterdir()} == {"book[1].xlsx", *kept}


def test_a_full_disk_leaves_the_old_file(tmp_path):
    write_atomically(tmp_path / "a.txt", "old")
    with pytest.raises(InputError, match=r"a\.txt: there is no room"), replacing(tmp_path / "a.txt") as temporary:
        temporary.write_text("half")
        raise OSError(errno.ENOSPC, "No space left on device")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]
