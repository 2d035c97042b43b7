"""A connection on which a query can only read the tables, within limits."""

import datetime
import re
import sqlite3
import statistics
import time
from collections.abc import Callable, Mapping
from contextlib import closing
from dataclasses import dataclass, field
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

from citewell.engine.base.database import address
from citewell.engine.base.errors import InputError
from citewell.engine.base.jobs import Job
from citewell.resources.messages import tr

SECONDS, MOST_ROWS = 10.0, 1000
_LONGEST_VALUE, _MOST_BYTES = 200_000, 10_000_000
_ALLOWED = (sqlite3.SQLITE_SELECT, sqlite3.SQLITE_FUNCTION, sqlite3.SQLITE_RECURSIVE)
DATE_FUNCTIONS: dict[str, Callable[[datetime.date], int]] = {
    "year": lambda day: day.year,
    "quarter": lambda day: (day.month + 2) // 3,
    "month": lambda day: day.month,
    "day": lambda day: day.day,
}
"""With MEDIAN, what a query may call beside SQLite's own functions."""


class QueryError(InputError):
    """A query that cannot be run, or whose result would mislead."""


@dataclass
class Sandbox:
    """All its queries share the one limit of time."""

    path: Path
    job: Job
    gathered: list[list[int]] = field(default_factory=list)
    """The aggregate gather(N) keeps its numbers here, and gives their place."""
    names: list[str] = field(default_factory=list)
    """Of the last result's columns."""
    _started: float = field(default_factory=time.monotonic)

    def rows(self, sql: str, views: Mapping[str, str], *, is_limited: bool = True) -> list[tuple[Any, ...]]:
        """One row more than the limit, where there are more. `views` has the SELECT behind each table's name."""
        rows, size = [], 0
        try:
            with closing(self._connected(views)) as connection:
                cursor = connection.execute(sql)
                self.names = [name for name, *_ in cursor.description or ()]
                if not is_limited:
                    return cursor.fetchall()
                for row in cursor:
                    rows.append(row)
                    size += sum(len(str(value)) for value in row)
                    if size > _MOST_BYTES:
                        raise QueryError(tr("The result is too large. Select fewer columns or rows."))
                    if len(rows) > MOST_ROWS:
                        break
        except (sqlite3.Error, MemoryError, ValueError) as error:
            self.job.check()
            if self._must_stop():
                raise QueryError(tr("The query was stopped after {seconds:g} seconds.", seconds=SECONDS)) from None
            raise QueryError(tr("The query failed: {error}.", error=error)) from None
        return rows

    def _connected(self, views: Mapping[str, str]) -> sqlite3.Connection:
        connection = sqlite3.connect(address(self.path, read_only=True), uri=True)
        connection.execute("PRAGMA temp_store = FILE")  # So that sorting takes no more memory than the cache.
        for name, select in views.items():
            connection.execute(f'CREATE TEMP VIEW "{name}" AS {select}')
        connection.execute("SELECT 1 FROM sqlite_master")  # The schema is read before the limits hold.
        connection.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, _LONGEST_VALUE)
        connection.setlimit(sqlite3.SQLITE_LIMIT_ATTACHED, 0)
        connection.set_authorizer(_authorise)
        connection.set_progress_handler(self._must_stop, 10_000)
        connection.create_aggregate("gather", 1, lambda: _Gather(self.gathered))
        connection.create_aggregate("median", 1, _Median)
        for name in DATE_FUNCTIONS:
            connection.create_function(name, 1, partial(_date_part, name), deterministic=True)
        return connection

    def _must_stop(self) -> bool:
        return self.job.cancel.is_set() or time.monotonic() - self._started > SECONDS


@dataclass
class _Gather:
    kept: list[list[int]]
    numbers: list[int] = field(default_factory=list)

    def step(self, number: int) -> None:
        self.numbers.append(number)

    def finalize(self) -> int:
        self.kept.append(self.numbers)
        return len(self.kept) - 1


@dataclass
class _Median:
    values: list[float] = field(default_factory=list)

    def step(self, value: object) -> None:
        self.values += [value] if isinstance(value, int | float) else []

    def finalize(self) -> Any:
        return statistics.median(self.values) if self.values else None


@lru_cache(maxsize=8192)
def _date_part(name: str, value: object) -> int | None:
    """The year of a year is that year."""
    if isinstance(value, int):
        return value if name == "year" else None
    try:
        return DATE_FUNCTIONS[name](datetime.date.fromisoformat(str(value)[:10]))
    except ValueError:
        return None


def _authorise(action: int, table: str | None, name: str | None, database: str | None, view: str | None) -> int:
    # A query's own WITH table is read with no database.
    is_open = database in (None, "", "temp") or re.fullmatch(r"t\d+", table or "")
    reads_table = action == sqlite3.SQLITE_READ and is_open and not (table or "").startswith("sqlite_")
    return (
        sqlite3.SQLITE_OK if reads_table or (action in _ALLOWED and name != "load_extension") else sqlite3.SQLITE_DENY
    )
