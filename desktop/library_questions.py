"""What the library needs the user to decide: a password, whether to keep protected text, and whether to rebuild."""

from functools import partial

from PySide6.QtWidgets import QCheckBox

from citewell.desktop.frame import Frame
from citewell.desktop.public import api
from citewell.desktop.widgets.dialogs import Dialog, ask_text
from citewell.engine.library.types import DocumentInfo, Skipped
from citewell.resources.messages import tr


class LibraryQuestions:
    def __init__(self, window: Frame) -> None:
        self._window, self._workspace, self._library = window, window.workspace, window.library
        self._is_offering = False
        self._library.password_needed.connect(self._ask_for_passwords)
        self._library.consent_needed.connect(self._ask_for_consent)
        self._workspace.damage_found.connect(self._offer_to_rebuild)

    def _ask_for_passwords(self, locked: list[Skipped]) -> None:
        if not locked:
            return
        first, *rest = locked
        text = tr(
            "The password and the text are kept only until Citewell closes. "
            "Until then, this library's conversations are not saved either."
        )
        if first.path in self._workspace.passwords:
            text = f"{tr('That password was not accepted.')} {text}"
        store = QCheckBox(tr("Store the text in the library, without a password"))

        def unlock(password: str) -> None:
            self._library.unlock(first.path, password, store.isChecked())

        title = tr("{file} needs a password", file=first.file)
        dialog = ask_text(self._window, title, text, unlock, store, secret=True)
        dialog.finished.connect(lambda: self._ask_for_passwords(rest))

    def _ask_for_consent(self, unasked: list[DocumentInfo]) -> None:
        if not unasked:
            return
        first, *rest = unasked
        text = tr(
            "The file has a password, but an earlier version of Citewell stored its text without one. "
            "If you erase the text, the saved answers that quote it go too, and you give the password when you need it."
        )
        decide = partial(self._library.decide, first.path)
        actions = {tr("Keep the text"): lambda: decide(True), tr("Erase the text"): lambda: decide(False)}
        dialog = Dialog(self._window, tr("Keep the text of {file}?", file=first.file), text, actions=actions)
        dialog.finished.connect(lambda: self._ask_for_consent(rest))

    def _offer_to_rebuild(self) -> None:
        if self._is_offering or any(job.function == api.rebuild for job in self._workspace.queue.jobs):
            return
        self._is_offering = True
        title = tr("Some of Citewell's stored data is damaged")
        if self._library.contents.is_damaged:
            title = tr("The library {name} is damaged", name=self._library.name)
        text = tr(
            "A damaged library is read again from its files. Conversations and reviews that can be read are kept."
        )
        dialog = Dialog(self._window, title, text, actions={tr("Rebuild"): self._library.rebuild})
        dialog.finished.connect(lambda: setattr(self, "_is_offering", False))
