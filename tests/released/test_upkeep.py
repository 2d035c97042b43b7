"""What a release stored is told apart rightly: people's own work, caches, and text that a password protects."""

import contextlib
import sqlite3

import pytest
from released import stored

import citewell

pytestmark = pytest.mark.parametrize("release", stored.RELEASES)


def shelves(user):
    with contextlib.closing(sqlite3.connect(user / "home" / "store.sqlite")) as store:
        return dict(store.execute("SELECT shelf, count(*) FROM records GROUP BY shelf"))


def test_clearing_the_caches_keeps_peoples_own_work(user):
    before = shelves(user)
    citewell.clear_cache()
    own = ("conversations", "memory", "scorecard reviews", "validation-columns", "validation-waiting")
    assert "summary drafts" in before
    assert shelves(user) == {shelf: count for shelf, count in before.items() if shelf.startswith(own)}


def test_the_user_is_asked_about_protected_text_also_after_the_files_are_read_again(user):
    citewell.libraries.rescan("work")
    assert [each.file for each in citewell.list("work").libraries["work"] if each.protection] == ["locked.pdf"]
