"""A scrolling column of widgets."""

import itertools
from collections.abc import Iterable, Iterator
from typing import Any

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QScrollArea, QVBoxLayout, QWidget

from citewell.desktop.widgets.basics import GAP, STRETCH, Panel, Widget, column, discard

_PARTS_AT_ONCE = 5


class Stack(QScrollArea):
    def __init__(self, name: str, *parts: QWidget, gap: int = GAP) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setWidgetResizable(True)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.items: list[Any] = []
        self._coming: Iterator[QWidget] = iter(())
        self._follows_end = False
        self.verticalScrollBar().rangeChanged.connect(self._follow_end)
        self.verticalScrollBar().actionTriggered.connect(self._note_scrolling)
        self._column = QVBoxLayout()
        self._column.setSpacing(gap)
        self.content = Panel(column(self._column, STRETCH, gap=0))
        self.setWidget(self.content)
        for layer in (self.content, self.viewport()):
            layer.setAutoFillBackground(False)
        for part in parts:
            self.append(part)

    def append(self, widget: Widget) -> Widget:
        self.items.append(widget)
        self._column.addWidget(widget)
        return widget

    def fill(self, parts: Iterable[QWidget]) -> None:
        """Appends a few parts at a time, as they are made, so that a long list does not hold up the window."""
        self._coming = iter(parts)
        self._fill_some()

    def finish_filling(self) -> None:
        for part in self._coming:
            self.append(part)

    def _fill_some(self) -> None:
        parts = [self.append(part) for part in itertools.islice(self._coming, _PARTS_AT_ONCE)]
        if len(parts) == _PARTS_AT_ONCE:
            QTimer.singleShot(1, self, self._fill_some)

    def trim(self, keep: int = 0) -> None:
        self._coming = iter(())
        while len(self.items) > keep:
            discard(self.items.pop())

    def keep_end_in_view(self) -> None:
        """Follows the last part as it grows, but never past its top, until the user scrolls away."""
        self._follows_end = True
        self._follow_end()

    def _follow_end(self) -> None:
        def scroll() -> None:
            if self._follows_end and self.items:
                self.verticalScrollBar().setValue(self.items[-1].y())

        QTimer.singleShot(0, self, scroll)  # Once the parts have their places.

    def _note_scrolling(self) -> None:
        bar = self.verticalScrollBar()
        self._follows_end = self._follows_end and bar.sliderPosition() == bar.maximum()
