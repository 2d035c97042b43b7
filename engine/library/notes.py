"""What must be said with an answer about the state of the library's files."""

from collections.abc import Iterable, Sequence

from citewell.engine.library.library import Library
from citewell.engine.library.types import Hit, Source
from citewell.resources.messages import tr

_MOST_NAMED = 3


def note_on_files(library: Library, sources: Iterable[Source | Hit]) -> str:
    """Names the quoted files that are gone or changed, and those that the answer could not draw on. Empty if none."""
    quoted, documents = {source.path for source in sources}, library.documents()
    notes = [f"{each.file}: {each.staleness}" for each in documents if each.path in quoted and each.staleness]
    if unread := [each.file for each in documents if each.state == "set aside"]:
        notes.append(tr("Not searched, since it cannot be read: {files}.", files=_named(unread)))
    if locked := [each.file for each in library.skipped() if each.needs_password]:
        notes.append(tr("Not searched, since it needs a password: {files}.", files=_named(locked)))
    return " ".join(notes)


def _named(files: Sequence[str]) -> str:
    return ", ".join(files[:_MOST_NAMED]) + ", …" * (len(files) > _MOST_NAMED)
