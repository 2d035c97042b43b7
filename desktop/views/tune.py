"""A search over the settings: its trials, its verdict, and one click to use what it found."""

from pathlib import Path

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QCheckBox, QWidget

from citewell.desktop.job_queue import QueuedJob
from citewell.desktop.public import api
from citewell.desktop.views.base import View
from citewell.desktop.widgets.basics import (
    STRETCH,
    Choice,
    Label,
    Number,
    Panel,
    button,
    card,
    column,
    row,
    split,
)
from citewell.desktop.widgets.charts import Bars, Plot, Point
from citewell.desktop.widgets.empty_state import EmptyState, Switch
from citewell.desktop.widgets.headline import Headline
from citewell.desktop.widgets.stack import Stack
from citewell.desktop.widgets.table import Column, Table
from citewell.desktop.widgets.workbook_picker import WorkbookPicker
from citewell.engine.base.jobs import Progress
from citewell.engine.base.settings import DECLARATIONS, Settings
from citewell.engine.tuning.types import Trial, Tuning
from citewell.resources.messages import tr


def _label(setting: str) -> str:
    return tr(DECLARATIONS[setting].label) if setting in DECLARATIONS else setting


def _shown(value: object) -> str:
    return f"{value:.3g}" if isinstance(value, float) else str(value)


class TuneView(View):
    def build(self) -> None:
        self.tuning: Tuning | None = None
        self._baseline = self.workspace.settings.to_dict()
        self.picker = WorkbookPicker(self.workspace, self.library)
        self.picker.changed.connect(self._take_workbook)
        self.minutes, self.trials = Number(tr("Minutes"), 15, 1, 10000), Number(tr("Trials"), 30, 1, 10000)
        self.search_only = QCheckBox(tr("Search only"))
        self.run = self.run_button(tr("Tune"), self._start)
        self._empty = EmptyState(
            "tune",
            tr("Find the settings that suit your documents"),
            tr(
                "Citewell tries many settings on part of a test workbook, then checks the best on rows that it never "
                "saw."
            ),
            button(
                tr("Try the sample workbook"),
                lambda: self.workspace.call(api.runs.copy_samples, self.picker.choose),
            ),
        )
        self._switch = Switch(self._empty, self._results())
        budget: list[QWidget] = [Label(tr("Minutes")), self.minutes, Label(tr("Trials")), self.trials]
        subtitle = tr("The search ends at whichever limit comes first.")
        self.arrange(tr("Tune"), subtitle, budget, row(self.picker, STRETCH, self.search_only, self.run), self._switch)
        self._enable()

    def showEvent(self, event: QShowEvent) -> None:
        if not self.busy:
            self.picker.choose_last_used()

    def follow(self, job: QueuedJob) -> None:
        self.picker.choose(Path(job.arguments["book"]))
        self.tuning, self._baseline = None, job.arguments["settings"].to_dict()
        self.table.show_items([])
        self.importance.show_values({})
        self._changes.setText(tr("This appears when the search ends."))
        self.headline.show_result("…", tr("Trials appear as they are finished."))
        self._plot_trials()
        self._switch.fill()
        job.progressed.connect(self._show_progress)
        job.succeeded.connect(self._show_tuning)
        job.ended.connect(self._finish)
        self._enable()

    def _results(self) -> Panel:
        self._stages = {"retrieval": tr("Search"), "answers": tr("Answers")}
        self.apply = button(tr("Use the best settings"), self._apply, "primary")
        self.headline, self.plot = Headline(self.apply), Plot(tr("Seconds per answer"), tr("Points"))
        self.stage = Choice(tr("Stage"), self._stages, 10)
        self.stage.activated.connect(self._plot_trials)
        self.importance, self._changes = (
            Bars(tr("What mattered"), "{:.0%}".format),
            Label(look="muted", wrap=True, selectable=True),
        )
        self.table = Table(
            tr("Trials"),
            [
                Column(tr("Trial"), lambda trial: trial.number, 50, "d"),
                Column(tr("Stage"), lambda trial: self._stages[trial.stage], 100),
                Column(tr("Points"), lambda trial: trial.score, 60, ".1f"),
                Column(tr("Seconds"), lambda trial: trial.seconds_per_answer, 60, ".2f"),
                Column(tr("Settings"), self._departures, tone=lambda trial: "muted"),
            ],
        )
        self.plot.picked.connect(lambda index: self.table.choose(lambda trial: trial is self._plotted()[index]))
        findings = Stack(
            tr("Results"),
            Label(tr("What would change"), "strong"),
            self._changes,
            Label(tr("What mattered"), "strong"),
            self.importance,
            gap=6,
        )
        chart = card(row(Label(tr("Trials"), "strong"), STRETCH, self.stage), self.plot, gap=0, grow=self.plot)
        panes = split("trials", (split("tune", (chart, 58), (card(findings), 42)), 66), (self.table, 34), vertical=True)
        return Panel(column(self.headline, panes, gap=12, grow=panes))

    def _take_workbook(self) -> None:
        text = tr("Set the limits above and press Tune. Your settings change only when you choose to use the result.")
        self._empty.show_next_step(tr("Find the settings that suit your documents"), text)
        self._enable()

    def _enable(self) -> None:
        self.run.setEnabled(self.picker.sheet.count() > 0 and not self.busy)
        self.apply.setEnabled(bool(self.tuning and self.tuning.changes and self.tuning.settings_file))

    def _start(self) -> None:
        if arguments := self.picker.arguments():
            arguments |= {"minutes": self.minutes.value(), "trials": int(self.trials.value())}
            title = tr("Tuning on {file}", file=Path(arguments["book"]).name)
            self.start(title, api.tune, retrieval_only=self.search_only.isChecked(), **arguments)

    def _departures(self, trial: Trial) -> str:
        changed = {name: value for name, value in trial.values.items() if value != self._baseline.get(name)}
        return ", ".join(f"{_label(name)} {_shown(value)}" for name, value in changed.items()) or tr("Your settings")

    def _plotted(self) -> list[Trial]:
        """The stages' scores are not comparable, so one is plotted at a time."""
        return [trial for trial in self.table.items if trial.stage == self.stage.value]

    def _plot_trials(self) -> None:
        trials = self._plotted()
        best = max((trial.score for trial in trials), default=0)
        self.plot.show_points(
            [
                Point(
                    trial.seconds_per_answer,
                    trial.score,
                    f"{trial.score:.1f}: {self._departures(trial)}",
                    "accent" if trial.score == best else "muted",
                )
                for trial in trials
            ]
        )

    def _show_progress(self, progress: Progress) -> None:
        if isinstance(trial := progress.item, Trial):
            self.table.append(trial)
            self.stage.setCurrentIndex(self.stage.findData(trial.stage))
            self._plot_trials()

    def _finish(self) -> None:
        if self.tuning is None:
            self.headline.show_result("–", tr("Stopped. Run it again to go on from here."))
        self._enable()

    def _show_tuning(self, tuning: Tuning) -> None:
        self.tuning = tuning
        verdict = {
            "real gain": (tr("A real gain"), "good"),
            "no real gain": (tr("No real gain"), "muted"),
            "worse": (tr("Worse"), "bad"),
        }
        scores = {"before": f"{tuning.baseline.score:.1f}", "after": f"{tuning.best.score:.1f}"}
        summary = tr(
            "From {before} to {after}, on {rows} rows that the search never saw", rows=tuning.unseen_rows, **scores
        )
        low, high = tuning.interval
        self.headline.show_result(
            f"{tuning.gain:+.1f}", summary, f"{tr('95% interval')} {low:+.1f} … {high:+.1f}", verdict[tuning.verdict]
        )
        changes = [
            f"{_label(name)}: {_shown(self._baseline[name])} → {_shown(value)}"
            for name, value in tuning.changes.items()
        ]
        self._changes.setText("\n".join(changes) or tr("Nothing: your settings were the best."))
        self.importance.show_values(
            {_label(name): share for name, share in tuning.importance.items() if share >= 0.005}
        )
        self.table.show_items(tuning.trials)
        self._plot_trials()
        if tuning.notes:
            self.workspace.notify("\n".join(tuning.notes), "warn")

    def _apply(self) -> None:
        assert self.tuning
        before = self.workspace.settings

        def confirm(settings: Settings) -> None:
            self.workspace.use_settings(settings)
            self.workspace.notify(
                tr("The best settings are in use."), action=(tr("Undo"), lambda: self.workspace.use_settings(before))
            )

        self.workspace.call(api.apply_settings, confirm, settings_file=self.tuning.settings_file)
