"""Reads the files that another file carries, each from a page of its own."""

from collections.abc import Iterable
from pathlib import PureWindowsPath

from citewell.engine.documents import limits, parsing
from citewell.engine.documents.builder import Builder
from citewell.engine.documents.errors import UnreadableDocument
from citewell.engine.documents.files import File
from citewell.engine.documents.types import Document
from citewell.resources.messages import tr

Attachment = tuple[str, bytes | None]
"""Its name, and its content unless it is only a link."""


def add_attachments(builder: Builder, carrier: File, attachments: Iterable[Attachment]) -> None:
    for name, content in attachments:
        if attached := read_attachment(builder.warnings, carrier, name, content):
            builder.turn_page()
            first = builder.page
            builder.include(attached, name)
            builder.labels |= dict.fromkeys(range(first, builder.page + 1), name)


def read_attachment(warnings: list[str], carrier: File, name: str, content: bytes | None) -> Document | None:
    """If it cannot be read, a warning says why."""
    path = carrier.path / (PureWindowsPath(name).name or "attachment")
    try:
        if content is None or carrier.depth >= limits.MAX_NESTING:
            raise UnreadableDocument(path, tr("is a link, or lies too deep. Save it as a file of its own."))
        attached = parsing.parse_in_memory(File(path, carrier.password, content=content, depth=carrier.depth + 1))
    except UnreadableDocument as error:
        warnings.append(tr("The attachment {file} was not read: it {reason}", file=name, reason=error.reason))
        return None
    if attached.holds_tests:
        warnings.append(tr("The attachment {file} was not read: it holds tests with their true answers.", file=name))
        return None
    return attached
