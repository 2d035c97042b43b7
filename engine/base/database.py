"""SQLite files whose layout changes only through named, ordered migrations."""

import contextlib
import sqlite3
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

from filelock import FileLock

from citewell.engine.base.errors import InputError
from citewell.engine.base.files import DiskFull
from citewell.resources.messages import tr

Migration = Callable[[sqlite3.Connection], None]
_NO_ROOM = ("SQLITE_FULL", "SQLITE_IOERR_WRITE", "SQLITE_IOERR_SHMSIZE")


class _Connection(sqlite3.Connection):
    """Says so plainly when the disk is full. SQLite has then undone the step that failed."""

    path: Path

    def execute(self, sql: str, parameters: Any = (), /) -> sqlite3.Cursor:
        return self._run(super().execute, sql, parameters)

    def executemany(self, sql: str, parameters: Any, /) -> sqlite3.Cursor:
        return self._run(super().executemany, sql, parameters)

    def _run(self, statement: Callable[[str, Any], sqlite3.Cursor], sql: str, parameters: Any) -> sqlite3.Cursor:
        try:
            return statement(sql, parameters)
        except sqlite3.OperationalError as error:
            if getattr(error, "sqlite_errorname", "") in _NO_ROOM:
                raise DiskFull.at(self.path) from error
            raise


def connect(path: Path, migrations: Sequence[Migration]) -> sqlite3.Connection:
    """Opens the file and runs the migrations it lacks. Their count is its format version."""
    path.parent.mkdir(parents=True, exist_ok=True)
    connection = sqlite3.connect(path, timeout=120, isolation_level=None, check_same_thread=False, factory=_Connection)
    connection.path = path
    connection.row_factory = sqlite3.Row
    try:
        if _version(connection) != len(migrations):
            # Switching to WAL does not wait for other processes, so they queue here.
            with FileLock(path.with_suffix(".migrating")):
                _migrate(connection, path, migrations)
        connection.execute("PRAGMA synchronous = NORMAL")
        connection.execute("PRAGMA foreign_keys = ON")
    except sqlite3.DatabaseError as error:
        connection.close()
        raise InputError(
            tr("{path}: cannot be opened ({error}). Restore it from a backup, or move it away.", path=path, error=error)
        ) from error
    return connection


@contextlib.contextmanager
def transaction(connection: sqlite3.Connection) -> Iterator[None]:
    connection.execute("BEGIN IMMEDIATE")
    try:
        yield
        connection.execute("COMMIT")
    except BaseException:
        connection.rollback()
        raise


def _version(connection: sqlite3.Connection) -> int:
    return int(connection.execute("PRAGMA user_version").fetchone()[0])


def _migrate(connection: sqlite3.Connection, path: Path, migrations: Sequence[Migration]) -> None:
    version = _version(connection)
    if version > len(migrations):
        raise InputError(tr("{path}: was written by a newer Citewell. Update Citewell to open it.", path=path))
    connection.execute("PRAGMA journal_mode = WAL")
    with transaction(connection):
        connection.execute("CREATE TABLE IF NOT EXISTS migrations (name TEXT PRIMARY KEY)")
        for step in migrations[version:]:
            step(connection)
            connection.execute("INSERT INTO migrations VALUES (?)", (step.__name__,))
        connection.execute(f"PRAGMA user_version = {len(migrations)}")
