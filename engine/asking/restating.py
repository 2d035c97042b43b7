"""Searches again in the words that a document would use: "competitors" for "rivals"."""

import dataclasses

from citewell.engine.asking.asked import Asked
from citewell.engine.asking.prompts import restate_request
from citewell.engine.asking.signals import names_in
from citewell.engine.evidence.gathering import RETRIEVED, better_of
from citewell.engine.evidence.types import Search
from citewell.engine.library.types import Query
from citewell.engine.text.language import words
from citewell.engine.text.questions import core_question, parts_of

# The reranker's logits between which another wording is worth the model's time.
_OFF_TOPIC, _FOUND = -8.0, 0.0


def restated_search(asked: Asked) -> Search:
    """The present search, unless it is weak and the model's wording finds better. The question stays as asked."""
    search = asked.search
    if not _is_worth_restating(asked):
        return search
    plain, reports = asked.library.impersonal(Query(core_question(asked.text)), asked.only)
    reply = asked.model.generate(restate_request(plain.text), cancel=asked.job.cancel)
    text = reply.text.strip()
    # Without a name or a year that the documents lack, it would find the answer for someone else.
    if not text.endswith("?") or not set(words(names_in(plain.text))) <= set(words(text)):
        return search
    better = better_of(search, Query(text), asked.library, reports or asked.only)
    return search if better is search else asked.shown(dataclasses.replace(better, restated=True))


def _is_worth_restating(asked: Asked) -> bool:
    search = asked.search
    return (
        _OFF_TOPIC < search.relevance < _FOUND
        and asked.language == "en"  # The language of the prompt's examples.
        and len(search.hits) >= RETRIEVED  # Otherwise there is nothing else to find.
        and not search.query.context
        and len(parts_of(asked.text, asked.language)) == 1
    )
