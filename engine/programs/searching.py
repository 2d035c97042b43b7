"""The documents behind the [search] tool."""

import contextlib
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path

from citewell.engine.base.jobs import Job
from citewell.engine.base.settings import Settings
from citewell.engine.evidence.gathering import gather_evidence
from citewell.engine.evidence.types import Excerpt
from citewell.engine.library.api import library_names, open_for_question
from citewell.engine.library.library import Library
from citewell.engine.programs.tools.base import Search


def search_in(libraries: Sequence[Library], query: str, only: Sequence[Path | str] = ()) -> Sequence[Excerpt]:
    """The sentences from the library that matches best."""
    found = [gather_evidence(query, library, only=only) for library in libraries]
    best = max(found, key=lambda evidence: evidence.hits[0].score if evidence.hits else -1)
    return best.excerpts


@contextlib.contextmanager
def searching(settings: Settings, docs: Sequence[Path | str], library: str | None, job: Job) -> Iterator[Search | None]:
    """Over the documents named, or else over all the user's libraries; None when there are none."""
    names = [library] if docs or library else library_names()
    with contextlib.ExitStack() as stack:

        @cache
        def opened() -> list[Library]:
            return [stack.enter_context(open_for_question(settings, docs, name, job, wait=True)) for name in names]

        if docs or library:
            opened()  # A wrong path is reported even if no step searches.
        yield (lambda query: search_in(opened(), query)) if names else None
