"""Finding and mending damage in a library's folder."""

import contextlib
from pathlib import Path

from citewell.engine.base.database import connect, is_sound, rewriting
from citewell.engine.base.errors import Damaged
from citewell.engine.base.files import delete_all
from citewell.engine.documents.types import Document
from citewell.engine.library.chroma import delete_mirrors
from citewell.engine.library.inventory import INVENTORY, Inventory, inventory_of
from citewell.engine.library.keywords import Keywords
from citewell.engine.library.places import DATABASE
from citewell.engine.library.schema import MIGRATIONS
from citewell.engine.library.shelf import Shelf, decoded, encoding_of
from citewell.resources.messages import tr


def is_damaged(folder: Path) -> bool:
    """It reads everything, since SQLite's own check does not look into the values."""
    if not is_sound(folder / DATABASE):
        return True
    try:
        with contextlib.closing(connect(folder / DATABASE, MIGRATIONS)) as connection:
            shelf = Shelf(connection)
            for row in shelf.rows():
                shelf.document(row["id"])
            for (content,) in connection.execute("SELECT content FROM passages"):
                decoded(connection, content)
            for keywords in Keywords.of_every_cut(connection):
                keywords.check()
            return not connection.execute("SELECT 1 FROM about").fetchone() and (folder / INVENTORY).exists()
    except Damaged:
        return True


def start_afresh(folder: Path) -> Inventory:
    """Empties the library but for the list of its files. Each is set aside until a rescan has read it again."""
    inventory = inventory_of(folder)
    delete_derived_files(folder)
    with rewriting(folder / DATABASE, MIGRATIONS) as fresh:
        fresh.execute("INSERT INTO about VALUES (?)", (inventory.name,))
        fresh.executemany("INSERT INTO watched VALUES (?)", [(path,) for path in inventory.watched])
        fresh.executemany("INSERT INTO ignored VALUES (?)", [(path,) for path in inventory.ignored])
        reason = tr("has not been read since the library was rebuilt.")
        for path, (_, reader) in inventory.documents.items():
            Shelf(fresh).put(Path(path), "", "", Document((), ()), reason, encoding_of(reader))
    return inventory


def delete_derived_files(folder: Path) -> None:
    """Everything in a library's folder but its database and its inventory. All of it can be made again."""
    delete_mirrors(folder / "chroma")
    kept = (DATABASE, INVENTORY, "used", "chroma")
    delete_all(
        path
        for path in folder.iterdir()
        if not path.name.startswith(kept) and path.suffix not in (".lock", ".migrating")
    )
