"""The list of views, the choice of library and the model in use."""

from PySide6.QtCore import QSize, Signal
from PySide6.QtWidgets import QApplication, QPushButton

from citewell.desktop.library_state import LibraryState
from citewell.desktop.theme import icon
from citewell.desktop.widgets.basics import (
    STRETCH,
    Choice,
    ElidedLabel,
    Label,
    Panel,
    button,
    column,
    icon_button,
    restyle,
    row,
)
from citewell.desktop.widgets.dialogs import ask_text
from citewell.desktop.workspace import Workspace
from citewell.resources.messages import tr


def view_titles() -> dict[str, str]:
    return {
        "ask": tr("Ask"),
        "documents": tr("Documents"),
        "search": tr("Search"),
        "grid": tr("Grid"),
        "compare": tr("Compare"),
        "summarise": tr("Summarise"),
        "score": tr("Score"),
        "solve": tr("Solve"),
        "validate": tr("Validate"),
        "tune": tr("Tune"),
        "models": tr("Models"),
        "settings": tr("Settings"),
    }


class Sidebar(Panel):
    chosen = Signal(str)

    def __init__(self, workspace: Workspace, library: LibraryState) -> None:
        self._workspace, self._library = workspace, library
        logo = Label()
        logo.setPixmap(QApplication.windowIcon().pixmap(28, 28))
        brand = Panel(row(logo, Label("Citewell", "heading"), STRETCH, margin=6))
        self.buttons = {name: self._entry(name, title) for name, title in view_titles().items()}
        *reading, solve, validate, tune, models, settings = self.buttons.values()
        self.libraries = Choice(tr("Library"), width=6)
        self.libraries.activated.connect(lambda: library.switch_to(self.libraries.value))
        new = icon_button("add", tr("New library"), self._ask_for_library)
        self.model = ElidedLabel(look="small")
        self.model.setContentsMargins(11, 0, 0, 0)
        caption = Label(tr("Library"), "small")
        caption.setContentsMargins(4, 0, 0, 0)
        picker = column(caption, row(self.libraries, new, gap=2, grow=self.libraries), gap=3)
        group = Label(tr("Programs and tests"), "small")
        group.setContentsMargins(11, 14, 0, 2)
        entries = column(*reading, group, solve, validate, tune, STRETCH, models, settings, gap=2)
        super().__init__(column(brand, picker, entries, self.model, margin=10, grow=entries), "sidebar")
        self._spare = (brand, caption, group, self.model)
        self.set_dense(False)
        library.changed.connect(self._show_libraries)
        workspace.models_changed.connect(self._show_model)
        self._show_libraries()

    def set_dense(self, dense: bool) -> None:
        for part in self._spare:
            part.setVisible(not dense)
        for entry in self.buttons.values():
            restyle(entry, dense=str(dense))
            entry.setIconSize(QSize(16, 16) if dense else QSize(18, 18))
        self.setFixedWidth(max(entry.sizeHint().width() for entry in self.buttons.values()) + (40 if dense else 60))

    def minimumSizeHint(self) -> QSize:
        """Or the window could never be made small enough to turn dense."""
        return QSize(self.width(), len(self.buttons) * (self.fontMetrics().height() + 10) + 60)

    def mark(self, current: str) -> None:
        for name, entry in self.buttons.items():
            entry.setChecked(name == current)

    def _entry(self, name: str, title: str) -> QPushButton:
        entry = button(f"  {title}", lambda: self.chosen.emit(name), "nav")
        entry.setAccessibleName(title)
        entry.setIcon(icon(name))
        entry.setCheckable(True)
        return entry

    def _ask_for_library(self) -> None:
        ask_text(
            self,
            tr("New library"),
            tr("A library keeps one set of documents apart from the others."),
            self._library.create,
        )

    def _show_libraries(self) -> None:
        names = sorted({*self._library.contents.names, self._library.name}, key=str.casefold)
        if not self.libraries.view().isVisible():
            self.libraries.offer({name: name for name in names}, self._library.name)

    def _show_model(self) -> None:
        model = self._workspace.models.in_use
        self.model.setText((model.title or model.name) if model else tr("No model installed"))
