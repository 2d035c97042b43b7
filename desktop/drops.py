"""Sends each dropped or opened file where it belongs, and asks when that is unclear."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from citewell.desktop.frame import Frame
from citewell.desktop.library_questions import LibraryQuestions
from citewell.desktop.public import api
from citewell.desktop.widgets.dialogs import Dialog
from citewell.engine.dropping.kinds import Dropped, Kind
from citewell.resources.messages import tr

_MOST_RECENT = 10
_VIEWS: dict[Kind, str] = {
    "workbook": "validate",
    "pairs": "validate",
    "questions": "score",
    "config": "score",
    "answers": "score",
    "reports": "score",
    "model": "models",
    "settings": "settings",
    "program": "solve",
}


class Drops:
    def __init__(self, window: Frame) -> None:
        self._window, self._workspace = window, window.workspace
        window.library.added.connect(self._confirm_addition)
        self._questions = LibraryQuestions(window)

    @property
    def recent(self) -> list[str]:
        recent: list[str] = self._workspace.preferences.get("recent", [])
        return recent

    def take(self, paths: Sequence[Path]) -> None:
        paths = [path.absolute() for path in paths]
        self._workspace.preferences.put("recent", list(dict.fromkeys([*map(str, paths), *self.recent]))[:_MOST_RECENT])
        self._workspace.call(api.classify_all, self._sort, paths=paths, scoring=self._window.current == "score")

    def _sort(self, dropped: list[Dropped]) -> None:
        self._send([(each.kinds[0], each.path) for each in dropped if len(each.kinds) == 1])
        self._ask([each for each in dropped if len(each.kinds) > 1])

    def _send(self, files: list[tuple[Kind, Path]]) -> None:
        window = self._window
        for kind, path in files:
            if kind == "model":  # Before the documents, which may need it.
                view = window.view("welcome") if window.current == "welcome" else window.show_view("models")
                view.open(kind, path)
        documents = [path for kind, path in files if kind == "document"]
        if window.current == "compare" and 0 < len(documents) <= 2 and all(map(Path.is_file, documents)):
            window.view("compare").take(documents)
        elif documents:
            window.library.add(documents)
            if window.current == "summarise":
                window.view("summarise").open("document", documents[0])
        for kind, path in files:
            if kind not in ("model", "document"):
                window.show_view(_VIEWS[kind]).open(kind, path)

    def _confirm_addition(self, count: int) -> None:
        if self._window.current not in ("ask", "documents", "summarise"):  # Those show it themselves.
            show = (tr("Show"), lambda: self._window.show_view("documents"))
            self._workspace.notify(tr("Documents added to the library: {count}.", count=count), action=show)

    def _ask(self, unclear: list[Dropped]) -> None:
        if not unclear:
            return
        first, *rest = unclear
        captions = {
            "document": tr("Add to the library"),
            "workbook": tr("Validate"),
            "pairs": tr("Import as tests"),
            "questions": tr("Use as a questionnaire"),
            "reports": tr("Score these reports"),
            "model": tr("Import the models"),
            "program": tr("Run as a program"),
        }
        actions = {captions[kind]: partial(self._send, [(kind, first.path)]) for kind in first.kinds}
        title = tr("What should be done with {file}?", file=first.path.name)
        dialog = Dialog(self._window, title, tr("It could be used in more than one way."), actions=actions)
        dialog.finished.connect(lambda: self._ask(rest))
