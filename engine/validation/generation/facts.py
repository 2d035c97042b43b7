"""Picks the sentences of a library that are worth asking about."""

import itertools
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from citewell.engine.documents.types import Block, Document, Sentence
from citewell.engine.library.types import DocumentInfo
from citewell.engine.text.language import detect_language
from citewell.engine.validation.generation.workshop import Workshop, listed_words

_WORDS = range(8, 41)
_NAME_OR_NUMBER = re.compile(r"\d|(?<=\w )[A-ZĀ-Ž]\w")


@dataclass(frozen=True)
class Fact:
    file: str
    page: int
    text: str
    topic: str
    language: str
    page_text: str
    in_table: bool = False

    @property
    def shown(self) -> str:
        return f"Topic: {self.topic}\nText: {self.text}"


def facts(workshop: Workshop, purpose: str) -> Iterator[Fact]:
    """From each document in turn, and each page in turn within it, so that the tests cover the library."""
    documents = [each for each in workshop.library.documents() if each.state != "set aside"]
    streams = [_of_document(workshop, each, purpose) for each in workshop.shuffled(documents, purpose)]
    return _in_turn(streams)


def _of_document(workshop: Workshop, info: DocumentInfo, purpose: str) -> Iterator[Fact]:
    document = workshop.library.document(info.id)
    language = detect_language(" ".join(page.text[:1000] for page in document.pages[:4]))
    by_page: dict[int, list[Fact]] = {}
    for block, sentence in workshop.shuffled(_askable(document, language), purpose + info.file):
        topic = ", ".join(dict.fromkeys((document.title or Path(info.file).stem, *block.headings[-1:])))
        page = document.pages[sentence.page - 1]
        spoken = detect_language(block.text, language)
        fact = Fact(info.file, page.number, sentence.text, topic[:80], spoken, page.text, block.kind == "table")
        by_page.setdefault(page.number, []).append(fact)
    # A sentence with a name or a number has a crisp answer.
    yield from _in_turn(
        [iter(sorted(page, key=lambda fact: not _NAME_OR_NUMBER.search(fact.text))) for page in by_page.values()]
    )


def _askable(document: Document, language: str) -> Iterator[tuple[Block, Sentence]]:
    pointers = listed_words("dangling", language) - listed_words("writers_own", language)
    leaning = listed_words("leaning", language)
    for block in document.blocks:
        for sentence in block.sentences if block.kind in ("body", "table") else ():
            words = sentence.text.split()
            if len(words) not in _WORDS or len({span.page for span in sentence.spans}) > 1:
                continue
            opening = [word.lower().strip(",") for word in words[:4]]
            leans_back = opening[0] in leaning or pointers.intersection(opening)
            if not leans_back and (block.kind == "table" or (words[0][0].isupper() and words[-1].endswith("."))):
                yield block, sentence


def _in_turn(streams: list[Iterator[Fact]]) -> Iterator[Fact]:
    return (fact for row in itertools.zip_longest(*streams) for fact in row if fact)
