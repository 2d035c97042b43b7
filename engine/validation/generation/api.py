"""The job behind `workbook generate`."""

from __future__ import annotations

import contextlib
import dataclasses
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from citewell.engine.base.errors import InputError
from citewell.engine.base.files import write_atomically
from citewell.engine.base.jobs import Job
from citewell.engine.base.settings import Settings, resolve_settings
from citewell.engine.library.api import Library
from citewell.engine.validation.authoring import append_cases, existing_cases
from citewell.engine.validation.generation.kinds import checked_kinds, make_cases
from citewell.engine.validation.generation.workshop import Workshop
from citewell.engine.validation.sources import open_documents
from citewell.engine.validation.types import TestCase, Written
from citewell.resources.messages import tr


def generate(
    workbook: str | Path,
    *,
    sheet: str | None = None,
    docs: Sequence[str | Path] = (),
    library: str | None = None,
    kinds: Sequence[str] | str = (),
    count: int = 10,
    seed: int = 0,
    settings: Settings | str | Path | None = None,
    model: str | None = None,
    job: Job | None = None,
) -> Written:
    """Adds up to `count` rows of each kind to the workbook, which is made if need be.

    The model's replies are kept, so a stopped run goes on from where it was.
    """
    book, chosen, job = Path(workbook), checked_kinds(kinds), job or Job()
    if count < 1:
        raise InputError(tr("--count must be 1 or more, not {count}.", count=count))
    if not book.exists() and book.suffix.lower() != ".xlsx":
        raise InputError(tr("{book}: a new workbook's name must end in .xlsx.", book=book))
    resolved = resolve_settings(settings, model=model)
    with contextlib.ExitStack() as stack:

        def opened() -> Library:
            return stack.enter_context(open_documents(book, (), resolved, docs, library, job))

        # Hidden, so that a library of the workbook's own folder never takes the planted copies in.
        folder = book.parent / f".{book.stem}-planted"
        workshop = Workshop(resolved, existing_cases(book, sheet), opened, folder, seed, job)
        cases = make_cases(workshop, chosen, count)
    for path, text in workshop.planted.items():
        write_atomically(path, text)
    written = append_cases(book, [_portable(case, book.parent) for case in cases], sheet)
    made = Counter(case.kind for case in cases)
    short = [f"{kind} {made[kind]}" for kind in chosen if made[kind] < count]
    notes = (
        [tr("Fewer than {count} rows could be made of: {short}.", count=count, short=", ".join(short))] if short else []
    )
    if workshop.planted:
        notes.append(tr("The planted copies are in {folder}. Keep that folder beside the workbook.", folder=folder))
    return dataclasses.replace(written, notes=(*written.notes, *notes), dropped=dict(workshop.dropped))


def _portable(case: TestCase, folder: Path) -> TestCase:
    if not case.document:
        return case
    return dataclasses.replace(case, document=Path(case.document).relative_to(folder).as_posix())
