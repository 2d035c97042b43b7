"""The one function behind chat, scorecards, validation and tuning, so that what is measured is what users get."""

import dataclasses
import time
from collections.abc import Callable, Generator, Sequence

from citewell.engine.asking.asked import Asked, Draft
from citewell.engine.asking.follow_ups import rewritten
from citewell.engine.asking.prompts import answer_prompt, explanation_prompt
from citewell.engine.asking.restating import restated_search
from citewell.engine.asking.routes import route_named, table
from citewell.engine.asking.routing import Choice, rank_routes
from citewell.engine.base.errors import InputError
from citewell.engine.base.jobs import Job
from citewell.engine.base.runtime import load_model
from citewell.engine.evidence.gathering import Only
from citewell.engine.evidence.spelling import dictionary
from citewell.engine.evidence.types import Answer, Cited, Turn
from citewell.engine.library.library import Library
from citewell.engine.library.notes import note_on_files
from citewell.engine.library.types import Hit, Source
from citewell.engine.tables.store import SPREADSHEETS
from citewell.engine.text.accounts import sought
from citewell.engine.text.folding import fold
from citewell.engine.text.language import read_as
from citewell.models.interface import Generation, LanguageModel, Request
from citewell.resources.messages import tr

ANSWER_VERSION = 21
"""Raise it when answering changes, so that stored answers are not reused."""

_LONGEST_QUESTION = 2000
_WORTH_A_TRY = 0.2
"""The chance from which a route is tried after a likelier one. Every try may turn a right refusal into a guess."""
_ALWAYS_APPLY = ("fact", "explain")
_KNOW_THEIR_OWN = ("each", "count")
_WORK_OUT = ("table", "program")
_READ_ROWS = (*_WORK_OUT, *_ALWAYS_APPLY)
_WANT_A_VALUE = ("fact", *_WORK_OUT)
_POSSIBLE = 0.02
_NEAREST = 3

Answering = Generator[Request, Generation, Answer]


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

    `on_passage` gets the best passage of each search, before the model reads it.
    `route` names the one way of answering to use; otherwise the question's meaning chooses.
    """
    asked = _asked(question, library, history, only, model, job)
    asked.on_passage = on_passage

    def write(requests: Sequence[Request]) -> list[Generation]:
        return [asked.model.generate(requests[0], on_text=on_text, cancel=asked.job.cancel)]

    return _drive([_answering(asked, route)], write)[0]


def respond_many(
    questions: Sequence[tuple[str, Sequence[Turn]]],
    library: Library,
    job: Job | None = None,
    *,
    model: LanguageModel | None = None,
) -> list[Answer]:
    """As `respond` for each (question, history), with the replies decoded together."""
    writer, listener = model or load_model(library.settings), job or Job()
    answering = [_answering(_asked(question, library, past, (), writer, listener)) for question, past in questions]
    return _drive(answering, lambda requests: writer.generate_many(requests, cancel=listener.cancel))


def warm(library: Library) -> None:
    """Loads everything and evaluates the prompts' fixed starts, while the user is still typing."""
    model = load_model(library.settings)
    library.search("warm", top=1)
    rank_routes("warm", library.embedder)
    dictionary(library.language())
    if reader := library.reader:
        reader.extract([("warm", "warm")])
    prompts = [explanation_prompt(), answer_prompt(library.settings.prompt)]
    if library.settings.use_programs and any(each.file.lower().endswith(SPREADSHEETS) for each in library.documents()):
        prompts.append(table.opening())
    for prompt in prompts:
        model.generate(Request(prompt, max_tokens=1))


def _asked(
    question: str, library: Library, history: Sequence[Turn], only: Only, model: LanguageModel | None, job: Job | None
) -> Asked:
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
    return Asked(question, library, model or load_model(library.settings), job or Job(), history, only)


def _drive(answering: Sequence[Answering], write: Callable[[Sequence[Request]], list[Generation]]) -> list[Answer]:
    answers, seconds = {}, [0.0] * len(answering)
    replies: dict[int, Generation | None] = dict.fromkeys(range(len(answering)))
    while replies:
        requests = {}
        for number, reply in replies.items():
            start = time.monotonic()
            try:
                requests[number] = answering[number].send(reply) if reply else next(answering[number])
            except StopIteration as end:
                answers[number] = end.value
            seconds[number] += time.monotonic() - start + (reply.seconds if reply else 0)
        replies = dict(zip(requests, write(list(requests.values())), strict=True)) if requests else {}
    return [dataclasses.replace(answers[number], seconds=round(took, 3)) for number, took in enumerate(seconds)]


def _answering(asked: Asked, route: str | None = None) -> Answering:
    """Tries the routes, likeliest first, until one answers. The first refusal stands if none does."""
    refused, tokens, may_restate = None, 0, True
    choices = [Choice(route)] if route else _choices(asked)
    if standing_alone := "" if choices[0].route in ("rework", "verdict") else rewritten(asked):
        asked = dataclasses.replace(asked, typed=standing_alone)
        choices = choices if route else _choices(asked)
    for choice in choices:
        asked.job.check()
        if choice.chance < _WORTH_A_TRY and (refused or choice.route not in _ALWAYS_APPLY):
            continue
        if refused and choice.route == "table" and not _best_table(asked):  # A query is too dear for a long shot.
            continue
        if choice.route in _ALWAYS_APPLY and may_restate and not _is_about_a_sheet(asked):
            asked.search, may_restate = restated_search(asked), False
        asked.form = choice.form
        outcome = route_named(choice.route)(asked)
        while isinstance(outcome, Draft):
            generation = yield outcome.request
            outcome, tokens = outcome.finish(generation), tokens + generation.new_prompt_tokens
        if outcome is not None:
            outcome = dataclasses.replace(outcome, route=outcome.route or choice.route, rewritten=standing_alone)
            if outcome.answered:
                return _stamped(outcome, asked, tokens)
            refused = refused or outcome
    return _stamped(refused or asked.refuse(), asked, tokens)


def _choices(asked: Asked) -> list[Choice]:
    """Routes that can tell at a glance whether a question is theirs come first, whenever it may be."""
    ranked = rank_routes(asked.typed, asked.library.embedder)
    first = [choice.route for choice in ranked if choice.route in _KNOW_THEIR_OWN and choice.chance >= _POSSIBLE]
    if sought(asked.typed):
        first.append("figure")
    if ranked[0].route in _READ_ROWS and _is_about_a_sheet(asked):
        first.append("table")
        if ranked[0].route not in _ALWAYS_APPLY:  # Over the few rows found, it would be wrong.
            ranked = []
        elif asked.expected == "number":  # In a sentence, a figure from the next column would pass as borne out.
            ranked = [Choice("fact")]
    elif ranked[0].route in _WANT_A_VALUE:
        first.append("form")
    return [*map(Choice, first), *(choice for choice in ranked if choice.route not in first)]


def _best_table(asked: Asked) -> Hit | None:
    """The best passage, if it is a table's."""
    return next((hit for hit in asked.search.hits[:1] if hit.passage.kind == "table"), None)


def _is_about_a_sheet(asked: Asked) -> bool:
    return bool((hit := _best_table(asked)) and hit.passage.sentences[0].place)


def _stamped(answer: Answer, asked: Asked, tokens: int) -> Answer:
    search = asked.search if "search" in vars(asked) else None
    # Restored diacritics are no news to whoever left them out.
    respelt = search and search.respelt and fold(search.respelt) != fold(asked.typed)
    notes = [asked.model.warning, f"{read_as(asked.language)}: {asked.text}" if respelt else "", answer.note]
    if search and search.restated:
        notes.append(tr("Searched for: {question}", question=search.found_by))
    hits = search.hits if search else ()
    nearest: dict[tuple[str, int], Source] = {}
    for hit in () if answer.answered else hits[:_NEAREST]:
        nearest.setdefault((hit.path, hit.page), asked.source_of(hit))
    notes.append(note_on_files(asked.library, [*answer.sources, *nearest.values()]))
    return dataclasses.replace(
        answer,
        note=" ".join(filter(None, notes)),
        sentences=answer.sentences or ((Cited(answer.text, answer.sources),) if answer.answered else ()),
        retrieved=answer.retrieved or tuple((hit.file, hit.page) for hit in hits),
        nearest=tuple(nearest.values()),
        new_tokens=answer.new_tokens + tokens,
    )
