"""Searching the settings against a workbook."""

from __future__ import annotations

import contextlib
import dataclasses
import functools
import math
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

from citewell.engine.base.errors import InputError
from citewell.engine.base.jobs import Job
from citewell.engine.base.runtime import model_fingerprint
from citewell.engine.base.settings import Settings, resolve_settings
from citewell.engine.spreadsheets.package import Package
from citewell.engine.tuning.evaluation import Yardstick
from citewell.engine.tuning.ray_session import check_ray, ray_session
from citewell.engine.tuning.report import publish
from citewell.engine.tuning.space import ParameterSpace, Space
from citewell.engine.tuning.split import names_source, split_cases
from citewell.engine.tuning.stages import CLEAR_LEAD, Budget
from citewell.engine.tuning.tuner import ChatbotTuner, Runner, Tuner, run_here
from citewell.engine.tuning.types import Tuning
from citewell.engine.validation.cases import read_cases
from citewell.engine.validation.chatbots import OtherChatbot
from citewell.engine.validation.endpoints import Endpoint
from citewell.engine.validation.history import read_weights
from citewell.engine.validation.others import AnyChatbot, described, other_chatbot
from citewell.engine.validation.runner import attempt
from citewell.engine.validation.sources import absent_files, documents_if_any, open_documents
from citewell.engine.validation.types import TestCase
from citewell.resources.messages import tr

DEFAULT_TRIALS = 40


def tune(
    book: str | Path,
    *,
    sheet: str | None = None,
    trials: int | None = None,
    minutes: float | None = None,
    retrieval_only: bool = False,
    space: str | Path | None = None,
    ray: str | None = None,
    workers: int = 2,
    docs: Sequence[str | Path] = (),
    library: str | None = None,
    settings: Settings | str | Path | None = None,
    model: str | None = None,
    job: Job | None = None,
    chatbot: AnyChatbot | None = None,
) -> Tuning:
    """Searches from the given settings, within a budget. The job reports each finished `Trial` as its item.

    `ray` is "local" or a cluster's address, where `workers` trials run at once.
    With `chatbot`, `space` lists that chatbot's own parameters, and the settings serve only to judge its answers.
    """
    started = time.monotonic()
    book, baseline, job = Path(book), resolve_settings(settings, model=model), job or Job()
    budget = _budget(trials, minutes)
    if ray:
        check_ray(ray, workers)
    original, cases = Package.open(book), read_cases(book, sheet)
    search_cases, unseen_cases = _halves(book, cases, retrieval_only)
    yardstick = Yardstick(tuple(search_cases), baseline, read_weights(book))
    with contextlib.ExitStack() as stack:
        if chatbot is None:
            searched = Space.load(Path(space) if space else None, baseline, retrieval_only)
            if not retrieval_only:
                model_fingerprint(baseline)  # A missing model should not be found out after the first stage.
            opened = stack.enter_context(open_documents(book, cases, baseline, docs, library, job, embed=False))
            tuner = Tuner(opened, searched, yardstick, job, stack.enter_context(_runner(ray, workers)))
            result = tuner.judge(tuner.search(budget, retrieval_only), unseen_cases)
            notes = absent_files(cases, opened)
        else:
            chatbot, parameters = _parameters_of(chatbot, space, retrieval_only)
            since = stack.enter_context(attempt(book, "tune", sheet, other_chatbot(chatbot).key or time.time()))
            yardstick = dataclasses.replace(yardstick, chatbot=chatbot, start=parameters.baseline, since=since)
            evidence = stack.enter_context(documents_if_any(book, cases, baseline, docs, library, job))
            other = ChatbotTuner(evidence, parameters, yardstick, job, stack.enter_context(_runner(ray, workers)))
            result, notes = other.judge(other.search(budget), unseen_cases), []
    notes += [*result.notes, *_remarks(result, cases, retrieval_only)]
    result = dataclasses.replace(result, notes=tuple(notes), seconds=round(time.monotonic() - started, 2))
    return publish(result, book, original)


def apply_settings(settings_file: str | Path) -> Settings:
    """Makes a search's settings file the user's own settings."""
    settings = Settings.load(Path(settings_file))
    settings.save()
    return settings


def _parameters_of(
    chatbot: AnyChatbot, space: str | Path | None, retrieval_only: bool
) -> tuple[AnyChatbot, ParameterSpace]:
    """The chatbot as a worker in another folder can find it, and the values to try on it."""
    if not space or retrieval_only:
        raise InputError(
            tr("Another chatbot is tuned on its answers, and needs a space file that lists its parameters.")
        )
    chatbot = described(chatbot)
    current = chatbot.parameters if isinstance(chatbot, Endpoint) else OtherChatbot(chatbot).defaults
    parameters = ParameterSpace.load(Path(space), current)
    other_chatbot(chatbot, parameters.baseline)  # A parameter that it does not take should not wait for a trial.
    return str(Path(chatbot).absolute()) if isinstance(chatbot, str) else chatbot, parameters


def _budget(trials: int | None, minutes: float | None) -> Budget:
    if trials is not None and trials < 1:
        raise InputError(tr("--trials must be at least 1, not {trials}.", trials=trials))
    if minutes is None:
        return Budget(trials or DEFAULT_TRIALS)
    if not 0 < minutes < math.inf:
        raise InputError(tr("--minutes must be a number above 0, not {minutes}.", minutes=minutes))
    return Budget(trials or math.inf, 60 * minutes)


def _halves(book: Path, cases: Sequence[TestCase], retrieval_only: bool) -> tuple[list[TestCase], list[TestCase]]:
    halves = split_cases(cases)
    if not all(any(not case.problem for case in half) for half in halves):
        raise InputError(
            tr(
                "{book}: tuning needs at least two usable rows from different conversations, since half of the rows"
                " are kept back to check the result. Add rows; 40 or more can show a real gain.",
                book=book,
            )
        )
    if retrieval_only and not all(any(map(names_source, half)) for half in halves):
        raise InputError(
            tr(
                "{book}: too few rows name a true file or page, so retrieval alone cannot be scored. Fill in "
                "input_reference_doc_filename and input_reference_doc_page, or score the answers too.",
                book=book,
            )
        )
    return halves


@contextlib.contextmanager
def _runner(ray: str | None, workers: int) -> Iterator[Runner]:
    if not ray:
        yield run_here
        return
    with ray_session(ray, workers):
        from citewell.engine.tuning.ray_tune import run_on_ray

        yield functools.partial(run_on_ray, workers=workers)


def _remarks(result: Tuning, cases: Sequence[TestCase], retrieval_only: bool) -> Iterator[str]:
    if not result.changes:
        yield tr("No trial passed the current settings by {clear_lead:g} point, so they stand.", clear_lead=CLEAR_LEAD)
    if retrieval_only:
        yield tr("The scores are for finding the true page, not for answers.")
    if reused := sum(trial.reused for trial in result.trials):
        yield tr(
            "{reused} of the {count} trials were finished in an earlier run.", reused=reused, count=len(result.trials)
        )
    if bad := [case for case in cases if case.problem]:
        yield tr(
            "{count} rows were left out. The first is row {row}: {problem}",
            count=len(bad),
            row=bad[0].row,
            problem=bad[0].problem,
        )
