"""Changing and listing libraries."""

from __future__ import annotations

import itertools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from citewell.desktop.work.worker import questions_wait
from citewell.engine.base.jobs import Job
from citewell.engine.base.settings import Settings
from citewell.engine.dropping.kinds import workbooks_in
from citewell.engine.library.types import AddReport, DocumentInfo

if TYPE_CHECKING:
    from citewell.engine.library.library import Library

_MOST_WATCHED_PATHS = 2000
"""The system limits how many a program may watch."""


@dataclass(frozen=True)
class Contents:
    names: tuple[str, ...] = ()
    """Of all the libraries."""
    documents: tuple[DocumentInfo, ...] = ()
    watched: tuple[str, ...] = ()
    watched_paths: tuple[str, ...] = ()
    """The watched folders, those within them, and their documents."""


def contents(library: str, settings: Settings) -> Contents:
    from citewell.engine.library.api import library_names

    names = tuple(library_names())
    if library not in names:
        return Contents(names)
    with _open(library, settings) as opened:
        documents, watched = tuple(opened.documents()), opened.watched()
    folders = itertools.chain.from_iterable(folder.glob("**/") for folder in watched)
    files = (each.path for each in documents if any(Path(each.path).is_relative_to(folder) for folder in watched))
    paths = itertools.islice(itertools.chain(map(str, folders), files), _MOST_WATCHED_PATHS)
    return Contents(names, documents, tuple(map(str, watched)), tuple(paths))


def create(library: str, settings: Settings) -> str:
    with _open(library, settings) as opened:
        return opened.name


@questions_wait(20)
def add(
    library: str,
    paths: Sequence[str],
    watch: bool,
    settings: Settings,
    job: Job,
    passwords: Mapping[str, str] | None = None,
) -> AddReport:
    folders = [path for path in map(Path, paths) if path.is_dir()]
    with _open(library, settings) as opened:
        for folder in folders if watch else ():
            opened.watch(folder)
        tests = [book for folder in folders for book in workbooks_in(folder)]
        return opened.add(paths, job=job, passwords=passwords, exclude=tests)


@questions_wait(5)
def rescan(library: str, settings: Settings, job: Job) -> AddReport:
    with _open(library, settings) as opened:
        return opened.rescan(job=job)


def embed(library: str, settings: Settings, job: Job) -> None:
    with _open(library, settings) as opened:
        opened.embed_pending(job=job)


def remove(library: str, paths: Sequence[str], settings: Settings) -> None:
    with _open(library, settings) as opened:
        for path in paths:
            opened.remove(path)


def unwatch(library: str, folder: str, settings: Settings) -> None:
    with _open(library, settings) as opened:
        opened.unwatch(folder)


def delete(library: str, settings: Settings) -> None:
    from citewell.engine.library import api

    if library in api.library_names():
        api.remove(library=library, settings=settings)


def sample_documents() -> list[Path]:
    from citewell.engine.validation.api import copy_samples

    return [copy_samples().parent / "docs"]


def _open(library: str, settings: Settings) -> Library:
    from citewell.engine.library.api import open_library

    return open_library(settings, library=library, embed=False, create=True)
