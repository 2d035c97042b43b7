"""Small charts, painted in the theme's colours."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QHelpEvent, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QToolTip, QWidget

from citewell.desktop.theme import colour
from citewell.desktop.widgets.basics import plain_tip

_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter


@dataclass(frozen=True)
class Point:
    x: float
    y: float
    caption: str
    tone: str = "accent"
    interval: tuple[float, float] | None = None


def figure(value: float) -> str:
    return f"{value:,.0f}".replace(",", "\N{NO-BREAK SPACE}") if abs(value) >= 10_000 else f"{value:.5g}"


def ticks(low: float, high: float, *, whole: bool = False) -> list[float]:
    """About five round values that enclose the range."""
    if high - low < 1e-9:
        low, high = (low - 1, high) if low >= 1 else (0, 1)
    unit = 10.0 ** math.floor(math.log10((high - low) / 5))
    step = next(unit * factor for factor in (1, 2, 5, 10) if (high - low) / (unit * factor) <= 5)
    step = max(step, 1) if whole else step
    return [round(n * step, 9) for n in range(math.floor(low / step), math.ceil(high / step) + 1)]


class Plot(QWidget):
    """Points on two axes. `joined` draws a line through them, as for a history. `names` are of x = 0, 1, ..."""

    picked = Signal(int)

    def __init__(self, x_title: str, y_title: str, *, joined: bool = False, names: Sequence[str] = ()) -> None:
        super().__init__()
        self.points: list[Point] = []
        self._titles, self._joined, self._names = (x_title, y_title), joined, names
        self._places: list[QPointF] = []
        self.setAccessibleName(f"{y_title} / {x_title}")
        self.setMinimumSize(220, 110)

    def show_points(self, points: Sequence[Point]) -> None:
        self.points = list(points)
        self.setAccessibleDescription("; ".join(point.caption for point in points[-20:]))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        line = self.fontMetrics().height()
        across = [point.x for point in self.points] or [0, 5]
        up = [value for point in self.points for value in (point.y, *(point.interval or ()))] or [0, 100]
        xs, ys = ticks(min(across), max(across), whole=self._joined), ticks(min(up), max(up))
        captions = {x: f"{x:g}" for x in xs}
        if self._names:
            captions = {x: self._names[round(x)] for x in xs if x < len(self._names)}
            xs = [0, len(self._names) - 1]
        width = self.fontMetrics().horizontalAdvance
        overhang = max(map(width, captions.values())) // 2 + 4
        left = max(overhang, *(width(figure(y)) + 12 for y in ys))
        area = QRectF(self.rect()).adjusted(left, line + 14, -max(16, overhang), -2 * line - 8)

        def place(x: float, y: float) -> QPointF:
            return QPointF(
                area.left() + area.width() * (x - xs[0]) / (xs[-1] - xs[0]),
                area.bottom() - area.height() * (y - ys[0]) / (ys[-1] - ys[0]),
            )

        self._places = [place(point.x, point.y) for point in self.points]
        with QPainter(self) as painter:
            painter.setPen(colour("muted"))
            painter.drawText(QRectF(0, 0, self.width(), line), _LEFT, self._titles[1])
            painter.drawText(QRectF(0, self.height() - line, area.right(), line), _RIGHT, self._titles[0])
            for y in ys:
                level = round(place(0, y).y())
                painter.fillRect(QRectF(area.left(), level, area.width(), 1), colour("hover"))
                painter.drawText(QRectF(0, level - line / 2, area.left() - 8, line), _RIGHT, figure(y))
            for x, caption in captions.items():
                below = QRectF(place(x, 0).x() - overhang, area.bottom() + 6, 2 * overhang, line)
                painter.drawText(below, Qt.AlignmentFlag.AlignCenter, caption)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            if self._joined and self._places:
                painter.setPen(QPen(colour("accent"), 2))
                painter.drawPolyline(self._places)
            for point, centre in zip(self.points, self._places, strict=True):
                if point.interval:
                    painter.setPen(QPen(colour("muted"), 1))
                    painter.drawLine(place(point.x, point.interval[0]), place(point.x, point.interval[1]))
                painter.setPen(QPen(colour("surface"), 1.5))
                painter.setBrush(colour(point.tone))
                painter.drawEllipse(centre, 5.5, 5.5)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and (index := self._nearest(QPointF(event.pos()))) is not None:
            QToolTip.showText(event.globalPos(), plain_tip(self.points[index].caption), self)
            return True
        return super().event(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if (index := self._nearest(event.position())) is not None:
            self.picked.emit(index)

    def _nearest(self, position: QPointF) -> int | None:
        distances = [(place - position).manhattanLength() for place in self._places[: len(self.points)]]
        return distances.index(min(distances)) if distances and min(distances) < 16 else None


class Bars(QWidget):
    """Named values as horizontal bars."""

    def __init__(self, name: str, shown: Callable[[float], str]) -> None:
        super().__init__()
        self.values: dict[str, float] = {}
        self._shown = shown
        self.setAccessibleName(name)

    def show_values(self, values: dict[str, float]) -> None:
        self.values = values
        self.setAccessibleDescription("; ".join(f"{name} {self._shown(value)}" for name, value in values.items()))
        self.setMinimumHeight(max(1, len(values)) * (self.fontMetrics().height() + 8))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        metrics = self.fontMetrics()
        line, low, high = metrics.height() + 8, min([0, *self.values.values()]), max([0, *self.values.values()])
        widest = max((metrics.horizontalAdvance(self._shown(value)) for value in self.values.values()), default=0)
        start = min(self.width() // 2, max(map(metrics.horizontalAdvance, self.values), default=0) + 14)
        scale = (self.width() - start - widest - 10) / (high - low or 1)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setBrush(colour("accent"))
            if not self.values:
                painter.drawText(self.rect(), _LEFT, "–")
            for number, (name, value) in enumerate(self.values.items()):
                top, left, length = number * line, start + (min(value, 0) - low) * scale, max(2, abs(value) * scale)
                painter.setPen(Qt.PenStyle.NoPen)
                painter.drawRoundedRect(QRectF(left, top + line / 2 - 5, length, 10), 3, 3)
                painter.setPen(colour("text"))
                name = metrics.elidedText(name, Qt.TextElideMode.ElideRight, start - 8)
                painter.drawText(QRectF(0, top, start, line), _LEFT, name)
                painter.drawText(QRectF(left + length + 6, top, widest + 2, line), _LEFT, self._shown(value))
