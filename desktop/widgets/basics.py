"""Small widgets in the window's style. Every text given to them stays plain text."""

import html
from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeVar

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QComboBox,
    QDoubleSpinBox,
    QFrame,
    QLabel,
    QLayout,
    QLineEdit,
    QMenu,
    QPushButton,
    QSizePolicy,
    QSplitter,
    QTabWidget,
    QWidget,
)

from citewell.desktop.theme import icon

GAP = 10
STRETCH = None
Part = QWidget | QLayout | None
Widget = TypeVar("Widget", bound=QWidget)
Action = Callable[[], object]
_FONTS = {"figure": (2.5, True), "title": (1.5, True), "heading": (1.1, True), "strong": (1.0, True)}
_FONTS |= {"answer": (1.15, False), "small": (0.9, False), "badge": (0.9, False)}


def plain_tip(text: str) -> str:
    """Tooltips guess at rich text, so plain text has to be escaped."""
    return f'<p style="white-space: pre-wrap">{html.escape(text[:1500])}</p>' if text else ""


def plain_caption(text: str) -> str:
    """In a button, menu or tab, a lone ampersand would mark a shortcut."""
    return text.replace("&", "&&")


def named(widget: Widget, name: str) -> Widget:
    widget.setAccessibleName(name)
    return widget


def restyle(widget: QWidget, **properties: str) -> None:
    for name, value in properties.items():
        widget.setProperty(name, value)
    widget.style().unpolish(widget)
    widget.style().polish(widget)


class Label(QLabel):
    def __init__(self, text: str = "", look: str = "", *, wrap: bool = False, selectable: bool = False) -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setText(text)
        self.setWordWrap(wrap)
        self.setProperty("look", look)
        if wrap:
            self.setMinimumWidth(40)  # One long word must not widen the window.
        if selectable:
            self.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        if look in _FONTS:
            font, (scale, bold) = self.font(), _FONTS[look]
            font.setPointSizeF(font.pointSizeF() * scale)
            font.setBold(bold)
            self.setFont(font)

    def show_text(self, text: str) -> None:
        """Sets the text, and takes no room when there is none."""
        self.setText(text)
        self.setHidden(not text)


class Badge(Label):
    def __init__(self, text: str = "", tone: str = "") -> None:
        super().__init__(text, "badge")
        self.setProperty("tone", tone)
        self.setMinimumHeight(20)
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)

    def show_state(self, text: str, tone: str = "") -> None:
        self.show_text(text)
        restyle(self, tone=tone)


class ElidedLabel(Label):
    """One line that shortens itself instead of widening its parent."""

    def minimumSizeHint(self) -> QSize:
        return QSize(24, super().minimumSizeHint().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        area = self.contentsRect()
        text = self.fontMetrics().elidedText(self.text().replace("\n", " "), Qt.TextElideMode.ElideRight, area.width())
        with QPainter(self) as painter:
            painter.drawText(area, self.alignment(), text)


def button(text: str, action: Action | None = None, look: str = "") -> QPushButton:
    result = QPushButton(plain_caption(text))
    result.setProperty("look", look)
    result.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    result.setCursor(Qt.CursorShape.PointingHandCursor)
    if action:
        result.clicked.connect(lambda: action())
    return result


def icon_button(icon_name: str, name: str, action: Action | None = None) -> QPushButton:
    result = named(button("", action, "icon"), name)
    result.setIcon(icon(icon_name))
    result.setToolTip(plain_tip(name))
    return result


def with_menu(owner: QPushButton, entries: Mapping[str, Action]) -> QPushButton:
    menu = QMenu(owner)
    for text, action in entries.items():
        menu.addAction(plain_caption(text)).triggered.connect(lambda _=False, action=action: action())
    owner.setMenu(menu)
    owner.setProperty("menu", bool(owner.text()))
    return owner


def line_edit(name: str, text: str = "") -> QLineEdit:
    result = named(QLineEdit(text), name)
    result.setPlaceholderText(name)
    return result


class Number(QDoubleSpinBox):
    def __init__(self, name: str, value: float, minimum: float, maximum: float, decimals: int = 0) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setKeyboardTracking(False)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setDecimals(decimals)
        self.setSingleStep(0.05 if decimals else 1)
        self.setRange(minimum, maximum)
        self.setValue(value)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # Scrolling past a field must not change it.


class Choice(QComboBox):
    """A drop-down of values, each with its caption."""

    def __init__(self, name: str, options: dict[Any, str] | None = None, width: int = 14) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(width)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.offer(options or {})

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()

    def minimumSizeHint(self) -> QSize:
        return QSize(90, super().minimumSizeHint().height())

    @property
    def value(self) -> Any:
        return self.currentData()

    def offer(self, options: dict[Any, str], value: Any = None) -> None:
        """Replaces the options, keeping the choice where it is still among them."""
        value = self.value if value is None else value
        self.clear()
        for key, caption in options.items():
            self.addItem(caption, key)
        self.setCurrentIndex(max(0, self.findData(value)))
        self.view().setMinimumWidth(min(520, self.view().sizeHintForColumn(0) + 30))


def _box(direction: QBoxLayout.Direction, parts: Iterable[Part], gap: int, margin: int, grow: Part) -> QBoxLayout:
    layout = QBoxLayout(direction)
    layout.setSpacing(gap)
    layout.setContentsMargins(margin, margin, margin, margin)
    for part in parts:
        if part is STRETCH:
            layout.addStretch(1)
        elif isinstance(part, QLayout):
            layout.addLayout(part, int(part is grow))
        else:
            layout.addWidget(part, int(part is grow))
    return layout


def row(*parts: Part, gap: int = 8, margin: int = 0, grow: Part = None) -> QBoxLayout:
    return _box(QBoxLayout.Direction.LeftToRight, parts, gap, margin, grow)


def column(*parts: Part, gap: int = GAP, margin: int = 0, grow: Part = None) -> QBoxLayout:
    return _box(QBoxLayout.Direction.TopToBottom, parts, gap, margin, grow)


class Panel(QFrame):
    def __init__(self, layout: QLayout | None = None, look: str = "") -> None:
        super().__init__()
        self.setProperty("look", look)
        if layout is not None:
            self.setLayout(layout)


def card(*parts: Part, gap: int = 8, grow: Part = None) -> Panel:
    return Panel(column(*parts, gap=gap, margin=14, grow=grow), "card")


def split(name: str, *panes: tuple[QWidget, int], vertical: bool = False) -> QSplitter:
    """Panes with their shares of the room. The window remembers the sizes under `name`."""
    splitter = QSplitter(Qt.Orientation.Vertical if vertical else Qt.Orientation.Horizontal)
    splitter.setObjectName(name)
    splitter.setHandleWidth(12)
    splitter.setChildrenCollapsible(False)
    for widget, _ in panes:
        splitter.addWidget(widget)
    splitter.setSizes([share * 100 for _, share in panes])
    return splitter


def tabs(name: str, pages: Mapping[str, QWidget]) -> QTabWidget:
    result = named(QTabWidget(), name)
    result.tabBar().setAccessibleName(name)
    for title, page in pages.items():
        result.addTab(page, title)
    return result


def discard(widget: QWidget) -> None:
    widget.hide()
    widget.deleteLater()
