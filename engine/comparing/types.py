"""What a comparison gives."""

from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import Field, computed_field

from citewell.engine.base.records import Record
from citewell.engine.documents.marks import Mark
from citewell.engine.documents.types import BlockKind, Sentence
from citewell.engine.library.types import Source
from citewell.resources.messages import tr

Kind = Literal["added", "removed", "changed", "moved"]
Aspect = Literal["amount", "period", "date", "negation", "obligation", "wording", "punctuation"]
KEY_ASPECTS: tuple[Aspect, ...] = ("amount", "period", "date", "negation")


@dataclass(frozen=True)
class Piece:
    """A stretch of a redline, which is the new text with the deleted words put back in."""

    text: str
    state: Literal["kept", "inserted", "deleted"] = "kept"


@dataclass(frozen=True)
class Side:
    """A change as it stands in one version."""

    text: str = ""
    sentences: tuple[Sentence, ...] = ()
    sources: tuple[Source, ...] = ()
    marks: tuple[Mark, ...] = ()
    """The changed words, to highlight on their pages."""
    nearby: Source | None = None
    """Where the version has no such text: a sentence next to its place."""


@dataclass(frozen=True)
class Change(Record):
    """What differs in one clause. The clause's unchanged sentences are left out."""

    kind: Kind
    heading: str
    summary: str
    """A short line made by code, such as "“30 days” became “60 days”"."""
    aspects: tuple[Aspect, ...]
    """The weightiest first."""
    position: int
    """Its place in reading order, from 1."""
    before: Annotated[Side, Field(exclude=True)]
    after: Annotated[Side, Field(exclude=True)]
    pieces: Annotated[tuple[Piece, ...], Field(exclude=True)] = ()
    meaning: str = ""
    """A model's sentence, where one was asked for and both texts bear it out."""

    @computed_field  # type: ignore[prop-decorator]
    @property
    def old(self) -> str:
        return self.before.text

    @computed_field  # type: ignore[prop-decorator]
    @property
    def new(self) -> str:
        return self.after.text

    @computed_field  # type: ignore[prop-decorator]
    @property
    def sources(self) -> tuple[Source, ...]:
        return (*self.before.sources, *self.after.sources)

    @property
    def is_key(self) -> bool:
        return any(aspect in KEY_ASPECTS for aspect in self.aspects)

    @property
    def kind_name(self) -> str:
        names = {"added": tr("Added"), "removed": tr("Removed"), "changed": tr("Changed"), "moved": tr("Moved")}
        return names[self.kind]


@dataclass(frozen=True)
class Paragraph:
    """One paragraph or table row of the redline."""

    kind: BlockKind
    pieces: tuple[Piece, ...]
    """The last one is the paragraph's end, which may itself be inserted or deleted."""
    changes: tuple[int, ...] = ()
    """The `position` of each change or move that begins here."""


@dataclass(frozen=True)
class Comparison(Record):
    old_path: str
    new_path: str
    changes: tuple[Change, ...]
    """The weightiest first."""
    moved: tuple[Change, ...] = ()
    """Text that stands in another order. That alone is not counted as a change."""
    notices: tuple[str, ...] = ()
    """What could not be compared, or may have been misread."""
    language: str = "en"
    redline: Annotated[tuple[Paragraph, ...], Field(exclude=True)] = ()

    @property
    def headline(self) -> str:
        if not self.changes and not self.moved:
            return tr("The wording of the two versions is the same.")
        kinds = [change.kind for change in self.changes]
        counts = {kind: kinds.count(kind) for kind in ("changed", "added", "removed")}
        text = tr("Changed: {changed}. Added: {added}. Removed: {removed}. Moved: {moved}.")
        return text.format(**counts, moved=len(self.moved))
