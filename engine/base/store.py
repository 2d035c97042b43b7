"""Small JSON records in the data folder: people's own work in a `Store`, and what can be made again in a `Cache`."""

import contextlib
import hashlib
import json
import math
import shutil
import sqlite3
import threading
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from citewell.engine.base import provenance
from citewell.engine.base.database import connect, damaged, erase, is_sound, open_unmigrated, rewriting, transaction
from citewell.engine.base.errors import Damaged
from citewell.models.paths import cache_folder, data_folder

_OWN = "own"
"""The origin of people's own work. A cached record's is that of `provenance`, and empty if it is unknown."""
_OWN_IN_FORMAT_2 = """shelf LIKE 'memory/%' OR shelf IN
    ('conversations', 'memory names', 'scorecard reviews 1', 'validation-waiting-runs-1', 'validation-columns')"""
_SMALLEST_RECORD_BYTES = 30

_lock = threading.RLock()
_connections: dict[Path, sqlite3.Connection] = {}
_held: defaultdict[tuple[Path, str], dict[str, tuple[str, float]]] = defaultdict(dict)
"""By file and shelf, the records that are kept in memory, each with the time when it was saved."""


def key_of(*parts: Any) -> str:
    """A stable key for the inputs that a result depends on."""
    return hashlib.sha256(json.dumps(parts, sort_keys=True, default=str).encode()).hexdigest()[:32]


def create_records(connection: sqlite3.Connection) -> None:
    connection.execute("CREATE TABLE records (shelf TEXT, key TEXT, value TEXT NOT NULL, PRIMARY KEY (shelf, key))")


def add_time_saved(connection: sqlite3.Connection) -> None:
    connection.execute("ALTER TABLE records ADD COLUMN saved REAL NOT NULL DEFAULT 0")


def add_origins(connection: sqlite3.Connection) -> None:
    connection.execute("ALTER TABLE records ADD COLUMN origin TEXT NOT NULL DEFAULT ''")
    connection.execute(f"UPDATE records SET origin = ? WHERE {_OWN_IN_FORMAT_2}", (_OWN,))
    connection.execute("CREATE TABLE origins (id TEXT PRIMARY KEY, marks TEXT NOT NULL)")


MIGRATIONS = [create_records, add_time_saved, add_origins]


class Store:
    """One named shelf of people's own work, which stays until they delete it.

    Each write is durable at once, and safe across threads and processes.
    """

    def __init__(self, shelf: str) -> None:
        self._shelf, self._path = shelf, _file()
        self._held = _held[self._path, shelf]

    def get(self, key: str, default: Any = None, since: float = -math.inf) -> Any:
        if (held := self._held.get(key)) and held[1] >= since:
            return json.loads(held[0])
        rows = self._run("SELECT value FROM records WHERE shelf = ? AND key = ? AND saved >= ?", key, since)
        return self._decoded(rows[0]["value"]) if rows else default

    def put(self, key: str, value: Any) -> None:
        self._write(key, value, _OWN)

    def hold(self, key: str, value: Any) -> None:
        """As `put`, but in memory, until the process ends."""
        self._held[key] = json.dumps(value), time.time()

    def items(self) -> dict[str, Any]:
        """Every record, oldest first."""
        rows = self._run("SELECT key, value FROM records WHERE shelf = ? ORDER BY rowid")
        texts = {row["key"]: row["value"] for row in rows} | {key: text for key, (text, _) in self._held.items()}
        return {key: self._decoded(text) for key, text in texts.items()}

    def delete(self, key: str) -> None:
        self._held.pop(key, None)
        self._run("DELETE FROM records WHERE shelf = ? AND key = ?", key)

    def clear(self) -> None:
        self._held.clear()
        self._run("DELETE FROM records WHERE shelf = ?")

    def _write(self, key: str, value: Any, origin: str) -> None:
        self._held.pop(key, None)
        self._run(
            "INSERT INTO records VALUES (?, ?, ?, ?, ?)"
            " ON CONFLICT DO UPDATE SET value = excluded.value, saved = excluded.saved, origin = excluded.origin",
            key,
            json.dumps(value),
            time.time(),
            origin,
        )

    def _decoded(self, text: str) -> Any:
        try:
            return json.loads(text)
        except (ValueError, TypeError) as error:
            with _opened(self._path) as connection:
                raise damaged(connection) from error

    def _run(self, statement: str, *values: str | float) -> list[sqlite3.Row]:
        with _opened(self._path) as connection:
            return connection.execute(statement, (self._shelf, *values)).fetchall()


class Cache(Store):
    """A shelf of results. Each goes when a document that it may be derived from is removed.

    Once a password has opened a document, new results are kept in memory alone.
    """

    def put(self, key: str, value: Any) -> None:
        if provenance.holds_protected_text():
            return self.hold(key, value)
        origin = provenance.origin()
        with _opened(self._path) as connection:
            if origin.id and not connection.execute("SELECT 1 FROM origins WHERE id = ?", (origin.id,)).fetchone():
                connection.execute("INSERT OR IGNORE INTO origins VALUES (?, ?)", (origin.id, " ".join(origin.marks)))
        return self._write(key, value, origin.id)


def erase_cached(marks: frozenset[str] | None = None) -> None:
    """Erases every cached record, or with `marks`, all but those known to be derived from other documents."""

    def delete() -> None:
        with _opened(_file()) as connection, transaction(connection):
            for identity, listed in connection.execute("SELECT * FROM origins").fetchall():
                if marks is None or not marks.isdisjoint(listed.split()):
                    connection.execute("DELETE FROM origins WHERE id = ?", (identity,))
            connection.execute(
                "DELETE FROM records WHERE origin NOT IN (SELECT id FROM origins UNION SELECT ?)", [_OWN]
            )

    erase_records(delete)


def erase_records(delete: Callable[[], object]) -> None:
    """Runs `delete`, and leaves none of what it took from any shelf in the file. It may be run twice."""
    path = _file()

    def delete_through(connection: sqlite3.Connection) -> None:
        _connections[path] = connection
        try:
            delete()
        finally:
            del _connections[path]

    with _lock:
        _close()
        if not path.exists():
            return
        try:
            erase(path, MIGRATIONS, delete_through)
        except Damaged:
            _salvage(path)
            erase(path, MIGRATIONS, delete_through)


def repair_store() -> bool:
    """If the store is damaged, makes it anew from the people's own work that can still be read. Tells if it was."""
    with _lock:
        _close()
        if not (path := _file()).exists() or (is_sound(path) and _holds_only_json(path)):
            return False
        # For whoever would recover more. It is a cache, so that it goes at the next removal.
        with contextlib.suppress(OSError):
            cache_folder().mkdir(exist_ok=True)
            shutil.copy(path, cache_folder() / "damaged-store.sqlite")
        _salvage(path)
        return True


def _holds_only_json(path: Path) -> bool:
    with _opened(path) as connection:
        return not connection.execute("SELECT 1 FROM records WHERE NOT json_valid(value)").fetchone()


def _salvage(path: Path) -> None:
    with rewriting(path, MIGRATIONS) as fresh:
        with contextlib.closing(open_unmigrated(path)) as old:
            rows = list(_readable_own_records(old, path.stat().st_size // _SMALLEST_RECORD_BYTES))
        fresh.executemany("INSERT OR REPLACE INTO records VALUES (?, ?, ?, 0, ?)", [(*row, _OWN) for row in rows])


def _readable_own_records(old: sqlite3.Connection, most: int) -> Iterator[sqlite3.Row]:
    """Row by row, since a scan would end at the first damaged page."""
    try:
        columns = [name for _, name, *_ in old.execute("PRAGMA table_info(records)")]
    except Damaged:
        return
    with contextlib.suppress(Damaged):
        most = old.execute("SELECT max(rowid) FROM records").fetchone()[0] or 0
    is_own = f"origin = '{_OWN}'" if "origin" in columns else _OWN_IN_FORMAT_2
    query = f"SELECT shelf, key, value FROM records WHERE rowid = ? AND ({is_own}) AND json_valid(value)"
    for number in range(1, most + 1):
        with contextlib.suppress(Damaged):
            yield from old.execute(query, (number,)).fetchall()


def _file() -> Path:
    return data_folder() / "store.sqlite"


@contextlib.contextmanager
def _opened(path: Path) -> Iterator[sqlite3.Connection]:
    with _lock:
        # Opening costs more than any query, so the connection is kept until the data folder changes.
        if path not in _connections or not path.exists():
            _close()
            _connections[path] = connect(path, MIGRATIONS)
        yield _connections[path]


def _close() -> None:
    while _connections:
        _connections.popitem()[1].close()
