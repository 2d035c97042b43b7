"""Whether a file opens only with a password, found out without parsing it."""

from pathlib import Path

from citewell.engine.documents.files import File
from citewell.engine.documents.identify import ENCRYPTED, identify
from citewell.engine.documents.workers import Workers

_workers = Workers(1, idle_seconds=5)


def needs_password(path: Path) -> bool:
    """Raises UnreadableDocument or OSError."""
    kind = identify(File(path))
    if kind == "pdf" and b"/Encrypt" in path.read_bytes():  # Many such files only forbid printing or copying.
        return bool(_workers.call(f"{__name__}:pdf_needs_password", path))
    return kind == ENCRYPTED


def pdf_needs_password(path: Path) -> bool:
    import pymupdf

    with pymupdf.open(path, filetype="pdf") as pdf:
        return bool(pdf.needs_pass)
