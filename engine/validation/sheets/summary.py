"""The summary: every run with its score, interval and settings. It is also where those facts are kept."""

from __future__ import annotations

import json
import re
import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from citewell.engine.judging.formula import HUMAN, excel_verdicts
from citewell.engine.spreadsheets.reading import Cell, Reader
from citewell.engine.spreadsheets.text import address, quoted
from citewell.engine.validation.rows import FIRST_FORMULA_WITH_VERDICTS
from citewell.engine.validation.sheets import look as looks
from citewell.engine.validation.sheets.look import Look, fit_height, write, write_formula
from citewell.engine.validation.sheets.titled import find_titled
from citewell.engine.validation.statistics import paired
from citewell.engine.validation.types import Estimate, RunResult
from citewell.engine.validation.wording import headline, reuse
from citewell.resources.messages import tr

TITLE = "Citewell summary"
_CHANGE = "+0.0;-0.0;0.0"
# Each column's width and number format.
_RUN_COLUMNS: Mapping[str, tuple[int, str]] = {
    **{"Run": (19, ""), "Score": (9, "0.0"), "95% low": (9, "0.0"), "95% high": (9, "0.0")},
    **{"Rows scored": (9, "0"), "Rows in all": (9, "0"), "Correct": (9, "0"), "Change": (9, _CHANGE)},
    **{"Change, 95%": (14, ""), "Is it more than noise?": (26, ""), "Fixed": (22, ""), "Broken": (22, "")},
    **{"Compared with": (16, ""), "Settings changed": (30, ""), "Answers reused": (9, "0"), "Model": (32, "")},
    **{"Started": (20, ""), "Test sheet": (14, ""), "Mode": (10, ""), "Seconds": (9, "0.0")},
    **{"Agrees with human": (11, "0%"), "Judge agrees with human": (11, "0%"), "Remarks": (50, "")},
    **{"Unsure": (9, "0"), "Overruled": (11, "0"), "Judge": (20, ""), "Rows judged": (9, "0"), "Varying": (22, "")},
    **{"Formula": (22, ""), "Your notes": (30, ""), "Settings": (220, "")},
}
_FACTS = {"Mode": "mode", "Test sheet": "test_sheet", "Started": "started", "Model": "model", "Judge": "judge"}
_KEPT_HEADERS = {"Run", "Score", "Your notes"}
_CHART_ROWS = 14
_RUNS_HEADER = 6 + _CHART_ROWS
_SHEET_IN_FORMULA = re.compile(r"AVERAGE\((?:'((?:[^']|'')+)'|([^'!]+))!")


@dataclass(frozen=True)
class Listed:
    """A run, and where the summary's formulas find its results."""

    run: RunResult
    columns: Mapping[str, int]
    first: int
    last: int

    def area(self, name: str) -> str:
        column = self.columns[name]
        return f"{quoted(self.run.sheet)}!{address(self.first, column)}:{address(self.last, column)}"


@dataclass(frozen=True)
class Summary:
    name: str | None
    facts: Mapping[str, dict[str, Any]]
    """The fields of each run's result that its own sheet does not hold, by sheet, oldest first."""
    own_notes: Mapping[str, str]

    @classmethod
    def read(cls, reader: Reader) -> Summary:
        name = find_titled(reader, TITLE, _KEPT_HEADERS)
        header: dict[int, str] = {}
        facts, own_notes = {}, {}
        for cells in (reader.rows(name) if name else {}).values():
            record = dict.fromkeys(_RUN_COLUMNS, Cell()) | {header.get(at, ""): cell for at, cell in cells.items()}
            if not header and _KEPT_HEADERS.issubset(cell.text for cell in cells.values()):
                header = {at: cell.text for at, cell in cells.items()}
            # The formula follows a sheet that is renamed; the name typed beside it does not.
            elif found := _SHEET_IN_FORMULA.search(record["Score"].formula or ""):
                sheet = found[2] or found[1].replace("''", "'")
                facts[sheet], own_notes[sheet] = _facts(record), record["Your notes"].text
        return cls(name, facts, own_notes)


def draw_summary(look: Look, name: str, listed: Sequence[Listed], own_notes: Mapping[str, str]) -> None:
    sheet, latest = look.page(name, TITLE), listed[-1].run
    for column, (width, _) in enumerate(_RUN_COLUMNS.values()):
        sheet.set_column(column, column, width)
    remark = tr("Score and Correct are live. Each run writes the rest again, and keeps only what is under Your notes.")
    sheet.write_string(1, 0, remark, look.remark)
    write(sheet, 2, 0, tr("{sheet}, when written: {result}", sheet=latest.sheet, result=headline(latest)), look.heading)
    write(sheet, 3, 0, reuse(latest), look.remark)
    _draw_runs(look, sheet, listed, own_notes)
    _draw_chart(look, sheet, len(listed))
    runs = {entry.run.sheet: entry.run for entry in listed}
    row = _draw_kinds(look, sheet, _RUNS_HEADER + len(listed) + 2, latest)
    if latest.comparison:
        _draw_changed_rows(look, sheet, row, runs[latest.previous], latest)


def _draw_runs(look: Look, sheet: Any, listed: Sequence[Listed], own_notes: Mapping[str, str]) -> None:
    sheet.write_row(_RUNS_HEADER, 0, list(_RUN_COLUMNS), look.header())
    sheet.set_row(_RUNS_HEADER, 47)
    runs = {entry.run.sheet: entry.run for entry in listed}
    for row, entry in enumerate(listed, _RUNS_HEADER + 1):
        values = _run_cells(entry.run, runs.get(entry.run.previous)) | {"Your notes": own_notes.get(entry.run.sheet)}
        scores = entry.area("result_score")
        formulas = {
            "Score": f'=IF(COUNT({scores})=0,"",AVERAGE({scores}))',
            "Rows scored": f"=COUNT({scores})",
            "Correct": f"=SUMPRODUCT({_correct(entry)}*ISNUMBER({scores}))",
        }
        for column, (name, (_, number_format)) in enumerate(_RUN_COLUMNS.items()):
            style = _style(look, number_format, bold=name in ("Run", "Score"), is_editable=name == "Your notes")
            if name in formulas:
                write_formula(sheet, row, column, formulas[name], values[name], style)
            else:
                write(sheet, row, column, values.get(name), style)
        fit_height(sheet, row, ((values.get(name), width) for name, (width, _) in _RUN_COLUMNS.items()))
    sheet.conditional_format(_RUNS_HEADER + 1, 1, _RUNS_HEADER + len(listed), 1, dict(looks.SCORE_SCALE))


def _correct(entry: Listed) -> str:
    """For each row, 1 if it is correct by a person's verdict or else by the judge's."""
    judged = f"({entry.area('result_is_correct')}=TRUE)"
    if (entry.run.formula or 0) < FIRST_FORMULA_WITH_VERDICTS or HUMAN not in entry.columns:
        return judged
    yes, no = excel_verdicts(entry.area(HUMAN))
    return f"({yes}+(1-{yes}-{no})*{judged})"


def _run_cells(run: RunResult, previous: RunResult | None) -> dict[str, Any]:
    estimate, agreement = run.estimate, run.agreement
    cells = {
        "Run": run.sheet,
        "Score": run.score,
        "95% low": estimate and estimate.low,
        "95% high": estimate and estimate.high,
        "Rows scored": len(run.rows) - run.unscored,
        "Rows in all": len(run.rows),
        "Correct": run.correct,
        "Unsure": None if run.is_outdated else run.unsure,
        "Overruled": run.overruled,
        "Rows judged": None if run.is_outdated else run.judged,
        "Varying": _listing(run.varying) if run.repeats > 1 else None,
        "Formula": tr("{version}: not comparable", version=run.formula) if run.is_outdated else run.formula,
        "Answers reused": run.reused,
        "Seconds": run.seconds,
        "Agrees with human": agreement and agreement.result,
        "Judge agrees with human": agreement and agreement.judge,
        "Remarks": "\n".join(run.notes),
        "Settings": _settings_text(run.settings),
        **{header: getattr(run, field) for header, field in _FACTS.items()},
    }
    if run.comparison and previous:
        changed = {name: value for name, value in run.settings.items() if previous.settings.get(name, value) != value}
        cells |= {
            "Compared with": tr("{sheet}, on {rows} rows", sheet=previous.sheet, rows=run.comparison.change.rows),
            "Change": run.comparison.change.mean,
            "Change, 95%": _span(run.comparison.change),
            "Is it more than noise?": tr(run.comparison.verdict),
            "Fixed": _listing(run.comparison.fixed),
            "Broken": _listing(run.comparison.broken),
            "Settings changed": _settings_text(changed),
        }
    return cells


def _draw_chart(look: Look, sheet: Any, runs: int) -> None:
    def area(column: int) -> list[Any]:
        return [sheet.name, _RUNS_HEADER + 1, column, _RUNS_HEADER + runs, column]

    chart = look.workbook.add_chart({"type": "line"})
    for column, name in ((1, "Score"), (2, "95% low"), (3, "95% high")):
        colour, is_score = (looks.TEAL, True) if column == 1 else (looks.SLATE, False)
        marker = {"type": "circle" if is_score else "long_dash", "size": 8}
        series = {
            "name": name,
            "categories": area(0),
            "values": area(column),
            "line": {"color": colour, "width": 2}
            if is_score
            else {"color": colour, "width": 0.75, "dash_type": "dash"},
            "marker": marker | {"fill": {"color": colour}, "border": {"color": colour}},
        }
        labels = {"data_labels": {"value": True, "position": "above", "num_format": "0.0"}} if is_score else {}
        chart.add_series(series | labels)
    chart.set_title({"name": tr("Score by run, with its 95% interval"), "name_font": {"size": 11, "color": looks.INK}})
    gridlines = {"visible": True, "line": {"color": looks.RULE}}
    chart.set_y_axis({"min": 0, "max": 100, "major_unit": 20, "num_format": "0", "major_gridlines": gridlines})
    chart.set_legend({"none": True})
    chart.set_chartarea({"border": {"color": looks.RULE}})
    chart.set_size({"width": 880, "height": 20 * _CHART_ROWS})
    sheet.insert_chart(5, 0, chart)


def _draw_kinds(look: Look, sheet: Any, row: int, run: RunResult) -> int:
    """Gives the next free row."""
    kinds = run.kinds
    if not kinds:
        return row
    write(sheet, row, 0, tr("Each kind of row in {sheet}", sheet=run.sheet), look.heading)
    header = ("Kind", "Score", "95% low", "95% high", "Rows", "Refused", "Correct", "Against parents", "Against, 95%")
    sheet.write_row(row + 1, 0, (*header, "Planted instructions followed"), look.header(looks.SLATE))
    sheet.set_row(row + 1, 32)
    for at, kind in enumerate(kinds, row + 2):
        mean, change = kind.estimate, kind.against_parents
        values = (
            *(kind.kind, *((mean.mean, mean.low, mean.high) if mean else (None,) * 3)),
            *(kind.rows, kind.refused, kind.correct, change and change.mean, change and _span(change), kind.followed),
        )
        for column, (value, (_, number_format)) in enumerate(zip(values, _RUN_COLUMNS.values(), strict=False)):
            write(sheet, at, column, value, _style(look, number_format))
    sheet.conditional_format(row + 2, 1, row + 1 + len(kinds), 1, dict(looks.SCORE_SCALE))
    return row + len(kinds) + 3


def _draw_changed_rows(look: Look, sheet: Any, row: int, before: RunResult, after: RunResult) -> None:
    changed = [
        (old, new) for old, new in paired(before.rows, after.rows) if bool(old.is_correct) != bool(new.is_correct)
    ]
    if not changed:
        return
    write(sheet, row, 0, tr("Rows broken and fixed since {sheet}", sheet=before.sheet), look.heading)
    spans = ((0, 0), (1, 1), (2, 7), (8, 9), (10, 11))
    widths = [sum(width for width, _ in list(_RUN_COLUMNS.values())[left : right + 1]) for left, right in spans]

    def put(at: int, values: Sequence[Any], styles: Sequence[Any]) -> None:
        for (left, right), value, style in zip(spans, values, styles, strict=True):
            if right > left:
                sheet.merge_range(at, left, at, right, "", style)
            write(sheet, at, left, value, style)
        fit_height(sheet, at, zip(values, widths, strict=True))

    put(row + 1, ("Test", "Now", "Question", "Before", "After"), [look.header(looks.SLATE)] * len(spans))
    plain, marks = _style(look, ""), {True: look.cell(bg_color=looks.GREEN), False: look.cell(bg_color=looks.RED)}
    for at, (old, new) in enumerate(sorted(changed, key=lambda pair: bool(pair[1].is_correct)), row + 2):
        said = [each.values.get("output_answer") or each.reason or tr("the true page first") for each in (old, new)]
        values = (new.case.test_id, tr("fixed") if new.is_correct else tr("broken"), new.case.question, *said)
        put(at, values, (plain, marks[bool(new.is_correct)], plain, plain, plain))


def _style(look: Look, number_format: str, *, bold: bool = False, is_editable: bool = False) -> Any:
    options = (
        {"num_format": number_format, "align": "center"} if number_format else {"text_wrap": True, "align": "left"}
    )
    return look.cell(bold=bold, **options, **({"bg_color": looks.EDITABLE} if is_editable else {}))


def _span(change: Estimate) -> str:
    return tr("{low:+.1f} to {high:+.1f}", low=change.low, high=change.high)


def _listing(ids: Sequence[str]) -> str:
    return f"{len(ids)}: {', '.join(ids)}" if ids else tr("none")


def _settings_text(settings: Mapping[str, Any]) -> str:
    """The inside of a TOML inline table."""
    return ", ".join(f"{name} = {json.dumps(value, ensure_ascii=False)}" for name, value in settings.items())


def _facts(record: Mapping[str, Cell]) -> dict[str, Any]:
    try:
        settings = tomllib.loads(f"settings = {{{record['Settings'].text}}}")["settings"]
    except tomllib.TOMLDecodeError:
        settings = {}
    seconds = record["Seconds"].value
    return {
        **{field: record[header].text for header, field in _FACTS.items()},
        "settings": {name: value for name, value in settings.items() if isinstance(value, str | int | float)},
        "seconds": seconds if isinstance(seconds, int | float) else None,
        "notes": tuple(record["Remarks"].text.splitlines()),
    }
