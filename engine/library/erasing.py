"""Removing documents and libraries so that nothing derived from them stays in the data folder."""

import contextlib
import sqlite3
from collections.abc import Callable, Collection, Sequence
from pathlib import Path

from citewell.engine.base.database import erase, transaction
from citewell.engine.base.errors import Damaged, InputError
from citewell.engine.base.files import delete_all
from citewell.engine.base.provenance import Version, marks_of
from citewell.engine.base.store import erase_cached
from citewell.engine.library.chroma import blank_unused_indexes, close_clients
from citewell.engine.library.inventory import inventory_of, save_inventory
from citewell.engine.library.keywords import Keywords
from citewell.engine.library.places import DATABASE, named_folders, unnamed_folders, unnamed_root
from citewell.engine.library.repair import delete_derived_files, start_afresh
from citewell.engine.library.schema import MIGRATIONS
from citewell.engine.library.shelf import Shelf
from citewell.engine.library.unlocking import lock
from citewell.models.paths import cache_folder, data_folder


def remove_documents(folder: Path, names: Sequence[Path | str]) -> list[str]:
    """By name, path or folder. Gives their paths. If any name is wrong, nothing is removed."""
    removed: dict[str, str] = {}

    def remove(shelf: Shelf) -> None:
        found = {path: digest for name in names for path, digest in shelf.named(name, removed).items()}
        removed.update(found)
        delete_derived_files(folder)  # First, since it makes room on a full disk.
        shelf.remove(found, names)

    digests = inventory_of(folder).documents
    scrub(folder, remove)
    lock(removed)
    erase_caches_of([*removed.items(), *((path, digests[path][0]) for path in removed if path in digests)])
    return list(removed)


def remove_library(folder: Path) -> list[str]:
    """Gives its documents' paths. It needs neither a sound database nor room on the disk."""
    inventory = inventory_of(folder)
    delete_library_folder(folder)
    versions = [(path, digest) for path, (digest, _) in inventory.documents.items()]
    erase_caches_of(versions if inventory.is_whole else None)
    return sorted(inventory.documents, key=lambda path: Path(path).name.casefold())


def scrub(folder: Path, delete: Callable[[Shelf], object] = lambda shelf: None) -> None:
    """Runs `delete`, and then clears the library of all that is left of any document that it no longer holds."""

    def scrubbing(connection: sqlite3.Connection) -> None:
        shelf = Shelf(connection)
        delete(shelf)
        with transaction(connection):
            shelf.sweep()
            for keywords in Keywords.of_every_cut(connection):
                keywords.drop_deleted_terms()
        save_inventory(folder, connection)

    try:
        erase(folder / DATABASE, MIGRATIONS, scrubbing)
    except Damaged:  # Nothing can be erased from pages that cannot be read, so they all go.
        start_afresh(folder)
        erase(folder / DATABASE, MIGRATIONS, scrubbing)
    delete_derived_files(folder)


def erase_caches_of(versions: Collection[Version] | None, in_use: Path | None = None) -> None:
    """Of some documents, or with None, of all. The `--docs` library in the folder `in_use` is left to its caller."""
    marks = None if versions is None else marks_of(versions)
    delete_all(path for path in cache_folder().glob("*") if path != unnamed_root())
    delete_all((data_folder() / "tuning").glob("documents"))  # The copies that Ray's workers read.
    for folder in unnamed_folders():
        if folder != in_use:
            _erase_from_unnamed(folder, marks)
    for folder in (*named_folders(), *unnamed_folders()):
        blank_unused_indexes(folder / "chroma")
    erase_cached(marks)


def delete_library_folder(folder: Path) -> None:
    close_clients(folder)
    (folder / DATABASE).unlink(missing_ok=True)  # So that what a kill leaves is not taken for a library.
    delete_all([folder])


def _erase_from_unnamed(folder: Path, marks: frozenset[str] | None) -> None:
    """Its other documents stay if they can, since they may have taken hours to index."""
    if marks is not None and (folder / DATABASE).exists():
        with contextlib.suppress(InputError):
            held = inventory_of(folder)
            doomed = [path for path, (digest, _) in held.documents.items() if marks & marks_of([(path, digest)])]
            if held.is_whole and not doomed:
                return
            if held.is_whole and len(doomed) < len(held.documents):
                scrub(folder, lambda shelf: shelf.remove(doomed))
                return
    delete_library_folder(folder)
