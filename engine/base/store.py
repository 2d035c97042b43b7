"""Small JSON records in the data folder: checkpoints, cached results, notes and reviews."""

import hashlib
import json
import math
import sqlite3
import threading
import time
from pathlib import Path
from typing import Any

from citewell.engine.base.database import connect
from citewell.models.paths import data_folder

_lock = threading.Lock()
_connections: dict[Path, sqlite3.Connection] = {}


def key_of(*parts: Any) -> str:
    """A stable key for the inputs that a result depends on."""
    return hashlib.sha256(json.dumps(parts, sort_keys=True, default=str).encode()).hexdigest()[:32]


def create_records(connection: sqlite3.Connection) -> None:
    connection.execute("CREATE TABLE records (shelf TEXT, key TEXT, value TEXT NOT NULL, PRIMARY KEY (shelf, key))")


def add_time_saved(connection: sqlite3.Connection) -> None:
    connection.execute("ALTER TABLE records ADD COLUMN saved REAL NOT NULL DEFAULT 0")


class Store:
    """One named shelf of records. Each write is durable at once, and safe across threads and processes."""

    def __init__(self, shelf: str) -> None:
        self._shelf = shelf
        self._path = data_folder() / "store.sqlite"

    def get(self, key: str, default: Any = None, since: float = -math.inf) -> Any:
        rows = self._run("SELECT value FROM records WHERE shelf = ? AND key = ? AND saved >= ?", key, since)
        return json.loads(rows[0]["value"]) if rows else default

    def put(self, key: str, value: Any) -> None:
        self._run(
            "INSERT INTO records VALUES (?, ?, ?, ?)"
            " ON CONFLICT DO UPDATE SET value = excluded.value, saved = excluded.saved",
            key,
            json.dumps(value),
            time.time(),
        )

    def items(self) -> dict[str, Any]:
        """Every record, oldest first."""
        rows = self._run("SELECT key, value FROM records WHERE shelf = ? ORDER BY rowid")
        return {row["key"]: json.loads(row["value"]) for row in rows}

    def delete(self, key: str) -> None:
        self._run("DELETE FROM records WHERE shelf = ? AND key = ?", key)

    def clear(self) -> None:
        self._run("DELETE FROM records WHERE shelf = ?")

    def _run(self, statement: str, *values: str | float) -> list[sqlite3.Row]:
        with _lock:
            # Opening costs more than any query, so the connection is kept until the data folder changes.
            if self._path not in _connections or not self._path.exists():
                while _connections:
                    _connections.popitem()[1].close()
                _connections[self._path] = connect(self._path, [create_records, add_time_saved])
            return _connections[self._path].execute(statement, (self._shelf, *values)).fetchall()
