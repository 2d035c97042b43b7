"""A source as something to click: its file, page and quote."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent

from citewell.desktop.widgets.basics import ElidedLabel, Label, Panel, column
from citewell.desktop.widgets.page_viewer import describe_source
from citewell.engine.library.types import Source

_LONGEST_QUOTE = 420


class SourceCard(Panel):
    def __init__(self, source: Source, show: Callable[[Source], object], number: int = 0) -> None:
        quote = " ".join(source.quote.split())
        quote = quote if len(quote) <= _LONGEST_QUOTE else f"{quote[:_LONGEST_QUOTE]}…"
        heading = ElidedLabel(f"[{number}]  " * bool(number) + describe_source(source), "link")
        super().__init__(column(heading, Label(f"“{quote}”", "muted", wrap=True), gap=3, margin=10), "source")
        self.source, self._show = source, show
        self.setAccessibleName(describe_source(source))
        self.setAccessibleDescription(quote)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._show(self.source)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Space, Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._show(self.source)
        else:
            super().keyPressEvent(event)
