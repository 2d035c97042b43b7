"""Which documents a job reads: the library's, or a folder's."""

from pathlib import Path
from typing import Any

from citewell.desktop.library_state import LibraryState
from citewell.desktop.widgets.basics import Choice
from citewell.desktop.widgets.dialogs import pick_folder
from citewell.resources.messages import tr

_LIBRARY, _BROWSE = "", "?"


class DocumentsChoice(Choice):
    def __init__(self, library: LibraryState) -> None:
        super().__init__(tr("Documents"), width=21)
        self._library = library
        self.activated.connect(self._browse_if_asked)
        self.choose_folder(None)

    def choose_folder(self, folder: Path | None) -> None:
        chosen = {str(folder): tr("The folder {name}", name=folder.name)} if folder else {}
        options = {_LIBRARY: tr("The library's documents"), **chosen, _BROWSE: tr("Choose a folder…")}
        self.offer(options, str(folder or _LIBRARY))

    def arguments(self) -> dict[str, Any] | None:
        """For a job; None when the library is chosen but empty, which the user is then told."""
        if self.value:
            return {"docs": [self.value]}
        return {"library": self._library.name} if self._library.require_documents() else None

    def _browse_if_asked(self) -> None:
        if self.value == _BROWSE:
            self.setCurrentIndex(0)
            pick_folder(self, tr("Documents"), self.choose_folder)
