"""Opening libraries, and the jobs add, list and search."""

from __future__ import annotations

import builtins
import logging
import time
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from citewell.engine.base.errors import Damaged, InputError
from citewell.engine.base.jobs import Job
from citewell.engine.base.settings import Settings, resolve_settings
from citewell.engine.base.store import key_of
from citewell.engine.library.erasing import delete_library_folder
from citewell.engine.library.folders import absolute
from citewell.engine.library.inventory import name_of
from citewell.engine.library.library import Library, warn_once
from citewell.engine.library.notes import note_on_files
from citewell.engine.library.places import DATABASE, folder_of, named_folders, unnamed_root
from citewell.engine.library.types import AddReport, Listing, SearchResult
from citewell.engine.library.writing import writing
from citewell.resources.messages import tr

DEFAULT_LIBRARY = "default"
_UNNAMED_LIFETIME_SECONDS = 30 * 24 * 3600
_MOST_REASONS = 10

Paths = Sequence[Path | str] | Path | str
SettingsSource = Settings | str | Path | None


def library_names() -> builtins.list[str]:
    """A damaged library is among them. One that is being made has no name yet."""
    return sorted(filter(None, map(name_of, named_folders())), key=str.casefold)


def find_library(name: str | None) -> tuple[str, Path]:
    """The name and the folder of a library that exists. With None, of the only one, or else of the default."""
    if name is None:
        if not (names := library_names()):
            raise InputError(
                tr("There are no documents yet. Give --docs PATH, or make a library with: citewell add PATH")
            )
        name = names[0] if len(names) == 1 else DEFAULT_LIBRARY
    folder = folder_of(_checked(name))
    if not (folder / DATABASE).exists():
        raise InputError(
            tr(
                "There is no library named {name}. The libraries are: {names}. "
                "Make one with: citewell add PATH --library NAME",
                name=name.strip(),
                names=", ".join(library_names()) or tr("none yet"),
            )
        )
    return name_of(folder) or name.strip(), folder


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
    store_text: bool = False,
    settings: SettingsSource = None,
    model: str | None = None,
    job: Job | None = None,
) -> AddReport:
    """Adds files and folders to a library, making it if need be. `password` is tried on each locked file.

    What a password opens is held in memory until the program ends, unless `store_text` has it stored in plain text.
    """
    targets, name = _as_paths(paths), DEFAULT_LIBRARY if library is None else _checked(library)
    resolved = resolve_settings(settings, model=model)
    with writing(folder_of(name)), _open_named(name, resolved, create=True) as opened:
        report = opened.add(targets, job=job, passwords=passwords, encoding=encoding, store_text=store_text)
        if password and (locked := [path for path in opened.locked() if any(map(Path(path).is_relative_to, targets))]):
            second = opened.add(locked, job=job, passwords=dict.fromkeys(locked, password), store_text=store_text)
            report.added += [file for file in second.added if file not in report.added]
            report.unchanged = [file for file in report.unchanged if file not in second.added]
            report.in_memory += [file for file in second.in_memory if file not in report.in_memory]
            report.warnings |= second.warnings
            report.skipped = [skip for skip in report.skipped if skip.path not in locked] + second.skipped
        for target in filter(Path.is_dir, targets if watch else ()):
            opened.watch(target)
        if embed:
            opened.embed_pending(job=job)
    return report


def list(library: str | None = None, *, settings: SettingsSource = None, model: str | None = None) -> Listing:
    """The documents of one library, or of each. One that cannot be opened is listed with its problem."""
    listing, resolved = Listing(), resolve_settings(settings, model=model)
    for name in [library] if library else library_names():
        try:
            with _open_named(name, resolved, create=False) as opened:
                listing.libraries[opened.name] = opened.documents()
                listing.watched[opened.name] = [str(folder) for folder in opened.watched()]
                listing.skipped[opened.name] = opened.skipped()
        except InputError as error:
            if library:
                raise
            listing.libraries[name], listing.watched[name], listing.skipped[name] = [], [], []
            listing.problems[name] = str(error)
    return listing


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
        raise InputError(tr("Give some words to search for, and ask for 1 or more passages (--top)."))
    with open_for_question(resolve_settings(settings, model=model), docs, library, job, wait) as opened:
        hits = opened.search(query, top, only)
        if not docs and (note := note_on_files(opened, hits)):
            logging.getLogger("citewell").warning(note)
        return SearchResult(hits)


def consent_question(path: str, library: str) -> str:
    return tr(
        "{path} has a password, but its text is stored unprotected. Do you want to keep it? "
        "If so, run `citewell add {place} --store-text`; if not, `citewell remove {place}`.",
        path=path,
        place=f'"{path}" --library "{library}"',
    )


def _brought_up_to_date(library: Library, job: Job | None, *, rescan: bool, embed: bool, wait: bool) -> Library:
    """Closes the library if that fails, since the caller never receives it."""
    try:
        if rescan:
            library.rescan(job=job)
            for path in sorted(library.unasked()):
                warn_once(consent_question(path, library.name))
        if embed and library.settings.keyword_weight < 1:
            library.embed_pending(job=job, wait=wait)
    except BaseException:
        library.close()
        raise
    return library


def _as_paths(paths: Paths) -> builtins.list[Path]:
    return [absolute(path) for path in ([paths] if isinstance(paths, Path | str) else paths)]


def _checked(name: str) -> str:
    if not name.strip():
        raise InputError(tr("A library needs a name. Give one with --library NAME."))
    return name.strip()


def _open_named(name: str | None, settings: Settings, create: bool) -> Library:
    if create:
        name = DEFAULT_LIBRARY if name is None else _checked(name)
        return Library(folder_of(name), name, settings)
    name, folder = find_library(name)
    return Library(folder, name, settings)


def _open_unnamed(paths: Sequence[Path], settings: Settings, job: Job | None, exclude: Iterable[Path | str]) -> Library:
    for path in paths:
        if not path.exists():
            raise InputError(tr("{path}: there is no such file or folder. Check the path.", path=path))
    left_out = sorted(file for file in map(absolute, exclude) if any(file.is_relative_to(path) for path in paths))
    folder = unnamed_root() / key_of(sorted(paths), left_out)[:16]
    try:
        library, report = _filled(folder, paths, settings, job, left_out)
    except Damaged:  # It is only a cache.
        delete_library_folder(folder)
        library, report = _filled(folder, paths, settings, job, left_out)
    reasons = [f"{skipped.file}: {skipped.reason}" for skipped in report.skipped]
    if not report.added and not report.unchanged:
        library.close()
        raise InputError(
            "\n".join(reasons) or tr("{path}: holds no documents. Give PDF, Word, Excel or text files.", path=paths[0])
        )
    for reason in reasons[:_MOST_REASONS]:
        logging.getLogger("citewell").warning(tr("Skipped {reason}", reason=reason))
    if (more := len(reasons) - _MOST_REASONS) > 0:
        logging.getLogger("citewell").warning(tr("Skipped {count} more. The add command lists them all.", count=more))
    return library


def _filled(
    folder: Path, paths: Sequence[Path], settings: Settings, job: Job | None, left_out: Sequence[Path]
) -> tuple[Library, AddReport]:
    library = Library(folder, paths[0].name, settings)
    try:
        (folder / "used").touch()
        for marker in unnamed_root().glob("*/used"):
            if time.time() - marker.stat().st_mtime > _UNNAMED_LIFETIME_SECONDS:
                delete_library_folder(marker.parent)
        return library, library.add(paths, job=job, retry=False, exclude=left_out, exact=True)
    except BaseException:
        library.close()
        raise
