"""Puts the time that the user spends typing to use."""

from collections.abc import Callable, Sequence
from typing import Any

from PySide6.QtCore import QObject, QTimer

from citewell.desktop.lane import Task
from citewell.desktop.library_state import LibraryState
from citewell.desktop.public import api
from citewell.desktop.workspace import Workspace
from citewell.engine.asking.conversations import Conversation
from citewell.engine.base.settings import Settings

_INTERVAL_MS = 1500
"""Each search takes time from the model, so not every key starts one."""
_LEAST_WORDS = 4


class ReadingAhead(QObject):
    """Loads the models at the first key, and then reads what the text finds. A real request stops it at once.

    Its failures are not shown, since the question will say what is wrong.
    """

    def __init__(self, workspace: Workspace, library: LibraryState, parent: QObject) -> None:
        super().__init__(parent)
        self._workspace, self._library = workspace, library
        self._warmed: Settings | None = None
        self._wanted: dict[str, Any] = {}
        self._reading: Task | None = None
        self._timer = QTimer(self, singleShot=True, interval=_INTERVAL_MS)
        self._timer.timeout.connect(self._read)

    def follow(self, typed: str, conversation: Conversation, only: Sequence[str]) -> None:
        is_enough = len(typed.split()) >= _LEAST_WORDS
        self._wanted = {"conversation": conversation, "typed": typed, "only": only} if is_enough else {}
        if not typed or not self._library.readable:
            return
        if self._warmed != self._workspace.settings and not self._workspace.model_lane.busy:
            self._warmed = self._workspace.settings
            self._submit(api.conversations.warm, library=self._library.name)
            first_page = {"path": self._library.readable[0].path, "zoom": 0.2}
            self._workspace.page_lane.submit(Task(api.pages.render, first_page))
        if not self._timer.isActive():
            self._timer.start()

    def _read(self) -> None:
        if not self._wanted:
            return
        if self._workspace.model_lane.busy and not (self._reading and self._reading.active):
            self._timer.start()
        else:
            self._reading, self._wanted = self._submit(api.conversations.read_ahead, **self._wanted), {}

    def _submit(self, function: Callable[..., None], **arguments: Any) -> Task:
        task = Task(function, arguments | {"settings": self._workspace.settings}, gives_way=True)
        return self._workspace.model_lane.submit(task)
