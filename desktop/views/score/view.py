"""The questionnaire, the reports, and the scorecard that comes of them."""

from collections import deque
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QCheckBox, QWidget

from citewell.desktop.job_queue import QueuedJob
from citewell.desktop.public import api
from citewell.desktop.views.base import View
from citewell.desktop.views.score import words
from citewell.desktop.views.score.fact_check import FactCheck
from citewell.desktop.views.score.heat_map import HeatMapPane
from citewell.desktop.widgets.basics import STRETCH, Choice, Panel, button, column, row, tabs, with_menu
from citewell.desktop.widgets.dialogs import pick_destination
from citewell.desktop.widgets.documents_choice import DocumentsChoice
from citewell.desktop.widgets.empty_state import EmptyState, Switch
from citewell.desktop.widgets.file_button import FileButton
from citewell.desktop.widgets.headline import Headline
from citewell.desktop.widgets.table import Column, Table
from citewell.engine.base.jobs import Progress
from citewell.engine.scorecards.types import Finding, Row, Scorecard
from citewell.engine.scorecards.wording import shown_score, sureness
from citewell.resources.messages import tr


def _columns() -> list[Column]:
    return [
        Column(tr("Company"), lambda row: row.main.company, 130),
        Column(tr("Code"), lambda row: row.code, 70),
        Column(tr("Question"), lambda row: row.main.question.text),
        Column(tr("Answer"), lambda row: words.answer(row.main), 220, tone=lambda row: words.verdict(row.main)[1]),
        Column(tr("Confidence"), lambda row: sureness(row.main), 110),
        Column(tr("Points"), lambda row: row.score, 60, "d"),
        Column(tr("Ideal"), lambda row: row.ideal, 50, "d"),
        Column(tr("Review"), lambda row: words.status(row.main)[0], 110, tone=lambda row: words.status(row.main)[1]),
    ]


class ScoreView(View):
    def build(self) -> None:
        self.scorecard: Scorecard | None = None
        self._kind = "questions"
        self._reviews: deque[tuple[Finding, int | None, str]] = deque()
        self.source = FileButton(tr("Choose a questionnaire…"), "*.csv *.xlsx *.ini *.json")
        self.source.picked.connect(self._take_picked)
        self.reports = DocumentsChoice(self.library)
        layouts = {
            None: tr("Detect the companies"),
            True: tr("A company in each folder"),
            False: tr("All one company"),
        }
        self.companies = Choice(tr("Companies"), layouts, 20)
        self.reports.currentIndexChanged.connect(self._enable)
        self._draft = QCheckBox(tr("Let the model draft variations"))
        self.run = self.run_button(tr("Score"), self._start)
        formats = {"Excel…": ".xlsx", "PDF…": ".pdf", "CSV…": ".csv", "JSON…": ".json"}
        self._export = with_menu(
            button(tr("Export")), {name: partial(self._export_as, suffix) for name, suffix in formats.items()}
        )
        self._empty = EmptyState(
            "score",
            tr("Ask every company the same questions"),
            tr(
                "Drop a questionnaire (CSV or Excel, with the columns code and question) or a config.ini here. To "
                "rank several companies, choose a folder with a folder for each."
            ),
            button(
                tr("Use the sample questionnaire"),
                lambda: self.workspace.call(api.scorecards.sample_questionnaire, partial(self.open, "questions")),
            ),
        )
        self._switch = Switch(self._empty, self._results())
        controls = row(self.source, self.reports, self.companies, STRETCH, self.run)
        self.arrange(
            tr("Score"),
            tr("A questionnaire over reports gives a scorecard with evidence."),
            [self._draft, self._export],
            controls,
            self._switch,
        )
        self._enable()

    def open(self, kind: str, path: Path) -> None:
        if kind == "reports":
            self.reports.choose_folder(path)
            return
        self._kind = kind
        self.source.show_file(path)
        if not self.busy:
            self.scorecard = None
            next_step = (
                tr("Press Score to run it.") if kind == "config" else tr("Choose the reports above, and press Score.")
            )
            self._empty.show_next_step(path.name, next_step)
            self._switch.fill(False)
        self._enable()
        if kind == "answers":  # Needs no model and writes nothing.
            self.workspace.call(api.score, self._show_scorecard, answers=str(path), settings=self.workspace.settings)

    def follow(self, job: QueuedJob) -> None:
        self._kind = next(kind for kind in ("questions", "config", "answers") if kind in job.arguments)
        self.source.show_file(Path(job.arguments[self._kind]))
        self.scorecard = None
        self.table.show_items([])
        self.headline.show_result("…", tr("Answers appear as they are found."))
        self.tabs.setCurrentIndex(0)
        self._switch.fill()
        job.progressed.connect(self._show_progress)
        job.succeeded.connect(self._show_scorecard)
        job.ended.connect(self._finish)
        self._enable()

    def _results(self) -> QWidget:
        self.headline, self.table = Headline(), Table(tr("Scorecard"), _columns())
        self.heat_map, self.fact_check = HeatMapPane(), FactCheck(self.workspace)
        self.table.activated.connect(lambda: self._check(self.table.current.main.company, self.table.current.code))
        self.heat_map.opened.connect(self._check)
        self.fact_check.reviewed.connect(self._review)
        self.tabs = tabs(
            tr("Results"),
            {tr("Scorecard"): self.table, tr("Heat map"): self.heat_map, tr("Fact-check"): self.fact_check},
        )
        self.tabs.tabBarClicked.connect(
            lambda index: self._check() if self.tabs.widget(index) is self.fact_check else None
        )
        return Panel(column(self.headline, self.tabs, gap=6, grow=self.tabs))

    def _take_picked(self, path: Path) -> None:
        self.open({".ini": "config", ".json": "answers"}.get(path.suffix.lower(), "questions"), path)

    def _enable(self) -> None:
        asks = self._kind == "questions"
        self.run.setEnabled(self.source.path is not None and not self.busy)
        self.reports.setEnabled(asks)
        self.companies.setVisible(asks and bool(self.reports.value))
        self._draft.setEnabled(self._kind != "answers")
        self._export.setEnabled(self.scorecard is not None)
        for index in (1, 2):
            self.tabs.setTabEnabled(index, self.scorecard is not None)

    def _start(self) -> None:
        assert self.source.path
        arguments: dict[str, Any] = {self._kind: str(self.source.path)}
        if not self.companies.isHidden():
            arguments["companies"] = self.companies.value
        if self._kind != "answers":
            arguments["draft_variations"] = self._draft.isChecked()
        if (reports := self.reports.arguments() if self._kind == "questions" else {}) is not None:
            self.start(tr("Scoring {file}", file=self.source.path.name), api.score, **arguments, **reports)

    def _show_progress(self, progress: Progress) -> None:
        if isinstance(progress.item, Finding):
            self.table.append(Row(progress.item, (), self.workspace.settings.open_ideal))

    def _finish(self) -> None:
        if self.scorecard is None:
            self.headline.show_result("–", tr("Stopped. Run it again to go on from here."))
        self._enable()

    def _show_scorecard(self, scorecard: Scorecard, *, fresh: bool = True) -> None:
        self.scorecard = scorecard
        self._show_headline(scorecard)
        self.table.setColumnHidden(0, len(scorecard.companies) == 1)
        self.table.show_items(scorecard.rows)
        self.heat_map.show_scorecard(scorecard)
        self.fact_check.show_scorecard(scorecard, fresh=fresh)
        if fresh and scorecard.notices:
            self.workspace.notify("\n".join(scorecard.notices), "warn")
        self._switch.fill()
        self._enable()

    def _show_headline(self, scorecard: Scorecard) -> None:
        """The mean of rivals says nothing, so several companies get their ranking."""
        remarks = [tr("An open question with no variation has an ideal of {ideal}.", ideal=scorecard.open_ideal)]
        if agreement := scorecard.agreement:
            remarks.append(tr("agrees with people on {percent}%", percent=round(100 * agreement.agreement)))
        ranking, detail = scorecard.ranking(), "  ·  ".join(remarks)
        if len(ranking) > 1:
            places = [f"{rank}. {card.name} {shown_score(card.score)}" for rank, card in ranking]
            self.headline.show_result(tr("Ranking"), "  ·  ".join(places), detail)
        else:
            share = tr("{percent}% of all possible points", percent=round(100 * scorecard.points_share))
            self.headline.show_result(shown_score(scorecard.score), share, detail, words.band(scorecard.band))

    def _check(self, company: str = "", code: str = "") -> None:
        if self.scorecard is None:
            return
        for position, finding in enumerate(self.fact_check.findings):
            if (finding.company, finding.question.code, finding.question.label) == (company, code, "v1"):
                self.fact_check.go_to(position)
        self.tabs.setCurrentWidget(self.fact_check)
        self.fact_check.setFocus()

    def _review(self, finding: Finding, score: int | None, note: str) -> None:
        self._reviews.append((finding, score, note))
        if len(self._reviews) == 1:
            self._send_review()

    def _send_review(self) -> None:
        """One at a time, since each builds on the scorecard that the last one gave."""
        if self.scorecard is None or not self._reviews:
            self._reviews.clear()
            return
        (finding, score, note), before = self._reviews[0], self.scorecard

        def show(scorecard: Scorecard) -> None:
            if self.scorecard is before:
                self._show_scorecard(scorecard, fresh=False)

        def go_on() -> None:
            self._reviews.popleft()
            self._send_review()

        call, scorecards = self.workspace.call, api.scorecards
        if score is None:
            task = call(scorecards.clear_review, show, scorecard=before, finding=finding)
        else:
            task = call(scorecards.review, show, scorecard=before, finding=finding, score=score, note=note)
        task.ended.connect(go_on)

    def _export_as(self, suffix: str) -> None:
        def export(path: Path) -> None:
            assert self.scorecard
            self.workspace.save(api.scorecards.export, scorecard=self.scorecard, path=path)

        pick_destination(self, tr("Export the scorecard"), f"{tr('Scorecard')}{suffix}", export)
