"""Documents with a planted word, and a search for it in the data folder's bytes."""

import contextlib
import sqlite3
import zlib

import pymupdf

from citewell.engine.base import provenance, store
from citewell.engine.library import unlocking

WORD = "Zorblaxquin"
SECRET = f"The treasurer is {WORD}. The treasurer keeps the key of the safe in the harbour office."
QUESTION = "Who is the treasurer?"
PASSWORD = "open-sesame"


def holders(folder, word=WORD):
    """The files that hold it. Its ends are left off, which a stemmer and the keyword index's compression change."""
    core = word.lower()[2:-2]
    found = []
    for path in (path for path in folder.rglob("*") if path.is_file()):
        content = (path.read_bytes() + _compressed_text(path)).lower()
        if core.encode() in content or core.encode("utf-16-le") in content:
            found.append(path.relative_to(folder).as_posix())
    return sorted(found)


def _compressed_text(path):
    if path.name != "library.sqlite":
        return b""
    with (
        contextlib.closing(sqlite3.connect(f"{path.as_uri()}?immutable=1", uri=True)) as database,
        contextlib.suppress(sqlite3.DatabaseError, zlib.error),
    ):
        return b"".join(zlib.decompress(packed) for (packed,) in database.execute("SELECT packed FROM blocks"))
    return b""


def write_locked_pdf(path, text=SECRET, password=PASSWORD):
    path.parent.mkdir(parents=True, exist_ok=True)
    with pymupdf.open() as pdf:
        pdf.new_page().insert_textbox(pymupdf.Rect(72, 200, 520, 700), text)
        pdf.save(path, encryption=pymupdf.PDF_ENCRYPT_AES_256, user_pw=password, owner_pw="owner")
    return path


def end_program():
    """Forgets what a process keeps in memory, as if the next call came from a new one."""
    for state in (provenance._read, unlocking._keyrings, store._held):
        state.clear()
    store._close()


def as_format_2(folder):
    """Takes a library back to the layout in which protected text was stored without asking."""
    with contextlib.closing(sqlite3.connect(folder / "library.sqlite")) as database:
        database.executescript(
            "DROP TABLE unasked; DELETE FROM migrations WHERE name LIKE 'ask_about%'; PRAGMA user_version = 2"
        )
    (folder / "inventory.json").unlink()


def damage(path, table):
    """Overwrites the first page of a table, as a bad sector would."""
    with contextlib.closing(sqlite3.connect(path)) as database:
        database.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        (page,) = database.execute("SELECT rootpage FROM sqlite_master WHERE name = ?", (table,)).fetchone()
    overwrite(path, (page - 1) * 4096, 4096)


def overwrite(path, start, length):
    with path.open("rb+") as file:
        file.seek(start)
        file.write(b"\xa5" * length)
