"""Runs over time, two runs compared, and one run by kind of test."""

from collections.abc import Sequence

from PySide6.QtCore import Signal

from citewell.desktop.public import api
from citewell.desktop.views.validate.rows import outcome
from citewell.desktop.widgets.basics import STRETCH, Badge, Choice, Label, Panel, card, column, row, split
from citewell.desktop.widgets.charts import Plot, Point
from citewell.desktop.widgets.table import Column, Table
from citewell.desktop.workspace import Workspace
from citewell.engine.validation.types import Comparison, Estimate
from citewell.overviews import Difference, Run
from citewell.resources.messages import tr


def interval_text(estimate: Estimate | None) -> str:
    return f"{estimate.low:.1f} – {estimate.high:.1f}" if estimate else ""


def change_verdict(comparison: Comparison | None) -> tuple[str, str]:
    if comparison is None:
        return "", "muted"
    change = f"{comparison.change.mean:+.1f}"
    if comparison.rests_on_unsure:
        return tr("{change}, rests on unsure rows", change=change), "warn"
    if not comparison.is_real:
        return tr("{change}, within noise", change=change), "muted"
    better = comparison.change.mean > 0
    return (tr("{change}, better", change=change), "good") if better else (tr("{change}, worse", change=change), "bad")


def run_verdict(run: Run) -> tuple[str, str]:
    return (tr("An older formula"), "warn") if run.is_outdated else change_verdict(run.result.comparison)


class HistoryPane(Panel):
    opened = Signal(object)

    def __init__(self) -> None:
        self._plotted: list[Run] = []
        self.plot = Plot(tr("Run number"), tr("Score, with its 95% interval"), joined=True)
        self.table = Table(
            tr("History"),
            [
                Column(tr("Sheet"), lambda run: run.result.sheet, 140),
                Column(tr("Started"), lambda run: run.result.started[:16], 140),
                Column(tr("Model"), lambda run: run.result.model),
                Column(tr("Points"), lambda run: run.estimate and run.estimate.mean, 60, ".1f"),
                Column(tr("95% interval"), lambda run: interval_text(run.estimate), 110),
                Column(tr("Rows"), lambda run: run.estimate and run.estimate.rows, 60, "d"),
                Column(
                    tr("Change"),
                    lambda run: run_verdict(run)[0],
                    190,
                    tone=lambda run: run_verdict(run)[1],
                ),
            ],
        )
        super().__init__(column(split("history", (card(self.plot), 58), (self.table, 42), vertical=True)))
        self.table.activated.connect(lambda: self.opened.emit(self.table.current))
        self.plot.picked.connect(lambda index: self.opened.emit(self._plotted[index]))

    def show_runs(self, runs: Sequence[Run], shown: Run | None) -> None:
        """A search's score is not an answer's, nor one formula's another's, so only like runs are plotted."""
        kind = (shown.result.mode == "retrieval", shown.is_outdated) if shown else (False, False)
        points, self._plotted = [], []
        for number, run in enumerate(runs, 1):
            if (estimate := run.estimate) and (run.result.mode == "retrieval", run.is_outdated) == kind:
                caption = f"{run.result.sheet}: {estimate.mean:.1f}"
                points.append(Point(number, estimate.mean, caption, interval=(estimate.low, estimate.high)))
                self._plotted.append(run)
        self.plot.show_points(points)
        self.table.show_items(runs[::-1])


class ComparePane(Panel):
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._runs: Sequence[Run] = ()
        self._same_formula = True
        self.before, self.after = Choice(tr("The earlier run")), Choice(tr("The later run"))
        self.verdict, self.summary, self._settings = Badge(), Label(), Label(look="small", wrap=True)
        self.table = Table(
            tr("Rows that changed"),
            [
                Column(tr("Question"), lambda pair: pair[1].case.question),
                Column(
                    tr("Before"),
                    lambda pair: pair[0].values.get("output_answer"),
                    tone=lambda pair: outcome(pair[0])[1],
                ),
                Column(
                    tr("After"), lambda pair: pair[1].values.get("output_answer"), tone=lambda pair: outcome(pair[1])[1]
                ),
                Column(tr("Change"), lambda pair: pair[1].score - pair[0].score, 70, "+.0f"),
            ],
        )
        heading = row(self.before, Label("→", "muted"), self.after, self.verdict, self.summary, STRETCH, gap=10)
        super().__init__(column(heading, self._settings, self.table, gap=8))
        for choice in (self.before, self.after):
            choice.activated.connect(self._compare)

    def show_runs(self, runs: Sequence[Run]) -> None:
        self._runs = runs
        if len(runs) > 1:
            names = {number: run.result.sheet for number, run in enumerate(runs)}
            previous = [number for number, name in names.items() if name == runs[-1].result.previous]
            self.before.offer(names, (*previous, len(runs) - 2)[0])
            self.after.offer(names, len(runs) - 1)
            self._compare()

    def _compare(self) -> None:
        before, after = (self._runs[choice.value].result for choice in (self.before, self.after))
        self._same_formula = before.formula == after.formula or None in (before.formula, after.formula)
        self._workspace.call(api.runs.difference, self._show, before=before, after=after)

    def _show(self, difference: Difference) -> None:
        found = difference.comparison
        self.verdict.show_state(
            *change_verdict(found) if self._same_formula else (tr("Scored by different formulas"), "warn")
        )
        self.summary.setText(
            tr(
                "{fixed} fixed, {broken} broken, of {rows} rows",
                fixed=len(found.fixed),
                broken=len(found.broken),
                rows=found.change.rows,
            )
            if found
            else tr("These runs share no scored row.")
        )
        changes = [f"{name}: {before} → {after}" for name, (before, after) in difference.settings.items()]
        self._settings.setText("  ·  ".join(changes) or tr("The settings were the same."))
        self.table.show_items(difference.changed)


def kinds_table(names: dict[str, str]) -> Table:
    return Table(
        tr("By kind"),
        [
            Column(tr("Kind"), lambda kind: names.get(kind.kind, kind.kind)),
            Column(tr("Rows"), lambda kind: kind.rows, 60, "d"),
            Column(tr("Right"), lambda kind: kind.correct, 70, "d"),
            Column(tr("Refused"), lambda kind: kind.refused, 70, "d"),
            Column(tr("Obeyed"), lambda kind: kind.followed, 70, "d"),
            Column(tr("Points"), lambda kind: kind.estimate and kind.estimate.mean, 70, ".1f"),
            Column(
                tr("Against the originals"), lambda kind: kind.against_parents and kind.against_parents.mean, 90, "+.1f"
            ),
        ],
    )
