"""What the jobs of upkeep give back."""

from dataclasses import dataclass, field

from citewell.engine.base.records import Record
from citewell.engine.library.types import Skipped
from citewell.resources.messages import tr


@dataclass(frozen=True)
class Cleared(Record):
    freed_bytes: int

    @property
    def message(self) -> str:
        return tr("The caches are cleared, which freed {size:,.1f} MB.", size=self.freed_bytes / 1e6)


@dataclass
class Rebuilt(Record):
    libraries: list[str] = field(default_factory=list)
    store: bool = False
    """Whether the store of conversations, reviews and memories was damaged."""
    skipped: list[Skipped] = field(default_factory=list)
    """The libraries' files that could not be read again."""

    @property
    def message(self) -> str:
        lines = [tr("The library {name} was rebuilt from its files.", name=name) for name in self.libraries]
        if self.store:
            lines.append(tr("The conversations, reviews and memories that could still be read were recovered."))
        return " ".join(lines) or tr("Nothing needs rebuilding now. Any damaged cache has been dropped.")
