"""A search's results as a sheet in the workbook, a plot and a settings file."""

from __future__ import annotations

import dataclasses
import io
import itertools
from pathlib import Path
from typing import TYPE_CHECKING, Any

import tomli_w

from citewell.engine.base.files import write_atomically
from citewell.engine.base.settings import Settings
from citewell.engine.spreadsheets.package import Package
from citewell.engine.spreadsheets.saving import edit_workbook
from citewell.engine.spreadsheets.splice import build_sheets, free_name, splice
from citewell.engine.tuning.types import Tuning
from citewell.engine.validation.sheets.look import write
from citewell.resources.messages import later, tr

if TYPE_CHECKING:
    from xlsxwriter import Workbook

_VERDICTS = {"real gain": later("Real gain"), "no real gain": later("No real gain"), "worse": later("Worse")}
_STAGE_TITLES = {"retrieval": later("Retrieval alone"), "answers": later("Answers")}


def conclusion(result: Tuning) -> str:
    low, high = result.interval
    verdict, before, after = tr(_VERDICTS[result.verdict]), result.baseline.score, result.best.score
    return tr(
        "{verdict}: {before:.1f} to {after:.1f} on {unseen_rows} rows that the search never saw "
        "({gain:+.1f}; 95% interval {low:+.1f} to {high:+.1f}).",
        verdict=verdict,
        before=before,
        after=after,
        unseen_rows=result.unseen_rows,
        gain=result.gain,
        low=low,
        high=high,
    )


def publish(result: Tuning, book: Path, fallback: Package) -> Tuning:
    """Adds the sheet, and puts the plot and the settings beside the workbook under names that are free."""
    plot = draw_plot(result)
    sheet = ""

    def add_sheet(package: Package) -> None:
        nonlocal sheet
        sheet = free_name(package, "Trials")
        splice(package, build_sheets(lambda workbook: _draw_sheet(workbook, sheet, result, plot)))

    saved = edit_workbook(book, add_sheet, fallback=fallback).absolute()
    stems = (f"{book.stem} {sheet}" + (f" ({number})" if number > 1 else "") for number in itertools.count(1))
    pairs = ((saved.with_name(f"{stem}.toml"), saved.with_name(f"{stem}.png")) for stem in stems)
    settings_file, plot_file = next(pair for pair in pairs if not any(path.exists() for path in pair))
    if isinstance(best := result.best.settings, Settings):
        best.save(settings_file)
    else:
        write_atomically(
            settings_file, tomli_w.dumps({"parameters": {name: v for name, v in best.items() if v is not None}})
        )
    write_atomically(plot_file, plot)
    return dataclasses.replace(
        result, sheet=sheet, workbook=str(saved), plot=str(plot_file), settings_file=str(settings_file)
    )


def draw_plot(result: Tuning) -> bytes:
    """Score against seconds per answer, a panel for each stage, as a PNG."""
    from matplotlib.figure import Figure

    stages = list(dict.fromkeys(trial.stage for trial in result.trials))
    figure = Figure(figsize=(5.5 * len(stages), 3.8), layout="constrained")
    for axes, stage in zip(figure.subplots(1, len(stages), squeeze=False)[0], stages, strict=True):
        trials = [trial for trial in result.trials if trial.stage == stage]
        axes.scatter([t.seconds_per_answer for t in trials], [t.score for t in trials], color="0.6", label=tr("Trial"))
        for label, marker, contender in ((tr("Baseline"), "s", result.baseline), (tr("Best"), "*", result.best)):
            for trial in (trial for trial in trials if trial.values.items() <= contender.values.items()):
                axes.scatter(trial.seconds_per_answer, trial.score, 130, marker=marker, label=label)
        axes.set(title=tr(_STAGE_TITLES[stage]), xlabel=tr("Seconds per answer"), ylabel=tr("Score on the search rows"))
        axes.set_xlim(left=0)
        axes.spines[["top", "right"]].set_visible(False)
        axes.legend()
    image = io.BytesIO()
    figure.savefig(image, format="png", dpi=110)
    return image.getvalue()


def _draw_sheet(workbook: Workbook, name: str, result: Tuning, plot: bytes) -> None:
    sheet = workbook.add_worksheet(name)
    bold = workbook.add_format({"bold": True, "align": "left"})
    header = workbook.add_format({"bold": True, "bottom": 1, "bg_color": "#E8EDF4"})
    share, points, seconds = (
        workbook.add_format({"num_format": form, "align": "left"}) for form in ("0%", "0.0", "0.000")
    )
    names = list(dict.fromkeys(setting for trial in reversed(result.trials) for setting in trial.values))
    sheet.write(0, 0, conclusion(result), bold)
    sheet.write_column(
        1, 0, [tr("Trials were scored on {search_rows} other rows.", search_rows=result.search_rows), *result.notes]
    )

    row = len(result.notes) + 3
    sheet.write_row(row, 0, ["setting", "baseline", "best", "importance"], header)
    for setting in sorted(names, key=lambda setting: -result.importance.get(setting, -1)):
        row += 1
        write(sheet, row, 0, setting)
        write(sheet, row, 1, result.baseline.values[setting])
        write(sheet, row, 2, result.best.values[setting], bold if setting in result.changes else None)
        sheet.write(row, 3, result.importance.get(setting, tr("not varied")), share)

    top = row + 2
    for column, title in enumerate(["trial", "stage", "score", "seconds_per_answer", *names]):
        write(sheet, top, column, title, header)
    for row, trial in enumerate(result.trials, top + 1):
        sheet.write_row(row, 0, [trial.number, trial.stage])
        sheet.write(row, 2, trial.score, points)
        sheet.write(row, 3, trial.seconds_per_answer, seconds)
        for column, setting in enumerate(names, 4):
            write(sheet, row, column, trial.values.get(setting))
    sheet.autofilter(top, 0, row, len(names) + 3)
    scale: dict[str, Any] = {"type": "2_color_scale", "min_color": "#FFFFFF", "max_color": "#A9D8B8"}
    sheet.conditional_format(top + 1, 2, row, 2, scale)
    sheet.set_column(0, len(names) + 3, 22, workbook.add_format({"align": "left"}))
    sheet.insert_image(
        row + 2, 0, "trials.png", {"image_data": io.BytesIO(plot), "description": tr("Score against time")}
    )
