"""The documents behind the tools."""

import contextlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from citewell.engine.base.jobs import Job
from citewell.engine.base.settings import Settings
from citewell.engine.evidence.sentences import gather_evidence
from citewell.engine.evidence.types import Excerpt
from citewell.engine.library.api import library_names, open_for_question
from citewell.engine.library.library import Library
from citewell.engine.programs.table_session import TableSession
from citewell.engine.programs.tools.base import Search
from citewell.engine.tables.store import Tables


def search_in(libraries: Sequence[Library], query: str, only: Sequence[Path | str] = ()) -> Sequence[Excerpt]:
    """The sentences from the library that matches best."""
    found = [gather_evidence(query, library, only=only) for library in libraries]
    best = max(found, key=lambda evidence: evidence.search.hits[0].score if evidence.search.hits else -1)
    return best.excerpts


@dataclass(frozen=True)
class Documents:
    search: Search
    tables: Callable[[], Sequence[Tables]]

    def are_tabular(self, question: str) -> bool:
        """Whether what matches the question best is a spreadsheet."""
        found = TableSession(self.tables).find(question)
        return found is not None and found.tables[0].sheet is not None


@contextlib.contextmanager
def searching(
    settings: Settings, docs: Sequence[Path | str], library: str | None, job: Job
) -> Iterator[Documents | None]:
    """The documents named, or else all the user's libraries; None when there are none."""
    names = [library] if docs or library else library_names()
    with contextlib.ExitStack() as stack:

        @cache
        def opened() -> list[Library]:
            return [stack.enter_context(open_for_question(settings, docs, name, job, wait=True)) for name in names]

        @cache
        def tables() -> list[Tables]:
            return [stack.enter_context(Tables(each, job.quiet())) for each in opened()]

        if docs or library:
            opened()  # A wrong path is reported even if no step searches.
        yield Documents(lambda query: search_in(opened(), query), tables) if names else None
