"""The `read` job: a document's text as it was parsed."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from citewell.engine.base.jobs import Job
from citewell.engine.base.settings import Settings
from citewell.engine.documents.reader import read_document
from citewell.engine.documents.types import Document, Page


@dataclass(frozen=True)
class Reading:
    file: str
    document: Document

    @property
    def pages(self) -> tuple[Page, ...]:
        return self.document.pages

    def to_dict(self) -> dict[str, Any]:
        return {
            "file": self.file,
            "title": self.document.title,
            "pages": [
                {"page": page.number, "text": page.text, "state": page.state, "page_estimated": page.estimated}
                | ({"page_label": page.label} if page.label else {})
                for page in self.pages
            ],
            "warnings": list(self.document.warnings),
        }


def read(
    file: Path | str,
    password: str | None = None,
    *,
    settings: Settings | str | Path | None = None,
    model: str | None = None,
    job: Job | None = None,
) -> Reading:
    """Parses one file. `settings` and `model` are taken as by every job, though neither changes the text."""
    return Reading(Path(file).name, read_document(file, password, job.cancel if job else None))
