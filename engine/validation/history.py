"""The runs and weights that a workbook holds: reading them back, adding a run, and saving edited weights."""

import dataclasses
import itertools
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from citewell.engine.base.errors import InputError
from citewell.engine.base.settings import Settings
from citewell.engine.base.store import Store
from citewell.engine.judging import Weights
from citewell.engine.spreadsheets.editing import recalculate_on_opening, set_cells, set_saved_values
from citewell.engine.spreadsheets.package import Package
from citewell.engine.spreadsheets.reading import Reader
from citewell.engine.spreadsheets.saving import edit_workbook, obstacle
from citewell.engine.spreadsheets.splice import build_sheets, free_name, splice
from citewell.engine.validation.grading import regrade, with_reasons
from citewell.engine.validation.sheets import summary
from citewell.engine.validation.sheets.look import Look
from citewell.engine.validation.sheets.run import RESULTS, draw_run, layout, read_rows
from citewell.engine.validation.sheets.summary import Listed, Summary, draw_summary
from citewell.engine.validation.sheets.weights import WeightsSheet
from citewell.engine.validation.statistics import compare
from citewell.engine.validation.tables import choose_table, headers, whole
from citewell.engine.validation.types import Mode, RowResult, RunResult
from citewell.engine.validation.wording import outdated_note
from citewell.resources.messages import tr

_WAITING = "validation-waiting-runs-1"
_ROOM_FOR_A_NAME = 26
"""Of the 31 characters that a sheet's name may have, so that a number fits after it."""
_NUMBERED = re.compile(r"Run (\d{1,6})(?: \(.*\))?")


def read_runs(book: str | Path, weights: Weights | None = None) -> list[RunResult]:
    """Oldest first, each compared with the one before, scored by the workbook's own weights or by `weights`."""
    reader = Reader(Package.open(book))
    listed = _listed(reader, Summary.read(reader), Path(book), weights or weights_in(reader))
    return [entry.run for entry in _compared(listed)]


def read_weights(book: str | Path) -> Weights:
    """Those on the weights sheet, or the defaults if there is none yet."""
    return weights_in(Reader(Package.open(book)))


def weights_in(reader: Reader) -> Weights:
    sheet = WeightsSheet.read(reader)
    return sheet.weights if sheet else Weights.default()


def save_weights(book: str | Path, weights: Weights | Mapping[str, float]) -> Path:
    """Writes the weights and brings every run's saved results into line with them.

    A weight that a mapping leaves out gets its default.
    """
    wanted = weights if isinstance(weights, Weights) else Weights.default().changed(weights)
    return edit_workbook(book, lambda package: _update(package, Path(book), (), wanted), copy=False)


def review_order(run: RunResult) -> list[RowResult]:
    """The rows with a verdict as the run's sheet now holds them: the unsure first, and those reviewed already last."""
    reader = Reader(Package.open(run.path))
    rows = read_rows(choose_table(reader, run.sheet), Path(run.path).parent, weights := weights_in(reader))
    rows = _explained(dataclasses.replace(run, rows=rows), weights).rows
    judged = [row for row in rows if row.values.get("metric_is_answered") is not None and not row.case.decoy]
    return sorted(judged, key=lambda row: (row.case.human_is_correct is not None, not row.with_verdict(None).is_unsure))


def save_verdicts(book: str | Path, sheet: str, verdicts: Mapping[int, bool | None]) -> Path:
    """Writes human_is_correct on a run's sheet, by row number. Each overrules the judge; `refit` learns from them."""

    def change(package: Package) -> None:
        table = choose_table(Reader(package), sheet)
        table.check(str(book), ["human_is_correct"])
        column = table.columns["human_is_correct"]
        set_cells(package, table.sheet, {(row, column): verdict for row, verdict in verdicts.items()})
        _update(package, Path(book), (), weights_in(Reader(package)))

    return edit_workbook(book, change, copy=False)


def save_run(book: Path, run: RunResult, as_read: Package, weights: Weights | None = None) -> RunResult:
    """Appends the run to the workbook as it is now, and gives it with its sheet's name and its comparison.

    While the workbook is open elsewhere the run goes into a copy, from which a later run brings it home.
    """
    store, key = Store(_WAITING), str(book.resolve())
    waiting = _waiting_runs(store.get(key))
    added: list[RunResult] = []

    def change(package: Package) -> None:
        added[:] = _update(package, book, [*waiting, run], weights)

    path = edit_workbook(book, change, fallback=as_read)
    if path == book:
        store.delete(key)
        return dataclasses.replace(added[-1], path=str(book))
    store.put(key, {"copy": str(path.resolve()), "sheets": [each.sheet for each in added]})
    why = obstacle(book) or tr("{name} could not be written.", name=book.name)
    note = tr(
        "{why} It was left as it is, and the results are in {name}. The next run that can write to it will "
        "bring them in.",
        why=why,
        name=path.name,
    )
    return dataclasses.replace(added[-1], path=str(path), notes=(*added[-1].notes, note))


def _waiting_runs(record: dict[str, Any] | None) -> list[RunResult]:
    try:
        return [run for run in read_runs(record["copy"]) if run.sheet in record["sheets"]] if record else []
    except InputError:
        # The user has thrown the copy away, or put it in the workbook's place.
        return []


def _update(package: Package, book: Path, new_runs: Sequence[RunResult], wanted: Weights | None) -> list[RunResult]:
    """Adds the runs, sets the weights if any are wanted, and writes the summary again. Gives the runs added."""
    reader = Reader(package)
    known, before = Summary.read(reader), WeightsSheet.read(reader)
    weights = wanted or (before.weights if before else Weights.default())
    listed = _listed(reader, known, book, weights)
    if wanted and listed:
        for entry in listed:
            _refresh(package, entry)
        recalculate_on_opening(package)
    judged = [entry.run for entry in listed if entry.run.formula]
    earlier, outdated = len(listed), [run.sheet for run in judged[-1:] if run.is_outdated]
    for run in new_runs:
        if not any(run.path and (run.sheet, run.started) == (each.run.sheet, each.run.started) for each in listed):
            name = _sheet_name(run, [entry.run for entry in listed], package)
            notes = (*run.notes, *(outdated_note(sheet) for sheet in outdated if run.formula))
            rows = regrade(_with_earlier_verdicts(run, [entry.run for entry in listed]), weights)
            named = dataclasses.replace(run, sheet=name, rows=tuple(rows), notes=notes)
            listed.append(Listed(named, layout(named), 2, len(named.rows) + 1))
    listed = _compared(listed)
    if listed:
        name = known.name or free_name(package, summary.TITLE)
        splice(package, build_sheets(lambda workbook: draw_summary(Look(workbook), name, listed, known.own_notes)))
    addresses = WeightsSheet.ensure(package, wanted).addresses()
    added = [entry.run for entry in listed[earlier:]]

    def draw_added(workbook: Any) -> None:
        for run in added:
            draw_run(Look(workbook), run, addresses)

    if added:
        splice(package, build_sheets(draw_added))
    return added


def _with_earlier_verdicts(run: RunResult, earlier: Sequence[RunResult]) -> list[RowResult]:
    """A person's verdict holds wherever the same answer is given again, or an unchanged row would seem to change."""
    reviewed = (row for each in earlier for row in each.rows if row.case.human_is_correct is not None)
    verdicts = {row.exchange: row.case.human_is_correct for row in reviewed if row.formula}
    return [
        row.with_verdict(verdicts.get(row.exchange)) if row.formula and row.case.human_is_correct is None else row
        for row in run.rows
    ]


def _listed(reader: Reader, known: Summary, book: Path, weights: Weights) -> list[Listed]:
    found = [table.sheet for table in headers(reader) if table.is_run]
    listed = []
    for name in dict.fromkeys([*(name for name in known.facts if name in found), *found]):
        table = whole(reader, name)
        if rows := read_rows(table, book.parent, weights):
            facts = dict(known.facts.get(name, {}))
            stated: Mode = "rescore" if facts.get("mode") == "rescore" else "answers"
            facts["mode"] = stated if "metric_is_answered" in table.columns else "retrieval"
            run = _explained(RunResult(name, rows, path=str(book), **facts), weights)
            listed.append(Listed(run, table.columns, rows[0].case.row, rows[-1].case.row))
    return listed


def _explained(run: RunResult, weights: Weights) -> RunResult:
    pages_read = run.settings.get("passages_kept", Settings.passages_kept)
    return dataclasses.replace(run, rows=tuple(with_reasons(run.rows, weights, pages_read)))


def _compared(listed: Sequence[Listed]) -> list[Listed]:
    """Each run against the latest earlier one that shares rows with it. A search is compared only with a search."""
    compared = []
    for index, entry in enumerate(listed):
        run = dataclasses.replace(entry.run, previous="", comparison=None)
        for other in (each.run for each in reversed(listed[:index])):
            if (other.mode == "retrieval") == (run.mode == "retrieval") and (found := compare(other.rows, run.rows)):
                run = dataclasses.replace(run, previous=other.sheet, comparison=found)
                break
        compared.append(dataclasses.replace(entry, run=run))
    return compared


def _refresh(package: Package, entry: Listed) -> None:
    names = [name for name in RESULTS if name in entry.columns]
    values = {(row.case.row, entry.columns[name]): row.values[name] for row in entry.run.rows for name in names}
    set_saved_values(package, entry.run.sheet, values)


def _sheet_name(run: RunResult, earlier: Sequence[RunResult], package: Package) -> str:
    """The name that the user gave it, or the next number. A run that waited in a copy is numbered again."""
    taken = [each.sheet for each in earlier]
    if run.sheet and not (run.path and _NUMBERED.fullmatch(run.sheet)):
        numbered = (f"{run.sheet[:_ROOM_FOR_A_NAME]} {number}" for number in itertools.count(2))
        names = (free_name(package, name) for name in itertools.chain([run.sheet], numbered))
        return next(name for name in names if name.casefold() not in map(str.casefold, taken))
    numbers = [int(found[1]) for name in (*package.sheet_names(), *taken) if (found := _NUMBERED.fullmatch(name))]
    kind = "" if run.mode == "answers" else f" ({run.mode})"
    return free_name(package, f"Run {max([len(earlier), *numbers]) + 1}{kind}")
