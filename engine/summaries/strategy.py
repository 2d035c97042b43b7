"""What every strategy does: take notes, then write from them."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterator

from citewell.engine.documents.types import Document
from citewell.engine.summaries.draft import Draft
from citewell.engine.summaries.notebook import Notebook
from citewell.engine.summaries.writer import Writer
from citewell.resources.messages import tr


class Strategy(ABC):
    def __init__(self, draft: Draft, writer: Writer, words: int) -> None:
        self.draft = draft
        self.writer = writer
        self.words = words
        self.notebook = Notebook(draft, writer.language)

    @abstractmethod
    def take_notes(self, document: Document) -> Iterator[tuple[int, int]]:
        """Goes on from the draft, and yields (done, total) whenever the draft is fit to be saved."""

    @abstractmethod
    def write(self) -> list[str]:
        """The summary's sentences, from the notes alone."""

    def warn_of_straying(self, strayed: int, count: int) -> None:
        if strayed:
            text = tr(
                "The model strayed from {strayed} of the {count} notes, so their own words stand there instead.",
                strayed=strayed,
                count=count,
            )
            self.draft.warnings.append(text)
