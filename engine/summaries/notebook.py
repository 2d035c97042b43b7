"""Notes kept through the memory tools, with guards against the known faults of note-taking."""

from __future__ import annotations

import contextlib
import dataclasses
from collections.abc import Iterator

from rapidfuzz import fuzz

from citewell.engine.programs.program import Program, Step
from citewell.engine.programs.tools import Toolbox, ToolContext
from citewell.engine.summaries.draft import Draft
from citewell.engine.text.folding import fold
from citewell.engine.text.language import content_stems, stems

_COPIED_RUN = 8
_SAME_KEY = 88


class Notebook:
    """Each sitting is one program. In it, a key is read before it is written or not at all."""

    def __init__(self, draft: Draft, language: str) -> None:
        self.draft = draft
        self._language = language
        self._tools = Toolbox.for_memory()
        self._context = ToolContext()
        self._written: dict[str, str] = {}
        for key, text in draft.notes.items():
            self._context.memory.write(key, text)

    @property
    def notes(self) -> dict[str, str]:
        """For showing and measuring. What goes into a prompt comes through `read`."""
        return self._context.memory.items()

    @contextlib.contextmanager
    def sitting(self, task: str, subject: str) -> Iterator[list[str]]:
        """Opens a program by listing the keys, which it yields, and files it in the draft when it ends."""
        self._context.program, self._written = Program(subject, task=task), {}
        yield [key for key in self._run("list-keys").split(", ") if key]
        self.draft.programs.append(str(dataclasses.replace(self._context.program, answer="done")))
        self.draft.notes = self.notes

    def read(self, key: str) -> str:
        if key in self._written:
            self.draft.failures.read_after_write += 1
            return self._written[key]
        return self._run("read", key)

    def write(self, key: str, text: str) -> None:
        self._run("write", f"({key}) {text}")
        self._written[key] = text
        self.draft.coverage[key] = self.draft.coverage.get(key, 0) + 1

    def add(self, key: str, text: str) -> None:
        """Adds to the note under `key`, or under a key that means the same."""
        key = self._known_as(key)
        earlier = self.read(key) if key in self.notes else ""
        if fold(text) not in fold(earlier):
            self.write(key, f"{earlier} {text}".strip())

    def merge(self, keys: list[str], text: str) -> None:
        """Puts `text` in the place of the notes under `keys`."""
        coverage = sum(self.draft.coverage.pop(key, 1) for key in keys)
        for key in keys[1:]:
            self._context.memory.delete(key)
        self.write(keys[0], text)
        self.draft.coverage[keys[0]] = coverage
        self.draft.failures.outgrown += 1

    def count_copying(self, note: str, chunk: str) -> None:
        runs = _runs(note, self._language)
        self.draft.failures.copied += 2 * len(runs & _runs(chunk, self._language)) > len(runs)

    def _known_as(self, key: str) -> str:
        key = plain_key(key)
        for known in self.notes:
            if known.casefold() == key.casefold():
                return known
        for known in self.notes:
            if fuzz.token_sort_ratio(self._topic(known), self._topic(key)) >= _SAME_KEY:
                self.draft.failures.duplicate_keys += 1
                return known
        return key

    def _topic(self, key: str) -> str:
        return " ".join(content_stems(key, self._language)) or fold(key)

    def _run(self, tool: str, argument: str = "") -> str:
        step = self._tools.run(Step(tool, argument), self._context)
        self._context.program = self._context.program.then(step)
        return step.output or ""


def plain_key(key: str) -> str:
    """Without the commas and brackets that the memory tools give a meaning to."""
    return " ".join(key.translate(str.maketrans("(),_", "    ")).split()) or "note"


def _runs(text: str, language: str) -> set[tuple[str, ...]]:
    words = stems(text, language)
    return {tuple(words[start : start + _COPIED_RUN]) for start in range(len(words) - _COPIED_RUN + 1)}
