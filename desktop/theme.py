"""Colours and icons, in light and dark."""

import dataclasses
from dataclasses import dataclass
from functools import cache
from string import Template

from PySide6.QtCore import QByteArray, Qt
from PySide6.QtGui import QColor, QIcon, QPainter, QPalette, QPixmap
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QApplication, QWidget

from citewell.resources import resource_path, resource_text


@dataclass(frozen=True)
class Colours:
    window: str
    sidebar: str
    surface: str
    border: str
    hover: str
    text: str
    muted: str
    faint: str
    accent: str
    on_accent: str
    accent_soft: str
    good: str
    good_soft: str
    warn: str
    warn_soft: str
    bad: str
    bad_soft: str


LIGHT = Colours(
    window="#f7f8fa",
    sidebar="#edf0f3",
    surface="#ffffff",
    border="#d9dee4",
    hover="#e3e8ec",
    text="#1b232c",
    muted="#5d6975",
    faint="#a5aeb8",
    accent="#0b7a70",
    on_accent="#ffffff",
    accent_soft="#d9eeeb",
    good="#19713a",
    good_soft="#dcf1e2",
    warn="#855600",
    warn_soft="#fcefcc",
    bad="#b3261e",
    bad_soft="#fbe3e1",
)
DARK = Colours(
    window="#181c21",
    sidebar="#121519",
    surface="#21262d",
    border="#363e48",
    hover="#2b323b",
    text="#e5e9ee",
    muted="#9aa6b2",
    faint="#5c6672",
    accent="#3cc2b3",
    on_accent="#07211e",
    accent_soft="#183a38",
    good="#6fd494",
    good_soft="#1b3726",
    warn="#efc35e",
    warn_soft="#3d3317",
    bad="#ff958c",
    bad_soft="#452321",
)
_ICON_GREY, _ICON_ACCENT = "#74808d", "#149688"
_current = LIGHT


def colours() -> Colours:
    return _current


def colour(name: str) -> QColor:
    return QColor(getattr(_current, name))


def apply_theme(window: QWidget, choice: str = "") -> None:
    """`choice` is "light" or "dark"; anything else follows the system."""
    global _current
    system_is_dark = QApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
    _current = {"light": LIGHT, "dark": DARK}.get(choice, DARK if system_is_dark else LIGHT)
    sheet = Template(resource_text("window.qss"))
    QApplication.setPalette(_palette())
    # On the application, the sheet would be applied anew each time that a part of a view joins its parent.
    window.setStyleSheet(sheet.substitute(dataclasses.asdict(_current), icons=resource_path("icons").as_posix()))


def _palette() -> QPalette:
    role = QPalette.ColorRole
    palette = QPalette(colour("surface"), colour("window"))
    for name, roles in {
        "text": (role.WindowText, role.Text, role.ButtonText, role.ToolTipText),
        "surface": (role.Base, role.ToolTipBase),
        "window": (role.AlternateBase,),
        "muted": (role.PlaceholderText,),
        "accent": (role.Highlight, role.Link, role.Accent),
        "on_accent": (role.HighlightedText,),
    }.items():
        for each in roles:
            palette.setColor(each, colour(name))
    for each in (role.WindowText, role.Text, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, each, colour("faint"))
    return palette


@cache
def icon(name: str) -> QIcon:
    """A line icon in a grey that suits both themes, and in the accent colour when checked."""
    result = QIcon(str(resource_path("icons", f"{name}.svg")))
    result.addPixmap(accent_pixmap(name, 18), QIcon.Mode.Normal, QIcon.State.On)
    return result


def accent_pixmap(name: str, size: int) -> QPixmap:
    scale = 3  # Sharp on any screen.
    pixmap = QPixmap(size * scale, size * scale)
    pixmap.fill(Qt.GlobalColor.transparent)
    drawing = resource_text("icons", f"{name}.svg").replace(_ICON_GREY, _ICON_ACCENT)
    with QPainter(pixmap) as painter:
        QSvgRenderer(QByteArray(drawing.encode())).render(painter)
    pixmap.setDevicePixelRatio(scale)
    return pixmap
