"""A summary under way, saved after each chunk so that it can be resumed or edited."""

from __future__ import annotations

import dataclasses
from collections.abc import Mapping
from dataclasses import dataclass, field

from citewell.engine.base.records import Record
from citewell.engine.base.resuming import Checkpoints
from citewell.engine.base.store import key_of
from citewell.engine.summaries.types import Failures

DRAFT_VERSION = 1


@dataclass
class Draft(Record):
    notes: dict[str, str] = field(default_factory=dict)
    coverage: dict[str, int] = field(default_factory=dict)
    """How many writes each note stands for."""
    programs: list[str] = field(default_factory=list)
    failures: Failures = field(default_factory=Failures)
    chunks_done: int = 0
    words_read: int = 0
    notes_done: bool = False
    edit: str = ""
    """Identifies the user's notes that this draft went on from."""
    sentences: list[str] = field(default_factory=list)
    evidence: dict[str, list[int]] = field(default_factory=dict)
    """For a note that was checked as it was written, the positions of the document's sentences that it rests on."""
    warnings: list[str] = field(default_factory=list)
    seconds: float = 0.0
    tokens: int = 0


class Drafts:
    """Keeps the model's own draft for each length apart from the latest one, which the user may have edited."""

    def __init__(self, *identity: object, words: int) -> None:
        self._saved = Checkpoints("summary drafts", Draft)
        self._words, self._latest = words, (DRAFT_VERSION, *identity)

    def resumed(self) -> Draft:
        return self._saved.get(*self._latest, self._words) or Draft()

    def edited(self, notes: Mapping[str, str]) -> Draft:
        """The latest draft with `notes` in place of its own. With no draft, they are all there is to write from."""
        draft = self._saved.get(*self._latest) or Draft(notes_done=True)
        edit = key_of(list(notes.items()), self._words)
        if draft.edit == edit:
            return draft
        return dataclasses.replace(draft, notes=dict(notes), edit=edit, sentences=[], warnings=[])

    def save(self, draft: Draft) -> None:
        self._saved.put(draft, *self._latest)
        if not draft.edit:
            self._saved.put(draft, *self._latest, self._words)
