"""What a library is made of, kept in a small file beside its database, from which a damaged one can be rebuilt."""

import contextlib
import json
import sqlite3
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from citewell.engine.base.database import open_unmigrated
from citewell.engine.base.errors import InputError
from citewell.engine.base.files import DiskFull, write_atomically
from citewell.engine.base.records import Record
from citewell.engine.library.places import DATABASE, folder_of
from citewell.resources.messages import tr

INVENTORY = "inventory.json"


@dataclass
class Inventory(Record):
    name: str = ""
    documents: dict[str, tuple[str, str]] = field(default_factory=dict)
    """By path: the digest, and how it was read."""
    watched: list[str] = field(default_factory=list)
    ignored: list[str] = field(default_factory=list)
    is_whole: bool = True
    """False if part of the list was lost with the database."""


def damage_message(name: str) -> str:
    return tr("The library {name} is damaged. To read it again from its files, run: citewell rebuild", name=name)


def save_inventory(folder: Path, connection: sqlite3.Connection) -> None:
    inventory = _listed(connection)
    if not inventory.is_whole or inventory == _saved(folder):
        return
    text = json.dumps(inventory.to_dict())
    try:
        write_atomically(folder / INVENTORY, text)
    except DiskFull:  # The old list would bring back what was removed, and deleting it may make room.
        (folder / INVENTORY).unlink(missing_ok=True)
        with contextlib.suppress(DiskFull):
            write_atomically(folder / INVENTORY, text)


def inventory_of(folder: Path) -> Inventory:
    """From the database if that can be read, or else as it was saved, or else as much of it as can be read."""
    with contextlib.closing(open_unmigrated(folder / DATABASE)) as connection:
        listed = _listed(connection)
    if not (listed.is_whole and listed.name) and (saved := _saved(folder)):
        return saved
    if not listed.name and not listed.is_whole:
        plain = folder.name.rpartition("-")[0].replace("-", " ")
        listed.name = plain if folder_of(plain) == folder else folder.name
    return listed


def name_of(folder: Path) -> str:
    saved = _saved(folder)
    return saved.name if saved else inventory_of(folder).name


def _saved(folder: Path) -> Inventory | None:
    try:
        return Inventory.from_dict(json.loads((folder / INVENTORY).read_bytes()))
    except (OSError, ValueError):
        return None


def _listed(connection: sqlite3.Connection) -> Inventory:
    inventory = Inventory()

    def rows(query: str) -> list[Any]:
        found: list[Any] = []
        try:
            found.extend(connection.execute(query))
        except InputError:
            inventory.is_whole = False
        except sqlite3.OperationalError:  # It is being made, and has no tables yet.
            pass
        return found

    inventory.name = next((name for (name,) in rows("SELECT name FROM about")), "")
    inventory.documents = {path: tuple(rest) for path, *rest in rows("SELECT path, digest, reader FROM documents")}
    if not inventory.is_whole:  # The index is a second list of the paths, on other pages.
        inventory.documents = {path: ("", "") for (path,) in rows("SELECT path FROM documents")} | inventory.documents
    inventory.watched = [folder for (folder,) in rows("SELECT folder FROM watched")]
    inventory.ignored = [path for (path,) in rows("SELECT path FROM ignored")]
    return inventory
