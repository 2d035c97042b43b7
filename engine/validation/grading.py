"""Joins a case and an output into a row of results, and works results out again under other weights."""

import dataclasses
from collections.abc import Sequence
from typing import Any

from citewell.engine.base.jobs import Job
from citewell.engine.judging import COLUMNS, FORMULA_VERSION, Pair, Scorer, Weights, results, score_retrieval
from citewell.engine.judging.formula import HUMAN, is_match, retrieval_results
from citewell.engine.judging.reasons import reason
from citewell.engine.judging.sources import best_citation
from citewell.engine.validation.columns import OUTPUTS
from citewell.engine.validation.types import Output, RowResult, TestCase
from citewell.resources.messages import tr


def grade(answered: Sequence[tuple[TestCase, Output]], scorer: Scorer, job: Job | None = None) -> list[RowResult]:
    """A bad row has no score. A row on which the chatbot failed has the lowest, or crashing would pay."""
    sound = [_pair(case, output) for case, output in answered if not case.problem and not output.error]
    metrics = iter(scorer.score(sound, job) if sound else ())
    rows = []
    for case, output in answered:
        values = _output_cells(case, output) | dict.fromkeys(column.name for column in COLUMNS)
        values["result_formula"] = FORMULA_VERSION
        if case.problem:
            values["result_reason"] = tr("not scored: {problem}", problem=case.problem)
        elif output.error:
            reason = tr("chatbot failed: {error}", error=output.error)
            values |= {"result_is_correct": False, "result_score": 1.0, "result_reason": reason}
        else:
            values |= next(metrics)
            case = _with_expected_length(case, values)
        rows.append(RowResult(case, values))
    return rows


def grade_retrieval(case: TestCase, output: Output) -> RowResult:
    searched = case if not (case.problem or case.decoy) else dataclasses.replace(case, files=(), pages=())
    values = score_retrieval(_pair(searched, output))
    if values["result_score"] is None:
        values["result_reason"] = tr(
            "not scored: {problem}", problem=case.problem or tr("the row has no file or page to look for.")
        )
    source = {name: _output_cells(case, output)[name] for name in OUTPUTS if "reference" in name or "quote" in name}
    return RowResult(case, source | values)


def regrade(rows: Sequence[RowResult], weights: Weights) -> list[RowResult]:
    """The rows as the sheet's formulas would give them under `weights`. No model is loaded."""
    return [dataclasses.replace(row, values={**row.values, **_results(row, weights)}) for row in rows]


def with_reasons(rows: Sequence[RowResult], weights: Weights, pages_read: int) -> list[RowResult]:
    """Each reason as the metrics give it now, in the user's language. A sheet holds it as it was first written."""

    def explained(row: RowResult) -> RowResult:
        metrics = dict.fromkeys(column.name for column in COLUMNS) | dict(row.values)
        said = reason(metrics, pages_read, is_match(metrics, weights))
        return dataclasses.replace(row, values={**row.values, "result_reason": said})

    is_current = (row.formula == FORMULA_VERSION and has_formulas(row) and not row.overridden for row in rows)
    return [explained(row) if current else row for row, current in zip(rows, is_current, strict=True)]


def has_formulas(row: RowResult) -> bool:
    decisive = "metric_is_answered" if "metric_is_answered" in row.values else "metric_retrieval_rank"
    return row.values.get(decisive) is not None


def _results(row: RowResult, weights: Weights) -> dict[str, Any]:
    if not has_formulas(row):
        return {}
    metrics = {**row.values, HUMAN: row.human_verdict}
    worked_out = results(metrics, weights) if "metric_is_answered" in metrics else retrieval_results(metrics)
    return {name: value for name, value in worked_out.items() if name in metrics and name not in row.overridden}


def _pair(case: TestCase, output: Output) -> Pair:
    pair = Pair(
        question=case.question,
        accepted=case.answers,
        answer=output.answer,
        answered=output.answered,
        contexts=output.all_contexts,
        true_files=case.files,
        true_pages=case.pages,
        retrieved=output.retrieved,
        language=case.language,
        expected_length=case.answer_length,
        forbidden=case.forbidden,
        seconds=output.seconds,
        is_decoy=bool(case.decoy),
        rubric=case.rubric,
        is_audited=case.is_audited,
    )
    return dataclasses.replace(pair, **best_citation(pair, output.citations)._asdict())


def _output_cells(case: TestCase, output: Output) -> dict[str, Any]:
    cited = _pair(case, output)
    contexts = "\n\n".join(text for text in cited.contexts if text != cited.quote.strip())
    confidence = None if output.confidence is None else round(output.confidence, 4)
    said = (output.answer, cited.file, cited.page, cited.quote, contexts)
    return dict(zip(OUTPUTS, (*(value or None for value in said), confidence, output.reused), strict=True))


def _with_expected_length(case: TestCase, values: dict[str, Any]) -> TestCase:
    """Of several accepted answers, the length shown is that of the one that was compared."""
    length, difference = values["metric_answer_length"], values["metric_answer_length_diff"]
    if case.answer_length is not None or length is None or difference is None:
        return case
    return dataclasses.replace(case, answer_length=length - difference)
