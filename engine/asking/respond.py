"""The one function behind chat, scorecards, validation and tuning, so that what is measured is what users get."""

import dataclasses
import time
from collections.abc import Callable, Sequence

from citewell.engine.asking.prompts import answer_prompt
from citewell.engine.asking.routes.fact import Lookup
from citewell.engine.asking.routes.program import needs_program, work_out
from citewell.engine.asking.whole_documents import answer_about_documents
from citewell.engine.base.errors import InputError
from citewell.engine.base.jobs import Job
from citewell.engine.base.runtime import load_model
from citewell.engine.evidence.gathering import Only, gather_evidence
from citewell.engine.evidence.spelling import dictionary
from citewell.engine.evidence.types import Answer, Turn
from citewell.engine.library.library import Library
from citewell.models.interface import LanguageModel, Request

ANSWER_VERSION = 5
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
) -> Answer:
    """`on_text` streams the model's draft. The returned answer replaces it, since a draft may be withheld."""
    start, job = time.monotonic(), job or Job()
    model = model or load_model(library.settings)
    outcome = _prepare(question, library, history, only, model, job)
    if isinstance(outcome, Lookup):
        outcome = outcome.answer(model, job, on_text)
    return _stamped(outcome, model, time.monotonic() - start)


def respond_many(
    questions: Sequence[tuple[str, Sequence[Turn]]],
    library: Library,
    job: Job | None = None,
    *,
    model: LanguageModel | None = None,
) -> list[Answer]:
    """As `respond` for each (question, history), with the replies decoded together."""
    job = job or Job()
    model = model or load_model(library.settings)
    outcomes, seconds = [], []
    for question, history in questions:
        start = time.monotonic()
        outcomes.append(_prepare(question, library, history, (), model, job))
        seconds.append(time.monotonic() - start)
    requests = {
        n: outcome.request for n, outcome in enumerate(outcomes) if isinstance(outcome, Lookup) and outcome.request
    }
    generations = (
        dict(zip(requests, model.generate_many(list(requests.values()), cancel=job.cancel), strict=True))
        if requests
        else {}
    )
    return [
        _stamped(
            outcome.finish(generations.get(n)) if isinstance(outcome, Lookup) else outcome,
            model,
            seconds[n] + (generations[n].seconds if n in generations else 0),
        )
        for n, outcome in enumerate(outcomes)
    ]


def warm(library: Library) -> None:
    """Loads everything and evaluates the prompt's fixed start, while the user is still typing."""
    model = load_model(library.settings)
    library.search("warm", top=1)
    dictionary(library.language())
    if reader := library.reader:
        reader.extract([("warm", "warm")])
    model.generate(Request(answer_prompt(library.settings.prompt), max_tokens=1))


def _prepare(
    question: str, library: Library, history: Sequence[Turn], only: Only, model: LanguageModel, job: Job
) -> Answer | Lookup:
    job.check()
    question = " ".join(question.split())
    if not question:
        raise InputError("The question is empty. Type one.")
    if len(question) > _LONGEST_QUESTION:
        raise InputError(
            f"The question has {len(question)} characters; the limit is {_LONGEST_QUESTION}. "
            "Add long text as a document."
        )
    if answer := answer_about_documents(question, library, history, only, model, job):
        return answer
    evidence = gather_evidence(question, library, history, only)
    job.check()
    lookup = Lookup(question, evidence, library, history, library.settings.prompt)
    if library.settings.use_programs and lookup.on_topic and needs_program(lookup.question):
        wider = gather_evidence(lookup.question, library, history, only, size=2 * library.settings.evidence_size)
        return work_out(lookup.question, wider, library, model=model, job=job, only=only) or lookup
    return lookup


def _stamped(answer: Answer, model: LanguageModel, seconds: float) -> Answer:
    return dataclasses.replace(answer, seconds=round(seconds, 3), note=f"{model.warning} {answer.note}".strip())
