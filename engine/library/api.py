"""Opening libraries, and the jobs add, list, remove and search."""

from __future__ import annotations

import builtins
import contextlib
import logging
import re
import shutil
import time
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from citewell.engine.base.database import connect
from citewell.engine.base.errors import InputError
from citewell.engine.base.jobs import Job
from citewell.engine.base.settings import Settings, resolve_settings
from citewell.engine.base.store import key_of
from citewell.engine.library.chroma import close_clients
from citewell.engine.library.folders import absolute
from citewell.engine.library.library import DATABASE, Library
from citewell.engine.library.schema import MIGRATIONS
from citewell.engine.library.types import AddReport, Listing, SearchResult
from citewell.engine.library.writing import alone, writing
from citewell.engine.text.folding import fold
from citewell.models.paths import data_folder
from citewell.resources.messages import tr

DEFAULT_LIBRARY = "default"
_UNNAMED_LIFETIME_SECONDS = 30 * 24 * 3600
_MOST_REASONS = 10

Paths = Sequence[Path | str] | Path | str
SettingsSource = Settings | str | Path | None


def library_names() -> builtins.list[str]:
    names = []
    for database in (data_folder() / "libraries").glob(f"*/{DATABASE}"):
        with contextlib.closing(connect(database, MIGRATIONS)) as connection:  # One that is being made has no name yet.
            names += [name for (name,) in connection.execute("SELECT name FROM about LIMIT 1")]
    return sorted(names, key=str.casefold)


def open_library(
    settings: Settings,
    *,
    docs: Paths = (),
    library: str | None = None,
    job: Job | None = None,
    embed: bool = True,
    create: bool = False,
    exclude: Iterable[Path | str] = (),
) -> Library:
    """A named library, or an unnamed one that holds just `docs` (less `exclude`) and is kept as a cache.

    With `embed`, it is first brought up to date with its files and given its vectors.
    """
    if docs and library:
        raise InputError(tr("Give either --docs or --library. To put the files in the library, use the add command."))
    opened = _open_unnamed(_as_paths(docs), settings, job, exclude) if docs else _open_named(library, settings, create)
    return _brought_up_to_date(opened, job, rescan=embed and not docs, embed=embed, wait=True)


def open_for_question(settings: Settings, docs: Paths, library: str | None, job: Job | None, wait: bool) -> Library:
    """As `open_library`, but never waits for vectors that another process is filling in."""
    opened = open_library(settings, docs=docs, library=library, job=job, embed=False)
    return _brought_up_to_date(opened, job, rescan=not docs, embed=wait, wait=False)


def add(
    paths: Paths,
    *,
    library: str | None = None,
    password: str | None = None,
    passwords: Mapping[Path, str] | None = None,
    encoding: str | None = None,
    watch: bool = False,
    embed: bool = True,
    settings: SettingsSource = None,
    model: str | None = None,
    job: Job | None = None,
) -> AddReport:
    """Adds files and folders to a library, making it if need be. `password` is tried on each locked file."""
    targets = _as_paths(paths)
    resolved, folder = resolve_settings(settings, model=model), _folder_of(library or DEFAULT_LIBRARY)
    with writing(folder), _open_named(library, resolved, create=True) as opened:
        report = opened.add(targets, job=job, passwords=passwords, encoding=encoding)
        if password and (locked := [skip.path for skip in report.skipped if skip.needs_password]):
            unlocked = opened.add(locked, job=job, passwords=dict.fromkeys(locked, password))
            report.added += unlocked.added
            report.warnings |= unlocked.warnings
            report.skipped = [skip for skip in report.skipped if not skip.needs_password] + unlocked.skipped
        for target in filter(Path.is_dir, targets if watch else ()):
            opened.watch(target)
        if embed:
            opened.embed_pending(job=job)
    return report


def list(library: str | None = None, *, settings: SettingsSource = None, model: str | None = None) -> Listing:
    """The documents of one library, or of each."""
    listing = Listing()
    for name in [library] if library else library_names():
        with _open_named(name, resolve_settings(settings, model=model), create=False) as opened:
            listing.libraries[opened.name] = opened.documents()
            listing.watched[opened.name] = [str(folder) for folder in opened.watched()]
            listing.skipped[opened.name] = opened.skipped()
    return listing


def remove(
    files: Paths = (), *, library: str | None = None, settings: SettingsSource = None, model: str | None = None
) -> AddReport:
    """Forgets documents; with none named, the whole of `library`. The files themselves stay."""
    if not files and not library:
        raise InputError(tr("Name the documents to remove, or give --library NAME alone to remove a whole library."))
    with _open_named(library, resolve_settings(settings, model=model), create=False) as opened:
        if files:
            targets = [files] if isinstance(files, Path | str) else files
            return AddReport(removed=[name for file in targets for name in opened.remove(file)])
        report = AddReport(removed=[document.file for document in opened.documents()])
    with alone(opened.folder, opened.name):
        _delete(opened.folder)
    return report


def search(
    query: str,
    *,
    docs: Paths = (),
    library: str | None = None,
    top: int = 5,
    only: Sequence[Path | str] = (),
    wait: bool = True,
    settings: SettingsSource = None,
    model: str | None = None,
    job: Job | None = None,
) -> SearchResult:
    """Finds passages, without the language model. With `wait` false, missing vectors are not made first."""
    if not query.strip() or top < 1:
        raise InputError(tr("Give some words to search for, and a --top of 1 or more."))
    with open_for_question(resolve_settings(settings, model=model), docs, library, job, wait) as opened:
        return SearchResult(opened.search(query, top, only))


def _brought_up_to_date(library: Library, job: Job | None, *, rescan: bool, embed: bool, wait: bool) -> Library:
    """Closes the library if that fails, since the caller never receives it."""
    try:
        if rescan:
            library.rescan(job=job)
        if embed and library.settings.keyword_weight < 1:
            library.embed_pending(job=job, wait=wait)
    except BaseException:
        library.close()
        raise
    return library


def _as_paths(paths: Paths) -> builtins.list[Path]:
    return [absolute(path) for path in ([paths] if isinstance(paths, Path | str) else paths)]


def _open_named(name: str | None, settings: Settings, create: bool) -> Library:
    if name is None:
        names = [] if create else library_names()
        if not create and not names:
            raise InputError(
                tr("There are no documents yet. Give --docs PATH, or make a library with: citewell add PATH")
            )
        name = names[0] if len(names) == 1 else DEFAULT_LIBRARY
    if not (name := name.strip()):
        raise InputError(tr("A library needs a name. Give one with --library NAME."))
    folder = _folder_of(name)
    if not create and not (folder / DATABASE).exists():
        raise InputError(
            tr(
                "There is no library named {name}. The libraries are: {names}. "
                "Make one with: citewell add PATH --library NAME",
                name=name,
                names=", ".join(library_names()) or tr("none yet"),
            )
        )
    return Library(folder, name, settings)


def _folder_of(name: str) -> Path:
    name = name.strip()
    return data_folder() / "libraries" / f"{re.sub('[^a-z0-9]+', '-', fold(name))[:40]}-{key_of(name.casefold())[:8]}"


def _open_unnamed(paths: Sequence[Path], settings: Settings, job: Job | None, exclude: Iterable[Path | str]) -> Library:
    for path in paths:
        if not path.exists():
            raise InputError(tr("{path}: there is no such file or folder. Check the path.", path=path))
    shelf = data_folder() / "cache" / "libraries"
    left_out = sorted(file for file in map(absolute, exclude) if any(file.is_relative_to(path) for path in paths))
    library = Library(shelf / key_of(sorted(paths), left_out)[:16], paths[0].name, settings)
    (library.folder / "used").touch()
    for marker in shelf.glob("*/used"):
        if time.time() - marker.stat().st_mtime > _UNNAMED_LIFETIME_SECONDS:
            _delete(marker.parent)
    try:
        report = library.add(paths, job=job, retry=False, exclude=left_out)
        reasons = [f"{skipped.file}: {skipped.reason}" for skipped in report.skipped]
        if not report.added and not report.unchanged:
            raise InputError(
                "\n".join(reasons)
                or tr("{path}: holds no documents. Give PDF, Word, Excel or text files.", path=paths[0])
            )
    except BaseException:
        library.close()
        raise
    for reason in reasons[:_MOST_REASONS]:
        logging.getLogger("citewell").warning(tr("Skipped {reason}", reason=reason))
    if (more := len(reasons) - _MOST_REASONS) > 0:
        logging.getLogger("citewell").warning(tr("Skipped {count} more. The add command lists them all.", count=more))
    return library


def _delete(folder: Path) -> None:
    close_clients(folder)
    (folder / DATABASE).unlink(missing_ok=True)
    shutil.rmtree(folder, ignore_errors=True)
