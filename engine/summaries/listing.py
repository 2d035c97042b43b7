"""A list: every line that states what is sought, as a note with its source."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

from citewell.engine.base.prompts import load_prompts
from citewell.engine.summaries.draft import Draft
from citewell.engine.summaries.notebook import Notebook
from citewell.engine.summaries.noting import Note, NoteWriter
from citewell.engine.summaries.sweeping import Readers, Sweep

_NOTE_WORDS, _SOUGHT_TOKENS = 14, 40
_PATIENCE, _MOST_READ = 24, 160
"""In lines: how many in a row may have nothing before the rest is passed over, and how many are read at most."""


@dataclass(frozen=True)
class Listing:
    notes: list[Note]
    """The surest first."""
    done: int
    most: int
    program: str = ""
    """The steps that wrote and read the notes."""


def sought_in(request: str, language: str, readers: Readers) -> str:
    """What each line is asked about: "a fee", for "list all the fees"."""
    said = readers.replies("sought", [({"request": request}, _SOUGHT_TOKENS)])[0] if readers.knows(language) else ""
    return said.partition("\n")[0].rstrip(".?") or str(load_prompts("sweep")["sought"]["as_typed"]).format(
        request=request
    )


def list_items(sweep: Sweep, sought: str, near: str, reads_all: bool = False) -> Iterator[Listing]:
    """The list so far, every few lines. The lines that are nearest to the text `near` are read first."""
    lines, patience = sweep.ranked(near), math.inf if reads_all else _PATIENCE
    writer, notebook = NoteWriter(sweep, _NOTE_WORDS, with_headings=True), Notebook(Draft(), "en")
    listing = Listing([], 0, len(lines) if reads_all else min(len(lines), _MOST_READ))
    yield listing
    for step in sweep.find(sought, lines[: listing.most], patience):
        notes = writer.notes_on(step.found)
        if new := [note for note in notes if note.key not in notebook.notes]:
            with notebook.sitting("Note each item that was found.", sought):
                for note in new:
                    notebook.write(note.key, note.text)
        listing = Listing(writer.merged(notes), step.done, step.most)
        yield listing
    with notebook.sitting("List the items.", sought):
        notes = [replace(note, text=notebook.read(note.key)) for note in listing.notes]
    yield Listing(notes, listing.done, listing.done, "\n\n".join(notebook.draft.programs) * bool(notes))
