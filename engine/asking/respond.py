"""The one function behind chat, scorecards, validation and tuning, so that what is measured is what users get."""

import time
from collections.abc import Callable, Sequence
from dataclasses import replace

from citewell.engine.asking.asked import Asked
from citewell.engine.asking.concluding import conclude
from citewell.engine.asking.planning import understand
from citewell.engine.asking.ways import DEFAULT, way_named
from citewell.engine.base.batching import run_together
from citewell.engine.base.errors import InputError
from citewell.engine.base.jobs import Job
from citewell.engine.base.runtime import load_model
from citewell.engine.evidence.searching import Only
from citewell.engine.evidence.types import Answer, Turn
from citewell.engine.library.library import Library
from citewell.engine.library.types import Source
from citewell.models.interface import LanguageModel
from citewell.resources.messages import tr

ANSWER_VERSION = 26
"""Raise it when answering changes, so that stored answers are not reused."""
_LONGEST_QUESTION = 2000


def respond(
    question: str,
    library: Library,
    *,
    history: Sequence[Turn] = (),
    only: Only = (),
    on_text: Callable[[str], None] | None = None,
    model: LanguageModel | None = None,
    job: Job | None = None,
    route: str | None = None,
    on_passage: Callable[[Source], None] | None = None,
) -> Answer:
    """`on_text` streams the model's draft. The returned answer replaces it, since a draft may be withheld.

    `on_passage` gets the best passage, before the model reads it.
    `route` names the way of answering to use; otherwise the question's meaning chooses.
    """
    start, model = time.monotonic(), model or load_model(library.settings)
    tokens = model.usage.prompt_tokens
    asked = Asked(checked_question(question), library, model, job or Job(), history, only, on_text, on_passage)

    plan = understand(asked, route)
    # A way finds the evidence, has the model read it, and works out what the model asks for.
    if (draft := way_named(plan.way).answer(asked, plan)) is None:
        plan = replace(plan, way=DEFAULT)
        draft = way_named(plan.way).answer(asked, plan)
    answer = conclude(asked, plan, draft)

    return replace(answer, seconds=round(time.monotonic() - start, 3), new_tokens=model.usage.prompt_tokens - tokens)


def respond_many(
    questions: Sequence[tuple[str, Sequence[Turn]]],
    library: Library,
    job: Job | None = None,
    *,
    model: LanguageModel | None = None,
) -> list[Answer]:
    """As `respond` for each (question, history), with the replies decoded together."""

    def one(asked: tuple[str, Sequence[Turn]], shared: LanguageModel) -> Answer:
        return respond(asked[0], library, history=asked[1], model=shared, job=job)

    timed = run_together(one, questions, model or load_model(library.settings))
    return [replace(answer, seconds=round(seconds, 3)) for answer, seconds in timed]


def checked_question(question: str) -> str:
    question = " ".join(question.split())
    if not question:
        raise InputError(tr("The question is empty. Type one."))
    if len(question) > _LONGEST_QUESTION:
        raise InputError(
            tr(
                "The question has {count} characters; the limit is {limit}. Add long text as a document.",
                count=len(question),
                limit=_LONGEST_QUESTION,
            )
        )
    return question
