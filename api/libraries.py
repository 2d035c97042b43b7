"""The upkeep of named libraries, beyond the jobs add, list and remove."""

import itertools
from collections.abc import Sequence
from pathlib import Path

from citewell.engine.base.errors import Damaged
from citewell.engine.base.jobs import Job
from citewell.engine.base.settings import Settings, resolve_settings
from citewell.engine.library import api
from citewell.engine.library.library import Library
from citewell.engine.library.types import AddReport, Source
from citewell.engine.library.unlocking import unlock as unlock
from citewell.engine.upkeep import api as upkeep
from citewell.overviews import Contents

_MOST_WATCHED_PATHS = 2000
"""The system limits how many a program may watch."""


def opened(library: str, settings: Settings | None = None) -> Library:
    """As it stands, with no rescan. It is made if need be. Use it in a `with`."""
    return api.open_library(resolve_settings(settings), library=library, embed=False, create=True)


def contents(library: str, settings: Settings | None = None) -> Contents:
    names = tuple(api.library_names())
    if library not in names:
        return Contents(names)
    try:
        with opened(library, settings) as held:
            documents, watched, skipped = tuple(held.documents()), held.watched(), tuple(held.skipped())
    except Damaged:
        return Contents(names, is_damaged=True)
    folders = itertools.chain.from_iterable(folder.glob("**/") for folder in watched)
    files = (each.path for each in documents if any(Path(each.path).is_relative_to(folder) for folder in watched))
    paths = itertools.islice(itertools.chain(map(str, folders), files), _MOST_WATCHED_PATHS)
    return Contents(names, documents, tuple(map(str, watched)), tuple(paths), skipped)


def passages(library: str, query: str, top: int = 5, settings: Settings | None = None) -> list[Source]:
    """As `search`, in the library as it stands, with each passage as a quote from its page."""
    with opened(library, settings) as held:
        found = []
        for hit in held.search(query, top):
            on_page = [each for each in hit.passage.sentences if any(span.page == hit.page for span in each.spans)]
            found.append(held.source(hit.document_id, on_page, hit.passage.headings, hit.page))
        return found


def create(library: str, settings: Settings | None = None) -> str:
    with opened(library, settings) as held:
        return held.name


def rescan(library: str, settings: Settings | None = None, job: Job | None = None) -> AddReport:
    with opened(library, settings) as held:
        return held.rescan(job=job)


def embed(library: str, settings: Settings | None = None, job: Job | None = None) -> None:
    with opened(library, settings) as held:
        held.embed_pending(job=job)


def remove(library: str, paths: Sequence[str], settings: Settings | None = None) -> None:
    """Unlike the job `remove`, it leaves the library alone when no document is named."""
    if paths:
        upkeep.remove(paths, library=library, settings=settings)


def decide(library: str, path: str, keep: bool, settings: Settings | None = None) -> None:
    """Whether to keep the text of a protected file, which an earlier version stored without asking."""
    if not keep:
        upkeep.remove([path], library=library)
    with opened(library, settings) as held:
        held.add([path], store_text=keep)


def unwatch(library: str, folder: str, settings: Settings | None = None) -> None:
    with opened(library, settings) as held:
        held.unwatch(folder)


def delete(library: str, settings: Settings | None = None) -> None:
    if library in api.library_names():
        upkeep.remove(library=library, settings=settings)
