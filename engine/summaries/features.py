"""What can be told about a sentence's worth without a language model."""

from __future__ import annotations

import functools
import re
import tomllib
from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from citewell.engine.documents.types import Block, Document, Sentence
from citewell.engine.text.folding import fold
from citewell.engine.text.language import content_stems
from citewell.engine.text.wording import entry, pattern
from citewell.resources import resource_text

Column = NDArray[np.floating[Any]]

_MARKUP = re.compile(r"\S*[@\\_={}^*]\S*")
"""Formulas, addresses and the like: frequent in some documents, yet never their subject."""
_KEY_CUES = ("purpose", "action", "finding", "closing")
_USUAL_WORDS = range(7, 71)
_OPENING_SENTENCES = 10
_LONG_DOCUMENT = 400
"""Sentences. Past this, a document's later parts are mostly detail, and its front says what it is."""


@dataclass(frozen=True)
class Candidate:
    sentence: Sentence
    headings: tuple[str, ...]

    @functools.cached_property
    def words(self) -> int:
        return count_words(self.sentence.text)


@dataclass(frozen=True)
class Features:
    columns: dict[str, Column]
    """A value per candidate for each feature, mostly from 0 to 1."""
    vectors: Any
    """Sparse TF-IDF rows of unit length."""


def count_words(text: str) -> int:
    """Punctuation that stands alone is not a word."""
    return sum(any(map(str.isalnum, token)) for token in text.split())


@functools.cache
def ranking_rules() -> dict[str, Any]:
    return tomllib.loads(resource_text("summary_ranking.toml"))


def candidates_of(document: Document, words: int) -> list[Candidate]:
    """Distinct sentences of prose; short lines, table rows and headings too where prose cannot fill `words`."""
    prose = _distinct([block for block in document.blocks if block.kind == "body"])
    usual = [candidate for candidate in prose if candidate.words in _USUAL_WORDS]
    if sum(candidate.words for candidate in usual) >= words:
        return usual
    content = _distinct([block for block in document.blocks if block.kind != "heading"])
    return content or _distinct(document.blocks)


def _distinct(blocks: Sequence[Block]) -> list[Candidate]:
    first: dict[str, Candidate] = {}
    for block in blocks:
        for sentence in block.sentences:
            first.setdefault(fold(sentence.text), Candidate(sentence, block.headings))
    return [candidate for candidate in first.values() if candidate.words]


def describe(candidates: Sequence[Candidate], language: str) -> Features:
    from sklearn.feature_extraction.text import TfidfVectorizer

    texts = [candidate.sentence.text for candidate in candidates]
    terms = [
        [stem for stem in content_stems(_MARKUP.sub(" ", text), language) if len(stem) > 2 and stem.isalpha()]
        for text in texts
    ]
    # The vectoriser refuses a document with no words at all, such as a table of numbers.
    vectors = TfidfVectorizer(analyzer=list).fit_transform(terms if any(terms) else [[text] for text in texts])
    columns = _wording(candidates)
    key = np.max([columns[cue] for cue in _KEY_CUES], axis=0)
    order = np.arange(len(texts))
    position = order / len(texts)
    columns |= {
        "central": _nearness(vectors, np.ones(len(texts))),
        "like_key_sentences": _nearness(vectors, key),
        "like_opening": _nearness(vectors, 1.0 * (order < _OPENING_SENTENCES)),
        "like_ending": _nearness(vectors, 1.0 * (position > 0.85)),
        "frequent_words": _recurrence(terms),
        "frequent_phrases": _recurrence([list(pairwise(stems)) for stems in terms]),
        "early": np.exp(-position / 0.15),
        "front_of_long_document": np.exp(-position / 0.1) * np.clip(np.log2(len(texts) / _LONG_DOCUMENT), 0, 1),
        "key_at_either_end": key * np.exp(-np.minimum(position, 1 - position) / 0.15),
        "late": np.exp((position - 1) / 0.15),
        "after_key_sentence": np.minimum(1, np.convolve(key, [0, *0.75 ** np.arange(8)])[: len(texts)]),
        "amid_markup": np.convolve(columns["markup"], np.ones(9) / 9)[4 : len(texts) + 4],
    }
    return Features(columns, vectors)


def _wording(candidates: Sequence[Candidate]) -> dict[str, Column]:
    texts = [fold(candidate.sentence.text) for candidate in candidates]
    words = np.array([candidate.words for candidate in candidates])
    columns = {cue: _matches(pattern(f"summaries.cues.{cue}"), texts) for cue in entry("summaries.cues", "en")}
    for kind in entry("summaries.headings", "en"):
        marks = pattern(f"summaries.headings.{kind}")
        under = {path: _matches(marks, [*map(fold, path)]).any() for path in {c.headings for c in candidates}}
        columns[kind] = np.array([float(under[candidate.headings]) for candidate in candidates])
    return columns | {
        "length": np.log(words) / 3,
        "markup": np.minimum(1, 4 * np.array([len(_MARKUP.findall(text)) for text in texts]) / words),
        "numbers": np.minimum(1, 4 * np.array([len(re.findall(r"\d[\d.,]*", text)) for text in texts]) / words),
        "fragment": 1 - _matches(r"^(?!\(?[a-z]{1,3}\) ).*[.!;。]\W*$", texts),
        "opens_section": np.array(
            [
                float(bool(c.headings) and (i == 0 or c.headings != candidates[i - 1].headings))
                for i, c in enumerate(candidates)
            ]
        ),
    }


def _matches(marks: re.Pattern[str] | str, texts: Sequence[str]) -> Column:
    search = re.compile(marks).search
    return np.array([search(text) is not None for text in texts], dtype=float)


def _nearness(vectors: Any, members: Column) -> Column:
    """Each sentence's likeness to the members other than itself; 1 for the nearest."""
    likeness = np.maximum(0, vectors @ (vectors.T @ members) - members)
    return np.asarray(likeness / max(likeness.max(), 1e-6))


def _recurrence(items: Sequence[Sequence[Hashable]]) -> Column:
    """How widely a sentence's words, or phrases, recur in the document."""
    spread = Counter(item for row in items for item in set(row))
    widest = np.log(max([2, *spread.values()]))
    return np.array([np.log([spread[item] for item in row] or [1]).mean() / widest for row in items])
