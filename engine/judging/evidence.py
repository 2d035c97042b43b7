"""What a claim is checked against: the contexts that the chatbot returned, and passages found in the documents."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from citewell.engine.base.resuming import Checkpoints
from citewell.engine.evidence.claims import claims_of
from citewell.engine.judging.pair import Pair

if TYPE_CHECKING:
    from citewell.engine.library.library import Library

_PASSAGES_FOR_A_CLAIM = 6
_MOST_CONTEXT_SENTENCES = 400


class Sentence(NamedTuple):
    text: str
    heading: str = ""
    file: str = ""
    page: int | None = None


class Documents:
    """Searches a library, and keeps what it found, so that an unchanged run searches for nothing."""

    def __init__(self, library: Library, since: float) -> None:
        self._library, self._since = library, since

    def near(self, text: str) -> list[Sentence]:
        def search() -> list[Sentence]:
            return [
                Sentence(sentence.text, "".join(hit.passage.headings[-1:]), hit.file, sentence.page)
                for hit in self._library.search(text, _PASSAGES_FOR_A_CLAIM)
                for sentence in hit.passage.sentences
            ]

        return self._saved.recall(search, text)

    @cached_property
    def _saved(self) -> Checkpoints[list[Sentence]]:
        setup = "evidence", self._library.fingerprint(), self._library.settings.to_dict()
        return Checkpoints("scoring", list[Sentence], *setup, since=self._since)


def context_sentences(pair: Pair) -> Sequence[Sentence]:
    """Only the cited quote's place is known."""
    contexts = pair.contexts or (pair.quote,)
    places = {pair.quote.strip(): (pair.file, pair.page)}
    found = [Sentence(text, "", *places.get(each.strip(), ("", None))) for each in contexts for text in claims_of(each)]
    return found[:_MOST_CONTEXT_SENTENCES]
