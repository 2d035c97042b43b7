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
from citewell.engine.base.outputs import check_outputs
from citewell.engine.base.settings import Settings, resolve_settings
from citewell.engine.judging import Scorer
from citewell.engine.judging.formula import is_weighed
from citewell.engine.spreadsheets.package import Package
from citewell.engine.spreadsheets.reading import Reader
from citewell.engine.validation import rescoring
from citewell.engine.validation.cases import cases_of
from citewell.engine.validation.choosing import choose_columns
from citewell.engine.validation.grading import has_formulas
from citewell.engine.validation.history import save_run, weights_in
from citewell.engine.validation.junit import write_junit
from citewell.engine.validation.others import AnyChatbot, other_chatbot, run_other
from citewell.engine.validation.report import check_report_path, write_report
from citewell.engine.validation.runner import (
    attempt,
    repeated,
    retrieve_cases,
    run_cases,
    score_outputs,
)
from citewell.engine.validation.sources import absent_files, documents_if_any, open_documents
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
    report: str | Path | None = None,
    audit: bool = False,
) -> RunResult:
    """Appends a run sheet to the workbook. The job reports each `RowResult` as its item.

    `rescore` takes the answers from the sheet's `output_*` cells, `retrieval_only` scores the search alone, and
    `chatbot` answers in place of ours. `fresh` reuses no earlier answer or verdict.
    `refit` rescores, then fits the workbook's weights to its `human_is_correct` column.
    `columns` gives the sheet's own header for any of our columns, and is remembered. `junit` is a file to write too.
    `repeat` asks each question that many times. `name` is for the run's sheet, in place of a number.
    `report` is a PDF or HTML file to write too. `audit` checks the replies against the documents, with no true answers.
    """
    book, job, chosen = Path(book), job or Job(), resolve_settings(settings, model=model)
    started, clock = datetime.datetime.now().isoformat(" ", "seconds"), time.perf_counter()
    if junit and (Path(junit).is_dir() or Path(junit).suffix.lower() in (".xlsx", ".xlsm")):
        raise InputError(tr("--junit {path}: give the name of an XML file to write.", path=junit))
    if report:
        check_report_path(report)
    check_outputs([junit, report], [book, docs, settings, chatbot])
    sheet = choose_columns(book, sheet, columns) if columns else sheet
    package = Package.open(book)
    reader = Reader(package)
    table = choose_table(reader, sheet, rescore=rescore or refit)
    table = table.as_log() if audit else table
    is_logged = table.is_log and table.has_answers and chatbot is None and not retrieval_only
    mode = _mode(rescore or refit or is_logged, retrieval_only, chatbot is not None, repeat)
    notes = table.check(str(book), ("output_answer",) * (mode == "rescore") + ("human_is_correct",) * refit)
    cases = repeated(cases_of(table, book.parent), repeat)
    if not cases:
        raise InputError(tr("{book}: has no rows under its header. Add a question or two.", book=table.place(book)))
    weights, is_ours = weights_in(reader), mode != "rescore" and chatbot is None
    other = None if chatbot is None else other_chatbot(chatbot)

    with (open_documents if is_ours else documents_if_any)(book, cases, chosen, docs, library, job) as opened:
        check_outputs([junit, report])  # Now that the documents are known.
        scorer = Scorer(chosen, weights, fresh=fresh, documents=opened)
        if other:
            with attempt(book, table.sheet, other.name, fresh) as since:
                rows = run_other(cases, other, scorer, job, since)
        elif mode == "rescore" or opened is None:
            rows = score_outputs(rescoring.saved_outputs(table, cases), scorer, job)
            rows = _reweighed(rescoring.with_saved_ranks(table, rows), scorer)
        elif mode == "retrieval":
            rows = retrieve_cases(cases, opened, job)
        else:
            with attempt(book, table.sheet, fresh) as since:
                rows = run_cases(
                    cases, opened, scorer, fresh=fresh or repeat > 1, since=since, job=job, must_answer=True
                )
        notes += absent_files(cases, opened) if opened else _without_documents(table.place(book), rows)
    if table.is_log and mode != "retrieval":
        notes.append(
            tr("This is an audit: with no true answers, the score says only whether the sources bear the replies out.")
        )
    notes += scorer.notes
    if mode != "rescore":
        rows = rescoring.with_sheet_verdicts(table, cases, rows)
    if refit:
        rows, scorer, note = _refitted(rows, scorer, table.place(book))
        notes.append(note)

    seconds = round(time.perf_counter() - clock, 2)
    tested = other.name if other else _model_name(chosen.model) if mode == "answers" else ""
    judge = _model_name(chosen.model if chosen.judge_model == "same" else chosen.judge_model)
    run = RunResult(name.strip(), tuple(rows), mode, table.sheet, started, tested, chosen.to_dict(), seconds)
    run = dataclasses.replace(run, notes=tuple(notes), judge="" if mode == "retrieval" else judge)
    run = save_run(book, run, package, scorer.weights if refit else None)
    if junit:
        write_junit(run, Path(junit))
    if report:
        write_report(run, report)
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


def _mode(rescore: bool, retrieval_only: bool, has_chatbot: bool, repeat: int) -> Mode:
    if rescore + retrieval_only + has_chatbot > 1:
        raise InputError(
            tr("--rescore (or --refit), --retrieval-only and --chatbot exclude each other. Give only one.")
        )
    if not 1 <= repeat <= _MOST_REPEATS:
        raise InputError(tr("Each question can be asked from 1 to {most} times.", most=_MOST_REPEATS))
    if repeat > 1 and (rescore or retrieval_only):
        raise InputError(tr("Questions can be repeated only in a run that asks a chatbot."))
    return "rescore" if rescore else "retrieval" if retrieval_only else "answers"


def _without_documents(place: str, rows: Sequence[RowResult]) -> list[str]:
    """An audit that had nothing to check against is no result. Any other run says what it could not check."""
    has_contexts = any(row.values.get("output_quote") or row.values.get("output_contexts") for row in rows)
    if not has_contexts and all(row.case.is_audited for row in rows):
        raise InputError(tr("{place}: an audit needs the documents that the replies rest on. Name them.", place=place))
    unchecked = sum(bool(row.values.get("metric_unchecked_claims")) for row in rows)
    text = tr(
        "Replies that claim more than their true answer: {count}. Name the documents, and that is checked too.",
        count=unchecked,
    )
    return [text] if unchecked else []


def _model_name(model: str) -> str:
    """A missing model is reported by whatever first needs it."""
    from citewell.models.manage import language_model_file, short_name

    with contextlib.suppress(ModelError):
        if model == "auto":
            return language_model_file(model).stem
    return short_name(model)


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
