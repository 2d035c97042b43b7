"""The strip along the bottom of the window: notices, and the jobs that run or wait."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QMenu, QProgressBar

from citewell.desktop.job_queue import JobQueue, QueuedJob
from citewell.desktop.widgets.basics import (
    ElidedLabel,
    Label,
    Panel,
    button,
    column,
    discard,
    icon_button,
    named,
    plain_caption,
    row,
)
from citewell.desktop.workspace import Notice
from citewell.resources.messages import tr

_MOST_NOTICES = 3
_NOTICE_MS = 9000


def time_left(seconds: float | None) -> str:
    if seconds is None:
        return ""
    if seconds < 55:
        return tr("about {seconds} s left", seconds=max(5, 5 * round(seconds / 5)))
    hours, minutes = divmod(round(seconds / 60), 60)
    if hours:
        return tr("about {hours} h {minutes} min left", hours=hours, minutes=minutes)
    return tr("about {minutes} min left", minutes=minutes)


def describe_progress(job: QueuedJob) -> str:
    if job.stopping:
        return tr("Stopping…")
    progress = job.progress
    count = f"{progress.done} / {progress.total}" if progress.total else ""
    return "  ·  ".join(filter(None, [progress.stage, count, time_left(job.seconds_left)])) or tr("Starting…")


class JobBar(Panel):
    def __init__(self, queue: JobQueue) -> None:
        self._queue = queue
        self.title, self.detail = ElidedLabel(look="strong"), ElidedLabel(look="muted")
        self.title.setMaximumWidth(340)
        self._bar = named(QProgressBar(textVisible=False), tr("Progress"))
        self._bar.setFixedWidth(150)
        self.waiting = button(tr("Waiting"), look="link")
        self._menu = QMenu(self.waiting)
        self._menu.aboutToShow.connect(self._list_waiting)
        self.waiting.setMenu(self._menu)
        self.waiting.setProperty("menu", True)
        self.stop = button(tr("Stop"), self.stop_running_job, "link")
        super().__init__(
            row(self.title, self.detail, self.waiting, self._bar, self.stop, gap=14, grow=self.detail), "bar"
        )
        self.setContentsMargins(20, 6, 14, 6)
        self._repaint = QTimer(self, singleShot=True, interval=80)
        self._repaint.timeout.connect(self._show)
        queue.changed.connect(self._show_soon)
        self.hide()

    def stop_running_job(self) -> None:
        for job in self._queue.jobs[:1]:
            job.cancel()

    def _show_soon(self) -> None:
        if not self._repaint.isActive():
            self._repaint.start()

    def _show(self) -> None:
        jobs = self._queue.jobs
        self.setVisible(bool(jobs))
        if jobs:
            self.title.setText(jobs[0].title)
            self.detail.setText(describe_progress(jobs[0]))
            self._bar.setRange(0, jobs[0].progress.total)
            self._bar.setValue(jobs[0].progress.done)
            self.waiting.setText(tr("{count} waiting", count=len(jobs) - 1))
            self.waiting.setVisible(len(jobs) > 1)

    def _list_waiting(self) -> None:
        self._menu.clear()
        for job in self._queue.jobs[1:]:
            self._menu.addAction(plain_caption(tr("Cancel: {job}", job=job.title))).triggered.connect(job.cancel)


class Notices(Panel):
    def __init__(self) -> None:
        self._column = column(gap=6)
        super().__init__(self._column)
        self.shown: dict[str, Panel] = {}
        self.setContentsMargins(20, 0, 20, 10)
        self.hide()

    def add(self, notice: Notice) -> None:
        self.dismiss(notice.text)
        if len(self.shown) >= _MOST_NOTICES:
            self.dismiss(next(iter(self.shown)))
        text = Label(notice.text[:700], wrap=True, selectable=True)
        actions = [button(*notice.action, look="link")] if notice.action else []
        for action in actions:
            action.clicked.connect(lambda: self.dismiss(notice.text))
        close = icon_button("close", tr("Close"), lambda: self.dismiss(notice.text))
        panel = named(Panel(row(text, *actions, close, grow=text), "notice"), notice.text)
        panel.setProperty("tone", notice.tone)
        panel.setContentsMargins(12, 5, 6, 5)
        self.shown[notice.text] = panel
        self._column.addWidget(panel)
        self.show()
        if not notice.tone:
            QTimer.singleShot(_NOTICE_MS, panel, lambda: self.dismiss(notice.text))

    def dismiss(self, text: str) -> None:
        if text in self.shown:
            discard(self.shown.pop(text))
            self.setVisible(bool(self.shown))
