"""Questions for the user. None blocks: each calls back with the answer."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from PySide6.QtCore import QStandardPaths, Qt
from PySide6.QtWidgets import QDialog, QFileDialog, QLineEdit, QListWidget, QListWidgetItem, QWidget

from citewell.desktop.widgets.basics import STRETCH, Action, Label, Part, button, column, line_edit, named, row
from citewell.resources.messages import tr

_last_folder = ""


class Dialog(QDialog):
    """A title, a line of explanation, any fields, and a button for each of `actions`; the first is the default."""

    def __init__(
        self, parent: QWidget, title: str, text: str, *fields: Part, actions: Mapping[str, Action], width: int = 480
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setMinimumWidth(width)
        buttons = [button(caption, self._closing(action)) for caption, action in actions.items()]
        dismiss = button(tr("Cancel") if actions else tr("Close"), self.reject)
        heading = column(Label(title, "heading", wrap=True), Label(text, "muted", wrap=True, selectable=True), gap=6)
        self.setLayout(column(heading, *fields, row(STRETCH, dismiss, *reversed(buttons)), gap=14, margin=20))
        self.default_button = default = (*buttons, dismiss)[0]
        default.setDefault(True)
        if not fields:
            default.setFocus()
        self.ensurePolished()
        width = max(self.minimumWidth(), self.minimumSizeHint().width())
        self.resize(width, self.heightForWidth(width))
        self.open()

    def _closing(self, action: Action) -> Action:
        def close_then_act() -> None:
            self.accept()
            action()

        return close_then_act


def ask_text(
    parent: QWidget, title: str, text: str, then: Callable[[str], object], *more: Part, secret: bool = False
) -> Dialog:
    field = line_edit(tr("Password") if secret else tr("Name"))
    if secret:
        field.setEchoMode(QLineEdit.EchoMode.Password)

    def accept() -> None:
        if entered := field.text() if secret else field.text().strip():
            then(entered)

    return Dialog(parent, title, text, field, *more, actions={tr("OK"): accept})


def ask_subset(
    parent: QWidget,
    title: str,
    text: str,
    options: dict[str, str],
    chosen: Sequence[str],
    then: Callable[[list[str]], object],
) -> None:
    listing = named(QListWidget(), title)
    items = {key: QListWidgetItem(caption, listing) for key, caption in options.items()}
    for key, item in items.items():
        item.setCheckState(Qt.CheckState.Checked if key in chosen else Qt.CheckState.Unchecked)

    def accept() -> None:
        then([key for key, item in items.items() if item.checkState() == Qt.CheckState.Checked])

    Dialog(parent, title, text, listing, actions={tr("OK"): accept})


def _file_dialog(
    parent: QWidget, title: str, mode: QFileDialog.FileMode, then: Callable[[list[Path]], object]
) -> QFileDialog:
    def accept() -> None:
        global _last_folder
        _last_folder = dialog.directory().absolutePath()
        then([Path(name) for name in dialog.selectedFiles()])

    documents = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DocumentsLocation)
    dialog = QFileDialog(parent, title, _last_folder or (documents if Path(documents).is_dir() else str(Path.home())))
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setFileMode(mode)
    dialog.accepted.connect(accept)
    return dialog


def pick_files(parent: QWidget, title: str, then: Callable[[list[Path]], object]) -> None:
    _file_dialog(parent, title, QFileDialog.FileMode.ExistingFiles, then).open()


def pick_documents(parent: QWidget, then: Callable[[list[Path]], object]) -> None:
    from citewell.engine.documents.identify import SUFFIXES

    dialog = _file_dialog(parent, tr("Add files"), QFileDialog.FileMode.ExistingFiles, then)
    patterns = " ".join(f"*{suffix}" for suffix in sorted(SUFFIXES))
    dialog.setNameFilters([f"{tr('Documents')} ({patterns})", tr("All files (*)")])
    dialog.setOption(QFileDialog.Option.HideNameFilterDetails)
    dialog.open()


def pick_file(parent: QWidget, title: str, patterns: str, then: Callable[[Path], object]) -> None:
    dialog = _file_dialog(parent, title, QFileDialog.FileMode.ExistingFile, lambda paths: then(paths[0]))
    dialog.setNameFilters([f"{title} ({patterns})", tr("All files (*)")])
    dialog.open()


def pick_folder(parent: QWidget, title: str, then: Callable[[Path], object]) -> None:
    dialog = _file_dialog(parent, title, QFileDialog.FileMode.Directory, lambda paths: then(paths[0]))
    dialog.setOption(QFileDialog.Option.ShowDirsOnly)
    dialog.open()


def pick_destination(
    parent: QWidget, title: str, suggestion: str, then: Callable[[Path], object], *, adding: bool = False
) -> None:
    """`suggestion` gives the name and the kind of file. When `adding`, an existing file is welcome."""
    suffix = Path(suggestion).suffix
    dialog = _file_dialog(parent, title, QFileDialog.FileMode.AnyFile, lambda paths: then(paths[0]))
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setOption(QFileDialog.Option.DontConfirmOverwrite, adding)
    dialog.setNameFilter(f"{suffix[1:].upper()} (*{suffix})")
    dialog.setDefaultSuffix(suffix)
    dialog.selectFile(suggestion)
    dialog.open()
