"""The layout of a library's SQLite file. Add a step to change it; never edit a released one."""

import sqlite3

from citewell.engine.base.database import Migration


def create_library(connection: sqlite3.Connection) -> None:
    for statement in (
        "CREATE TABLE about (name TEXT NOT NULL)",
        "CREATE TABLE watched (folder TEXT PRIMARY KEY)",
        "CREATE TABLE ignored (path TEXT PRIMARY KEY)",
        """CREATE TABLE documents (
            id INTEGER PRIMARY KEY AUTOINCREMENT, path TEXT UNIQUE NOT NULL, file TEXT NOT NULL,
            digest TEXT NOT NULL, stamp TEXT NOT NULL, reader TEXT NOT NULL, title TEXT NOT NULL,
            language TEXT NOT NULL, problem TEXT NOT NULL, warnings TEXT NOT NULL)""",
        """CREATE TABLE blocks (
            document INTEGER PRIMARY KEY REFERENCES documents ON DELETE CASCADE, packed BLOB NOT NULL)""",
        """CREATE TABLE pages (
            document INTEGER REFERENCES documents ON DELETE CASCADE, number INTEGER, label TEXT,
            state TEXT NOT NULL, estimated INTEGER NOT NULL, text TEXT NOT NULL, PRIMARY KEY (document, number))""",
        # One cut for each way of making passages; each has its own keyword table and Chroma folder.
        """CREATE TABLE cuts (
            id INTEGER PRIMARY KEY AUTOINCREMENT, recipe TEXT UNIQUE NOT NULL, embedder TEXT NOT NULL,
            used REAL NOT NULL, revision INTEGER NOT NULL DEFAULT 0, failure TEXT NOT NULL DEFAULT '')""",
        """CREATE TABLE cut_documents (
            cut INTEGER REFERENCES cuts ON DELETE CASCADE, document INTEGER REFERENCES documents ON DELETE CASCADE,
            languages TEXT NOT NULL, PRIMARY KEY (cut, document))""",
        """CREATE TABLE passages (
            id INTEGER PRIMARY KEY AUTOINCREMENT, cut INTEGER NOT NULL REFERENCES cuts ON DELETE CASCADE,
            document INTEGER NOT NULL REFERENCES documents ON DELETE CASCADE, digest TEXT NOT NULL,
            embedded INTEGER NOT NULL DEFAULT 0, content TEXT NOT NULL)""",
        "CREATE INDEX passages_by_document ON passages (document, cut)",
        "CREATE INDEX passages_by_state ON passages (cut, embedded, document)",
        "CREATE TABLE vectors (embedder TEXT, digest TEXT, vector BLOB NOT NULL, PRIMARY KEY (embedder, digest))",
    ):
        connection.execute(statement)


def remember_skipped_files(connection: sqlite3.Connection) -> None:
    connection.execute(
        """CREATE TABLE skipped (
        path TEXT PRIMARY KEY, reason TEXT NOT NULL, needs_password INTEGER NOT NULL, version TEXT NOT NULL)"""
    )


def ask_about_protected_text(connection: sqlite3.Connection) -> None:
    """Earlier formats stored what a password opened without asking. `protected` is NULL until the file is looked at."""
    connection.execute(
        "CREATE TABLE unasked (document INTEGER PRIMARY KEY REFERENCES documents ON DELETE CASCADE, protected INTEGER)"
    )
    connection.execute("INSERT INTO unasked SELECT id, NULL FROM documents WHERE problem = ''")


MIGRATIONS: list[Migration] = [create_library, remember_skipped_files, ask_about_protected_text]
