"""Queries that people have checked and saved, each with its question. They teach the model their library's terms."""

from collections.abc import Sequence

from citewell.engine.base.errors import InputError
from citewell.engine.base.store import Store, key_of
from citewell.engine.library.unlocking import is_unlocked
from citewell.engine.tables.sandbox import QueryError
from citewell.engine.tables.schema import Schema
from citewell.engine.tables.sql import Query, parsed
from citewell.engine.tables.types import Example
from citewell.engine.text.folding import fold
from citewell.engine.text.language import content_words, stem, stems
from citewell.resources.messages import tr

_MOST_SHOWN = 2


def save_example(library: str, question: str, query: str) -> Example:
    """It replaces an earlier one with that question. While a password has opened a file, it stays in memory."""
    if not question.strip():
        raise InputError(tr("The question is empty. Type one."))
    parsed(query)
    example, shelf = Example(" ".join(question.split()), query.strip()), _shelf(library)
    (shelf.hold if is_unlocked(library) else shelf.put)(_key(question), example.to_dict())
    return example


def list_examples(library: str) -> list[Example]:
    return [Example.from_dict(each) for each in _shelf(library).items().values()]


def delete_examples(library: str, questions: Sequence[str] | None = None) -> None:
    """Those with these questions, or all of the library's."""
    for key in _shelf(library).items() if questions is None else map(_key, questions):
        _shelf(library).delete(key)


def likest(examples: Sequence[Example], question: str, language: str) -> list[Example]:
    """Of those that share a word with the question, the few that share most. The likest comes last."""

    def likeness(example: Example) -> tuple[bool, int]:
        return is_for(example, question), len(said.intersection(stems(example.question, language)))

    said = {stem(word, language) for word in content_words(question, language)}
    return sorted((each for each in examples if any(likeness(each))), key=likeness)[-_MOST_SHOWN:]


def is_for(example: Example, question: str) -> bool:
    return _key(example.question) == _key(question)


def fits(query: str, schema: Schema) -> bool:
    """Whether the schema has its tables and columns."""
    try:
        Query.of(query, schema)
    except QueryError:
        return False
    return True


def _key(question: str) -> str:
    """Signs count: "price > 5" and "price < 5" are two questions."""
    return key_of(fold(question).rstrip("?.! ").split())


def _shelf(library: str) -> Store:
    return Store(f"query examples/{library.strip().casefold()}")
