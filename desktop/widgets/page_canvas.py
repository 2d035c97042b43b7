"""A document's pages in one scrolling column. Only the pages in sight are rendered, one at a time."""

import bisect
import itertools
from collections.abc import Sequence
from dataclasses import dataclass, replace

from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QImage, QPainter, QPaintEvent, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QAbstractScrollArea

from citewell.desktop.lane import Task
from citewell.desktop.public import api
from citewell.desktop.theme import colour
from citewell.desktop.workspace import Workspace
from citewell.engine.documents.marks import Mark
from citewell.engine.library.types import Source
from citewell.overviews import PageImage

_GAP = 10
_PAGES_KEPT = 10
_WIDEST_IMAGE = 2400
ZOOMS = (0.5, 0.75, 1.0, 1.25, 1.5, 2.0, 3.0)
"""Relative to the width of the pane."""


@dataclass(frozen=True)
class _Picture:
    image: QImage
    asked_width: int


class PageCanvas(QAbstractScrollArea):
    moved = Signal()
    failed = Signal(object)

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self.source: Source | None = None
        self.marks: Sequence[Mark] = ()
        self.zoom = 1.0
        self.pictures: dict[int, _Picture] = {}
        self.quote_found = True
        self._aspects: list[float] = []
        self._tops: list[int] = []
        self._page_points = 600.0
        self._request: Task | None = None
        self.setFrameShape(QAbstractScrollArea.Shape.NoFrame)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        for bar in (self.verticalScrollBar(), self.horizontalScrollBar()):
            bar.setSingleStep(30)

    @property
    def page_count(self) -> int:
        return len(self._aspects)

    @property
    def page(self) -> int:
        """The page that a reader is looking at."""
        return self._page_at(self.verticalScrollBar().value() + min(self.viewport().height() // 2, self._width // 3))

    def show_source(self, source: Source | None, marks: Sequence[Mark] = ()) -> None:
        if self._request:
            self._request.abandon()
        self.source, self.pictures, self._aspects, self._tops, self._request = source, {}, [], [], None
        self.marks, self.quote_found = marks, True
        self._lay_out()

    def go_to(self, page: int) -> None:
        if 1 <= page <= self.page_count:
            self.verticalScrollBar().setValue(self._tops[page - 1] - _GAP)

    def zoom_by(self, steps: int) -> None:
        self.zoom_to(ZOOMS[max(0, min(len(ZOOMS) - 1, ZOOMS.index(self.zoom) + steps))])

    def zoom_to(self, zoom: float) -> None:
        self.zoom = zoom
        self._lay_out()
        self.horizontalScrollBar().setValue(self.horizontalScrollBar().maximum() // 2)

    def wheelEvent(self, event: QWheelEvent) -> None:
        if event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self.zoom_by(1 if event.angleDelta().y() > 0 else -1)
        else:
            super().wheelEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._lay_out()

    def scrollContentsBy(self, dx: int, dy: int) -> None:
        self.viewport().update()
        self.moved.emit()

    def paintEvent(self, event: QPaintEvent) -> None:
        left = max(_GAP, (self.viewport().width() - self._width) // 2) - self.horizontalScrollBar().value()
        with QPainter(self.viewport()) as painter:
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.fillRect(event.rect(), colour("hover"))
            for page in self._pages_in_sight():
                top = self._tops[page - 1] - self.verticalScrollBar().value()
                area = QRectF(left, top, self._width, round(self._width * self._aspects[page - 1]))
                if page in self.pictures:
                    painter.drawImage(area, self.pictures[page].image)
                else:
                    painter.fillRect(area, Qt.GlobalColor.white)
        self._render_next()

    @property
    def _width(self) -> int:
        return max(100, round((self.viewport().width() - 2 * _GAP) * self.zoom))

    def _page_at(self, offset: int) -> int:
        return max(1, min(self.page_count, bisect.bisect_right(self._tops, offset)))

    def _pages_in_sight(self) -> range:
        top = self.verticalScrollBar().value()
        return range(self._page_at(top), self._page_at(top + self.viewport().height()) + 1) if self._tops else range(0)

    def _lay_out(self) -> None:
        """Places the pages anew, keeping the same spot in the middle of the pane."""
        bar, height = self.verticalScrollBar(), self.viewport().height()
        spot = None
        if self._tops:
            index = self._page_at(bar.value() + height // 2) - 1
            spot = index, (bar.value() + height // 2 - self._tops[index]) / (self._tops[index + 1] - self._tops[index])
        at_start = bar.value() == 0
        heights = [round(self._width * aspect) + _GAP for aspect in self._aspects]
        self._tops = list(itertools.accumulate(heights, initial=_GAP)) if heights else []
        bar.setRange(0, max(0, self._tops[-1] - height) if heights else 0)
        bar.setPageStep(height)
        self.horizontalScrollBar().setRange(0, max(0, self._width + 2 * _GAP - self.viewport().width()))
        self.horizontalScrollBar().setPageStep(self.viewport().width())
        if spot and not at_start:
            bar.setValue(round(self._tops[spot[0]] + spot[1] * heights[spot[0]]) - height // 2)
        self.viewport().update()
        self.moved.emit()

    def _render_next(self) -> None:
        if self.source is None or self._request is not None:
            return
        width = min(_WIDEST_IMAGE, round(self._width * self.devicePixelRatioF()))
        sight = self._pages_in_sight()
        wanted = [*sight, min(sight.stop, self.page_count)] if sight else [self.source.page]
        page = next((n for n in wanted if n not in self.pictures or self.pictures[n].asked_width != width), None)
        if page is not None:
            arguments = {
                "path": self.source.path,
                "page": page,
                "quote": self.source.quote if page == self.source.page else "",
                "zoom": width / self._page_points,
                "password": self._workspace.passwords.get(self.source.path),
                "encoding": self._workspace.encodings.get(self.source.path),
                "marks": [mark for mark in self.marks if mark.page == page],
            }
            self._request = Task(api.pages.render, arguments)
            self._request.succeeded.connect(lambda rendered: self._take(page, width, rendered))
            self._request.failed.connect(self.failed)
            self._workspace.page_lane.submit(self._request)

    def _take(self, page: int, width: int, rendered: PageImage) -> None:
        assert self.source
        self._request, first = None, not self._aspects
        if first:
            self.source, page = replace(self.source, page=rendered.page), rendered.page
        image = QImage.fromData(rendered.png)
        aspect = image.height() / image.width()
        points = image.width() * self._page_points / width
        # The first guess at the page's size is corrected once, so that the text is drawn at its true sharpness.
        self.pictures[page] = _Picture(image, 0 if first and abs(points - self._page_points) > 1 else width)
        if first:
            self._aspects, self._page_points = [aspect] * rendered.page_count, points
        for far in sorted(self.pictures, key=lambda number: abs(number - page))[_PAGES_KEPT:]:
            del self.pictures[far]
        if first or abs(self._aspects[page - 1] - aspect) > 0.01:
            self._aspects[page - 1] = aspect
            self._lay_out()
        if first:
            self.quote_found = rendered.quote_at is not None or not self.source.quote
            self.go_to(page)
            if rendered.quote_at:
                self._reveal(page, *rendered.quote_at)
            self.moved.emit()
        self.viewport().update()

    def _reveal(self, page: int, across: float, down: float) -> None:
        below_top = round(down * self._width * self._aspects[page - 1]) - self.viewport().height() // 2
        self.verticalScrollBar().setValue(self._tops[page - 1] + max(-_GAP, below_top))
        bar, x, room = self.horizontalScrollBar(), across * self._width, self.viewport().width()
        bar.setValue(round(min(max(bar.maximum() / 2, x - 0.8 * room), x - 0.2 * room)))  # As central as it allows.
