"""What a view shows before it has anything to show."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QStackedWidget, QWidget

from citewell.desktop.library_state import LibraryState
from citewell.desktop.theme import accent_pixmap
from citewell.desktop.widgets.basics import STRETCH, Label, Panel, button, column, row
from citewell.desktop.widgets.dialogs import pick_documents
from citewell.resources.messages import tr


class EmptyState(Panel):
    def __init__(self, icon_name: str, title: str, text: str, *actions: QWidget) -> None:
        picture = Label()
        picture.setPixmap(accent_pixmap(icon_name, 44))
        self._title, self._text, self._actions = (
            Label(title, "heading", wrap=True),
            Label(text, "muted", wrap=True),
            actions,
        )
        labels = (picture, self._title, self._text)
        for label in labels:
            label.setAlignment(Qt.AlignmentFlag.AlignCenter)
        words = Panel(column(*labels))
        words.setMaximumWidth(500)
        middle = row(STRETCH, words, STRETCH)
        middle.setStretchFactor(words, 20)
        super().__init__(column(STRETCH, middle, row(STRETCH, *actions, STRETCH), STRETCH, gap=16, margin=16), "empty")

    def show_next_step(self, title: str, text: str) -> None:
        self._title.setText(title)
        self._text.setText(text)
        for action in self._actions:
            action.hide()


def no_documents(library: LibraryState) -> EmptyState:
    add = button(tr("Add files…"), lambda: pick_documents(add, library.add), "primary")
    text = tr("PDF, Office, e-mail, web and text files are read, scans too. They stay where they are.")
    samples = button(tr("Try the samples"), library.add_samples)
    return EmptyState("documents", tr("Drop documents or folders here"), text, add, samples)


class Switch(QStackedWidget):
    """Shows an empty state until there is content."""

    def __init__(self, empty: QWidget, content: QWidget) -> None:
        super().__init__()
        self.addWidget(empty)
        self.addWidget(content)

    @property
    def filled(self) -> bool:
        return self.currentIndex() == 1

    def fill(self, filled: bool = True) -> None:
        self.setCurrentIndex(int(filled))
