"""Validating a chatbot against a workbook of true answers."""

from __future__ import annotations

import contextlib
import dataclasses
import datetime
import shutil
import time
from collections.abc import Mapping, Sequence
from pathlib import Path

from citewell.engine import judging
from citewell.engine.base.errors import InputError, ModelError
from citewell.engine.base.files import replacing
from citewell.engine.base.jobs import Job
from citewell.engine.base.settings import Settings, resolve_settings
from citewell.engine.judging import Scorer
from citewell.engine.judging.formula import is_weighed
from citewell.engine.spreadsheets.package import Package
from citewell.engine.spreadsheets.reading import Reader
from citewell.engine.validation import rescoring
from citewell.engine.validation.cases import cases_of
from citewell.engine.validation.choosing import choose_columns
from citewell.engine.validation.columns import REQUIRED
from citewell.engine.validation.grading import has_formulas
from citewell.engine.validation.history import save_run, weights_in
from citewell.engine.validation.junit import write_junit
from citewell.engine.validation.others import AnyChatbot, other_chatbot, run_other
from citewell.engine.validation.runner import (
    attempt,
    repeated,
    retrieve_cases,
    run_cases,
    score_outputs,
)
from citewell.engine.validation.sources import absent_files, open_documents
from citewell.engine.validation.tables import choose_table
from citewell.engine.validation.types import Mode, Output, RowResult, RunResult
from citewell.models.paths import data_folder
from citewell.resources import resource_path
from citewell.resources.messages import tr

DEMO_BOOK = "tests.xlsx"
_MOST_REPEATS = 100


def validate(
    book: str | Path,
    sheet: str | None = None,
    *,
    docs: Sequence[str | Path] = (),
    library: str | None = None,
    rescore: bool = False,
    retrieval_only: bool = False,
    chatbot: AnyChatbot | None = None,
    fresh: bool = False,
    refit: bool = False,
    settings: Settings | str | Path | None = None,
    model: str | None = None,
    job: Job | None = None,
    columns: Mapping[str, str] | None = None,
    junit: str | Path | None = None,
    repeat: int = 1,
    name: str = "",
) -> RunResult:
    """Appends a run sheet to the workbook. The job reports each `RowResult` as its item.

    `rescore` takes the answers from the sheet's `output_*` cells, `retrieval_only` scores the search alone, and
    `chatbot` answers in place of ours. `fresh` reuses no earlier answer or verdict.
    `refit` rescores, then fits the workbook's weights to its `human_is_correct` column.
    `columns` gives the sheet's own header for any of our columns, and is remembered. `junit` is a file to write too.
    `repeat` asks each question that many times. `name` is for the run's sheet, in place of a number.
    """
    book, job, chosen = Path(book), job or Job(), resolve_settings(settings, model=model)
    mode = _mode(rescore or refit, retrieval_only, chatbot is not None)
    started, clock = datetime.datetime.now().isoformat(" ", "seconds"), time.perf_counter()
    if junit and (Path(junit).is_dir() or Path(junit).suffix.lower() in (".xlsx", ".xlsm")):
        raise InputError(tr("--junit {path}: give the name of an XML file to write.", path=junit))
    if not 1 <= repeat <= _MOST_REPEATS:
        raise InputError(tr("Each question can be asked from 1 to {most} times.", most=_MOST_REPEATS))
    if repeat > 1 and mode != "answers":
        raise InputError(tr("Questions can be repeated only in a run that asks a chatbot."))
    sheet = choose_columns(book, sheet, columns) if columns else sheet
    package = Package.open(book)
    reader = Reader(package)
    table = choose_table(reader, sheet, rescore=mode == "rescore")
    needed = ("output_answer",) * (mode == "rescore") + ("human_is_correct",) * refit
    notes = table.check(str(book), (*REQUIRED, *needed))
    cases = repeated(cases_of(table, book.parent), repeat)
    if not cases:
        raise InputError(tr("{book}: has no rows under its header. Add a question or two.", book=table.place(book)))
    scorer = Scorer(chosen, weights_in(reader), fresh=fresh)
    tested = _model_name(chosen.model) if mode == "answers" else ""
    judge = (
        "" if mode == "retrieval" else _model_name(chosen.model if chosen.judge_model == "same" else chosen.judge_model)
    )

    if mode == "rescore":
        rows = score_outputs(rescoring.saved_outputs(table, cases), scorer, job)
        rows = _reweighed(rescoring.with_saved_ranks(table, rows), scorer)
    elif chatbot is not None:
        other = other_chatbot(chatbot)
        with attempt(book, table.sheet, other.name, fresh) as since:
            rows = run_other(cases, other, scorer, job, since)
        tested = other.name
    else:
        with open_documents(book, cases, chosen, docs, library, job) as opened:
            check_outputs([junit])  # Now that the documents are known.
            notes += absent_files(cases, opened)
            if mode == "retrieval":
                rows = retrieve_cases(cases, opened, job)
            else:
                with attempt(book, table.sheet, fresh) as since:
                    rows = run_cases(
                        cases, opened, scorer, fresh=fresh or repeat > 1, since=since, job=job, must_answer=True
                    )
    notes += scorer.notes
    if mode != "rescore":
        rows = rescoring.with_sheet_verdicts(table, cases, rows)
    if refit:
        rows, scorer, note = _refitted(rows, scorer, table.place(book))
        notes.append(note)

    seconds = round(time.perf_counter() - clock, 2)
    run = RunResult(name.strip(), tuple(rows), mode, table.sheet, started, tested, chosen.to_dict(), seconds)
    run = save_run(
        book, dataclasses.replace(run, notes=tuple(notes), judge=judge), package, scorer.weights if refit else None
    )
    if junit:
        write_junit(run, Path(junit))
    return run


def try_chatbot(chatbot: AnyChatbot, question: str, *, job: Job | None = None) -> Output:
    """One answer, to see that the chatbot is reached and understood. If it is not, `error` says why."""
    other = other_chatbot(chatbot)
    try:
        return other.answer([(question, ())], job or Job())[0]
    except InputError as error:
        return Output(error=str(error))


def demo(
    folder: str | Path | None = None,
    *,
    fresh: bool = False,
    settings: Settings | str | Path | None = None,
    model: str | None = None,
    job: Job | None = None,
) -> RunResult:
    """Fetches a model if there is none, copies the samples to `folder` and validates them there."""
    from citewell.models.manage import ensure_ready

    chosen, job = resolve_settings(settings, model=model), job or Job()
    ensure_ready(chosen.model, encoders=chosen.encoders, progress=job.report, cancel=job.cancel)
    return validate(copy_samples(folder), fresh=fresh, settings=chosen, job=job)


def copy_samples(folder: str | Path | None = None) -> Path:
    """Gives the sample workbook, with `docs` beside it. Files that are there already are kept."""
    samples, folder = resource_path("samples", "demo"), Path(folder or data_folder() / "demo")
    for sample in sorted(samples.rglob("*.*")):
        if not (copy := folder / sample.relative_to(samples)).exists():
            with replacing(copy) as temporary:
                shutil.copyfile(sample, temporary)
    return folder / DEMO_BOOK


def _mode(rescore: bool, retrieval_only: bool, has_chatbot: bool) -> Mode:
    if rescore + retrieval_only + has_chatbot > 1:
        raise InputError(
            tr("--rescore (or --refit), --retrieval-only and --chatbot exclude each other. Give only one.")
        )
    return "rescore" if rescore else "retrieval" if retrieval_only else "answers"


def _model_name(model: str) -> str:
    """A missing model is reported by whatever first needs it."""
    from citewell.models.manage import language_model_file, short_name

    with contextlib.suppress(ModelError):
        if model == "auto":
            return language_model_file(model).stem
    return Path(model).name


def _reweighed(rows: Sequence[RowResult], scorer: Scorer) -> list[RowResult]:
    return [
        dataclasses.replace(row, values=scorer.reweigh(dict(row.values))) if has_formulas(row) else row for row in rows
    ]


def _refitted(rows: Sequence[RowResult], scorer: Scorer, place: str) -> tuple[list[RowResult], Scorer, str]:
    verdicts = [row.case.human_is_correct for row in rows]
    metrics = [dict(row.values) for row in rows]
    fitted = Scorer(scorer.settings, judging.refit(metrics, verdicts, scorer.weights))
    rows = _reweighed(rows, fitted)
    before, after = (
        judging.agreement(metrics, verdicts),
        judging.agreement([dict(row.values) for row in rows], verdicts),
    )
    if not (before and after):
        raise InputError(tr("{place}: there are no verdicts to fit to. Fill in human_is_correct.", place=place))
    note = tr(
        "The weights were refitted to {weighed} of {rows} human verdicts; refusals and vetoes decide the other rows. "
        "Agreement on those same rows went from {before:.0%} to {after:.0%}; expect less on new ones.",
        weighed=sum(human is not None and is_weighed(row) for row, human in zip(metrics, verdicts, strict=True)),
        rows=after.rows,
        before=before.result,
        after=after.result,
    )
    return rows, fitted, note
