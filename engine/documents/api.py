"""The `read` job: a document's text as it was parsed."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field, computed_field

from citewell.engine.base.files import printable
from citewell.engine.base.jobs import Job
from citewell.engine.base.records import Record
from citewell.engine.base.settings import Settings
from citewell.engine.documents.reader import read_document
from citewell.engine.documents.types import Document, Page


@dataclass(frozen=True)
class Reading(Record):
    file: str
    document: Annotated[Document, Field(exclude=True)]

    @property
    def pages(self) -> tuple[Page, ...]:
        return self.document.pages

    @computed_field
    def title(self) -> str:
        return self.document.title

    @computed_field(alias="pages")
    def _pages(self) -> list[dict[str, Any]]:
        return [
            {"page": page.number, "text": page.text, "state": page.state, "page_estimated": page.estimated}
            | ({"page_label": page.label} if page.label else {})
            for page in self.pages
        ]

    @computed_field
    def warnings(self) -> tuple[str, ...]:
        return self.document.warnings


def read(
    file: Path | str,
    password: str | None = None,
    *,
    encoding: str | None = None,
    settings: Settings | str | Path | None = None,
    model: str | None = None,
    job: Job | None = None,
) -> Reading:
    """Parses one file. `settings` and `model` are taken as by every job, though neither changes the text."""
    return Reading(printable(Path(file).name), read_document(file, password, job.cancel if job else None, encoding))
