"""The jobs remove, clear-cache and rebuild."""

import contextlib
import logging
from pathlib import Path

from citewell.engine.asking import conversations
from citewell.engine.asking.querying.examples import delete_examples
from citewell.engine.base.database import is_sound
from citewell.engine.base.errors import InputError
from citewell.engine.base.files import delete_all
from citewell.engine.base.jobs import Job
from citewell.engine.base.settings import Settings, resolve_settings
from citewell.engine.base.store import erase_records, repair_store
from citewell.engine.library import erasing, repair
from citewell.engine.library.api import Paths, SettingsSource, find_library, open_library
from citewell.engine.library.inventory import inventory_of
from citewell.engine.library.places import DATABASE, named_folders, unnamed_folders
from citewell.engine.library.types import AddReport, Skipped
from citewell.engine.library.writing import alone, writing
from citewell.engine.upkeep.types import Cleared, Rebuilt
from citewell.models.paths import data_folder
from citewell.resources.messages import tr


def remove(
    files: Paths = (), *, library: str | None = None, settings: SettingsSource = None, model: str | None = None
) -> AddReport:
    """Forgets documents, with all that was derived from them. The files themselves stay.

    With none named, it removes the whole of `library`, with its conversations and saved queries.
    """
    names = [files] if isinstance(files, Path | str) else [*files]
    if not names and not library:
        raise InputError(tr("Name the documents to remove, or give --library NAME alone to remove a whole library."))
    name, folder = find_library(library)
    if names:
        with writing(folder):
            paths = erasing.remove_documents(folder, names)
        erase_records(lambda: conversations.withdraw_answers(name, paths))
    else:
        with alone(folder, name):
            paths = erasing.remove_library(folder)
        erase_records(lambda: _delete_records(name))
    _clear_prompts_and_logs()
    return AddReport(removed=[Path(path).name for path in paths])


def _delete_records(library: str) -> None:
    conversations.delete_conversations(library)
    delete_examples(library)


def clear_cache() -> Cleared:
    """Erases all that can be made again. Libraries, conversations, reviews, memories, programs and models stay."""
    before = _size(data_folder())
    _clear_prompts_and_logs()
    delete_all((data_folder() / "tuning").glob("*.sqlite*"))
    erasing.erase_caches_of(None)
    for folder in named_folders():
        if not repair.is_damaged(folder):  # Otherwise it is left for the user to rebuild or to remove.
            with writing(folder):
                erasing.scrub(folder)
    return Cleared(max(0, before - _size(data_folder())))


def rebuild(
    library: str | None = None, *, settings: SettingsSource = None, model: str | None = None, job: Job | None = None
) -> Rebuilt:
    """Mends whatever is damaged in the data folder. A library is read again from its files: `library` in any case."""
    chosen, job = resolve_settings(settings, model=model), job or Job()
    forced = find_library(library)[1] if library is not None else None
    job.report(tr("Looking for damage"))
    rebuilt = Rebuilt(store=repair_store())
    for folder in unnamed_folders():
        if repair.is_damaged(folder) or _has_damaged_derived_file(folder):
            erasing.delete_library_folder(folder)
    for folder in [forced] if forced else named_folders():
        job.check()
        if forced or repair.is_damaged(folder):
            _read_again(folder, chosen, job, rebuilt)
        elif _has_damaged_derived_file(folder):
            repair.delete_derived_files(folder)
    return rebuilt


def _read_again(folder: Path, settings: Settings, job: Job, rebuilt: Rebuilt) -> None:
    with alone(folder, inventory_of(folder).name):
        inventory = repair.start_afresh(folder)
    if not inventory.is_whole:
        message = tr("The list of files in {name} was damaged too. Add any that are missing.", name=inventory.name)
        logging.getLogger("citewell").warning(message)
    with open_library(settings, library=inventory.name, job=job) as opened:
        unread = [each for each in opened.documents() if each.state == "set aside"]
        rebuilt.skipped += [Skipped(each.file, each.reason, each.path) for each in unread]
        rebuilt.skipped += [each for each in opened.skipped() if each.needs_password]
        rebuilt.libraries.append(opened.name)


def _has_damaged_derived_file(folder: Path) -> bool:
    return not all(is_sound(path) for path in folder.glob("*.sqlite") if path.name != DATABASE)


def _clear_prompts_and_logs() -> None:
    """Neither is meant to hold a document's text, but an example or an error message may quote it."""
    delete_all(data_folder().glob("prompt-starts/*"))
    for log in data_folder().glob("logs/*.log*"):
        log.write_bytes(b"")  # The window has it open.


def _size(folder: Path) -> int:
    size = 0
    for path in folder.rglob("*"):
        with contextlib.suppress(FileNotFoundError):  # A save may rename its temporary file at any moment.
            size += path.lstat().st_size
    return size
