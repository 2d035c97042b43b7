"""The page that a source names, with its quote highlighted, and controls for paging and zoom."""

from collections.abc import Sequence

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QKeySequence, QResizeEvent, QShortcut
from PySide6.QtWidgets import QWidget

from citewell.desktop.widgets.basics import (
    STRETCH,
    ElidedLabel,
    Label,
    Number,
    Panel,
    button,
    column,
    icon_button,
    named,
    plain_tip,
    row,
)
from citewell.desktop.widgets.dialogs import ask_text
from citewell.desktop.widgets.empty_state import Switch
from citewell.desktop.widgets.page_canvas import PageCanvas
from citewell.desktop.worker import Failure
from citewell.desktop.workspace import Workspace, explain, open_externally
from citewell.engine.documents.marks import Mark
from citewell.engine.library.types import Source
from citewell.resources.messages import tr

_ROOM_FOR_ALL_CONTROLS = 440


def describe_source(source: Source) -> str:
    page = tr("about p. {page}", page=source.page) if source.page_estimated else tr("p. {page}", page=source.page)
    label = f" ({source.page_label})" if source.page_label and not source.place else ""
    return "  ·  ".join(filter(None, [source.file, page + label, source.place]))


class PageViewer(Panel):
    def __init__(self, workspace: Workspace, *extras: QWidget, compact: bool = False) -> None:
        self._workspace = workspace
        self.expects_quote = True
        self.canvas = canvas = named(PageCanvas(workspace), tr("Page"))
        canvas.zoom = 1.25 if compact else 1.0  # A narrow page would be too small to read.
        self.title, self._count = ElidedLabel(), Label(look="muted")
        self.number = Number(tr("Page number"), 1, 1, 1)
        self.number.setButtonSymbols(Number.ButtonSymbols.NoButtons)
        self.number.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.number.setProperty("look", "page")
        self.number.setFixedWidth(self.number.fontMetrics().horizontalAdvance("0000") + 12)
        self.number.valueChanged.connect(lambda page: canvas.go_to(int(page)))
        controls = [
            icon_button("up", tr("Previous page"), lambda: canvas.go_to(canvas.page - 1)),
            icon_button("down", tr("Next page"), lambda: canvas.go_to(canvas.page + 1)),
            icon_button("minus", tr("Zoom out"), lambda: canvas.zoom_by(-1)),
            icon_button("add", tr("Zoom in"), lambda: canvas.zoom_by(1)),
            icon_button("fit", tr("Fit to width"), lambda: canvas.zoom_to(1.0)),
            icon_button("open", tr("Open in its own program"), self._open_file),
        ]
        self._controls = Panel(row(self.number, self._count, *controls, gap=2))
        self._spare = [*controls[:2], *controls[4 : 6 if compact else 5]]
        for control in self._spare:
            control.hide()
        self.message = Label(look="muted", wrap=True)
        self.message.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._unlock = button(tr("Enter the password…"), self._ask_for_password)
        self._switch = Switch(
            Panel(column(STRETCH, self.message, row(STRETCH, self._unlock, STRETCH), STRETCH, margin=16)), canvas
        )
        self._caveat = Label(tr("The quote could not be marked on this page."), "warn", wrap=True)
        self._caveat.setContentsMargins(12, 4, 12, 4)
        self.title.setMinimumHeight(self._controls.sizeHint().height())
        bar = row(self.title, self._controls, *extras, gap=4, grow=self.title)
        bar.setContentsMargins(12, 4, 6, 4)
        layout = column(bar, self._switch, self._caveat, gap=0, grow=self._switch)
        layout.setContentsMargins(0, 0, 0, 8)
        super().__init__(layout, "card")
        for keys, steps in (("Ctrl++", 1), ("Ctrl+=", 1), ("Ctrl+-", -1)):
            zoom = QShortcut(QKeySequence(keys), self, context=Qt.ShortcutContext.WidgetWithChildrenShortcut)
            zoom.activated.connect(lambda steps=steps: canvas.zoom_by(steps))
        canvas.moved.connect(self._show_position)
        canvas.failed.connect(self._show_failure)
        self.show_source(None)

    def show_source(self, source: Source | None, *, absent: str = "", marks: Sequence[Mark] = ()) -> None:
        """`absent` says why there is no page. `marks` are highlighted too, on whichever page they stand."""
        source = source if source and source.path else None
        self.title.setText(source.file if source else tr("Page"))
        self.title.setToolTip(plain_tip(source.path if source else ""))
        self.canvas.setAccessibleDescription(source.quote if source else "")
        self.canvas.show_source(source, marks)
        self.message.setText(absent or tr("There is no page to show."))
        self._unlock.hide()
        self._controls.setVisible(source is not None)
        self._switch.fill(source is not None)

    def resizeEvent(self, event: QResizeEvent) -> None:
        for control in self._spare:
            control.setVisible(self.width() > _ROOM_FOR_ALL_CONTROLS)

    def _show_position(self) -> None:
        self._count.setText(f" / {max(1, self.canvas.page_count)} ")
        self._caveat.setVisible(self.expects_quote and not self.canvas.quote_found)
        with QSignalBlocker(self.number):
            self.number.setMaximum(max(1, self.canvas.page_count))
            self.number.setValue(self.canvas.page)

    def _show_failure(self, failure: Failure) -> None:
        quote = self.canvas.source.quote if self.canvas.source else ""
        self.message.setText(explain(failure) + (f"\n\n“{quote}”" if quote else ""))
        self._unlock.setVisible(failure.kind == "NeedsPassword")
        self._switch.fill(False)

    def _ask_for_password(self) -> None:
        source = self.canvas.source
        assert source

        def unlock(password: str) -> None:
            self._workspace.passwords[source.path] = password
            self.show_source(source, marks=self.canvas.marks)

        ask_text(self, source.file, tr("The password is kept only until Citewell closes."), unlock, secret=True)

    def _open_file(self) -> None:
        if self.canvas.source:
            open_externally(self.canvas.source.path)
