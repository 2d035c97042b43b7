"""SQLite files whose layout changes only through named, ordered migrations, and from which deleted text is gone."""

import contextlib
import os
import re
import sqlite3
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

from filelock import FileLock

from citewell.engine.base.errors import Damaged, InputError
from citewell.engine.base.files import DiskFull
from citewell.engine.base.provenance import mark
from citewell.models.paths import OWNER_ONLY_FILE, OWNER_ONLY_FOLDER
from citewell.resources.messages import tr

Migration = Callable[[sqlite3.Connection], None]
_NO_ROOM = ("SQLITE_FULL", "SQLITE_IOERR_WRITE", "SQLITE_IOERR_SHMSIZE")
_DAMAGE = ("SQLITE_CORRUPT", "SQLITE_NOTADB")
_PATIENCE_SECONDS = 120
_in_memory: dict[Path, dict[Path, sqlite3.Connection]] = {}
"""By folder, a connection to each of its databases: one in memory lasts only while it is open."""


class _Connection(sqlite3.Connection):
    """Says so plainly when the disk is full or the file is damaged. SQLite has then undone the step that failed."""

    path: Path
    damage: str

    def execute(self, sql: str, parameters: Any = (), /) -> sqlite3.Cursor:
        return self.cursor(_Cursor).execute(sql, parameters)

    def executemany(self, sql: str, parameters: Any, /) -> sqlite3.Cursor:
        return self.cursor(_Cursor).executemany(sql, parameters)


def _explained(method: Callable[..., Any]) -> Any:
    def explaining(cursor: sqlite3.Cursor, *arguments: Any) -> Any:
        try:
            return method(cursor, *arguments)
        except sqlite3.DatabaseError as error:
            assert isinstance(cursor.connection, _Connection)
            cursor.close()  # Or the traceback would keep the file open.
            name = getattr(error, "sqlite_errorname", "")
            if name in _NO_ROOM:
                raise DiskFull.at(cursor.connection.path) from error
            if name.startswith(_DAMAGE) or str(error).startswith(("Could not decode", "vtable constructor failed")):
                raise damaged(cursor.connection) from error
            raise

    return explaining


class _Cursor(sqlite3.Cursor):
    """Damage may show only at the row that lies on it."""

    execute, executemany = _explained(sqlite3.Cursor.execute), _explained(sqlite3.Cursor.executemany)
    fetchone, fetchall = _explained(sqlite3.Cursor.fetchone), _explained(sqlite3.Cursor.fetchall)
    __next__ = _explained(sqlite3.Cursor.__next__)


def damaged(connection: sqlite3.Connection) -> Damaged:
    """For a stored value that cannot be decoded, which SQLite does not notice."""
    assert isinstance(connection, _Connection)
    return Damaged(
        connection.damage or tr("{path}: is damaged. To mend it, run: citewell rebuild", path=connection.path)
    )


def connect(path: Path, migrations: Sequence[Migration], damage: str = "") -> sqlite3.Connection:
    """Opens the file and runs the migrations it lacks. Their count is its format version.

    `damage` is what to tell the user if it turns out to be damaged.
    """
    return _prepared(open_unmigrated(path, damage), migrations)


@contextlib.contextmanager
def transaction(connection: sqlite3.Connection) -> Iterator[None]:
    connection.execute("BEGIN IMMEDIATE")
    try:
        yield
        connection.execute("COMMIT")
    except BaseException:
        connection.rollback()
        raise


def erase(
    path: Path, migrations: Sequence[Migration], delete: Callable[[sqlite3.Connection], object], damage: str = ""
) -> None:
    """Runs `delete`, and leaves none of what it deleted in the file or its log. It may be run twice."""
    try:
        with contextlib.closing(connect(path, migrations, damage)) as connection:
            delete(connection)
            connection.execute("VACUUM")
            connection.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    except DiskFull:
        # Removing is how people make room, so this time the log is kept in memory, and nobody else may have the file.
        with contextlib.closing(open_unmigrated(path, damage, patience=1)) as connection:
            try:
                for setting in ("locking_mode = EXCLUSIVE", "journal_mode = MEMORY", "temp_store = MEMORY"):
                    connection.execute(f"PRAGMA {setting}")
            except sqlite3.OperationalError as error:
                raise DiskFull.at(path) from error
            try:
                delete(_prepared(connection, migrations, log="MEMORY"))
                connection.execute("VACUUM")
            finally:
                with contextlib.suppress(DiskFull):
                    connection.execute("PRAGMA journal_mode = WAL")


def is_sound(path: Path) -> bool:
    try:
        with contextlib.closing(open_unmigrated(path)) as connection:
            return bool(connection.execute("PRAGMA integrity_check(1)").fetchone()[0] == "ok")
    except Damaged:
        return False


@contextlib.contextmanager
def rewriting(path: Path, migrations: Sequence[Migration]) -> Iterator[sqlite3.Connection]:
    """Yields an empty database in memory, which takes the place of a damaged file's contents if the block succeeds."""
    with contextlib.closing(sqlite3.connect(":memory:", isolation_level=None)) as fresh:
        fresh.row_factory = sqlite3.Row
        _migrate(fresh, path, migrations, "MEMORY")
        yield fresh
        try:  # In place if possible, since other processes may have the file open.
            _copy_over(fresh, path)
        except (Damaged, DiskFull, sqlite3.DatabaseError):
            for suffix in ("", "-wal", "-shm"):
                path.with_name(path.name + suffix).unlink(missing_ok=True)
            _copy_over(fresh, path)


def keep_in_memory(folder: Path) -> None:
    """From now on, every database that is opened in `folder` lives in this process's memory."""
    _in_memory.setdefault(folder, {})


def drop_from_memory(folder: Path) -> None:
    """Its databases go with the last connection to them."""
    _in_memory[folder] = {}


def is_in_memory(folder: Path) -> bool:
    return folder in _in_memory


def address(path: Path, *, read_only: bool = False) -> str:
    """The URI under which SQLite opens the database at `path`, be it on disk or in memory."""
    mode = "ro" if read_only else "rwc"
    if not is_in_memory(path.parent):
        # SQLite refuses a URI with a host, so the name of a Windows share must be part of the path.
        return f"{re.sub('^file://(?!/)', 'file:////', path.resolve().as_uri())}?mode={mode}"
    uri, held = f"file:/{mark(str(path))}?vfs=memdb", _in_memory[path.parent]
    if path not in held:
        held[path] = sqlite3.connect(uri, uri=True, check_same_thread=False)
    return f"{uri}&mode={mode}"


def open_unmigrated(path: Path, damage: str = "", patience: float = _PATIENCE_SECONDS) -> _Connection:
    """For a look at a file that may be damaged, or of another format."""
    if not is_in_memory(path.parent) and not path.exists():
        path.parent.mkdir(OWNER_ONLY_FOLDER, parents=True, exist_ok=True)
        with contextlib.suppress(FileExistsError):  # SQLite gives its log the same permissions.
            os.close(os.open(path, os.O_CREAT | os.O_EXCL, OWNER_ONLY_FILE))
    connection = sqlite3.connect(
        address(path), patience, isolation_level=None, check_same_thread=False, factory=_Connection, uri=True
    )
    connection.path, connection.damage, connection.row_factory = path, damage, sqlite3.Row
    return connection


def _prepared(connection: _Connection, migrations: Sequence[Migration], log: str = "WAL") -> sqlite3.Connection:
    path, in_memory = connection.path, is_in_memory(connection.path.parent)
    try:
        if _version(connection) != len(migrations):
            # Switching to WAL does not wait for other processes, so they queue here.
            with contextlib.nullcontext() if in_memory else FileLock(path.with_suffix(".migrating")):
                _migrate(connection, path, migrations, log)
        for setting in ("synchronous = NORMAL", "foreign_keys = ON", "secure_delete = ON"):
            connection.execute(f"PRAGMA {setting}")
        if in_memory:
            connection.execute("PRAGMA temp_store = MEMORY")
    except sqlite3.DatabaseError as error:
        connection.close()
        raise InputError(
            tr("{path}: cannot be opened ({error}). Restore it from a backup, or move it away.", path=path, error=error)
        ) from error
    except BaseException:
        connection.close()
        raise
    return connection


def _copy_over(source: sqlite3.Connection, path: Path) -> None:
    with contextlib.closing(open_unmigrated(path)) as target:
        source.backup(target)
        target.execute("PRAGMA journal_mode = WAL")
        target.execute("PRAGMA wal_checkpoint(TRUNCATE)")


def _version(connection: sqlite3.Connection) -> int:
    return int(connection.execute("PRAGMA user_version").fetchone()[0])


def _migrate(connection: sqlite3.Connection, path: Path, migrations: Sequence[Migration], log: str) -> None:
    version = _version(connection)
    if version > len(migrations):
        raise InputError(tr("{path}: was written by a newer Citewell. Update Citewell to open it.", path=path))
    connection.execute(f"PRAGMA journal_mode = {log}")
    with transaction(connection):
        connection.execute("CREATE TABLE IF NOT EXISTS migrations (name TEXT PRIMARY KEY)")
        for step in migrations[_version(connection) :]:
            step(connection)
            connection.execute("INSERT INTO migrations VALUES (?)", (step.__name__,))
        connection.execute(f"PRAGMA user_version = {len(migrations)}")
