"""A document's card: what it is called, whom it concerns, and which edition it is."""

import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePath

from citewell.engine.text.folding import fold
from citewell.engine.text.language import words
from citewell.engine.text.numbers import years_in
from citewell.engine.text.wording import listed, pattern

OPENING_LENGTH = 1000
"""In characters: enough for a contract's parties and date, or a report's cover."""
_NAME_PART = re.compile(r"[A-Z]+(?![a-z])|[^\W\d_][^\W\d_A-Z]*")
_LABEL_LENGTH = 60


@dataclass(frozen=True)
class Card:
    id: int
    path: str
    title: str = ""
    opening: str = ""

    @property
    def file(self) -> str:
        return PurePath(self.path).name

    @cached_property
    def name(self) -> str:
        """The file's name. One that says nothing, such as "report.pdf" or a hash, is led by its folder and title."""
        file = PurePath(self.path)
        return file.stem if self._is_well_named else f"{file.parent.name} {self.title[:80]} {file.stem}"

    @cached_property
    def label(self) -> str:
        """What an answer calls it."""
        heading = self.title or self.opening.strip().partition("\n")[0].partition(". ")[0]
        if self._is_well_named or not heading:
            return PurePath(self.path).stem.replace("_", " ")
        return heading if len(heading) <= _LABEL_LENGTH else heading[:_LABEL_LENGTH].rpartition(" ")[0] + "…"

    @cached_property
    def parties(self) -> frozenset[str]:
        """The words that its title and opening write with a capital."""
        return capitalised(f"{self.title} {self.opening}")

    @cached_property
    def edition(self) -> tuple[int, ...]:
        """Its year and version, which sort from old to new. Empty where it shows neither."""
        for text in (PurePath(self.path).stem.replace("_", " "), f"{self.title} {self.opening[:300]}"):
            version = _version().search(fold(text))
            if version or years_in(text):
                return (max(years_in(text), default=0), *map(int, version[1].split(".") if version else ()))
        return ()

    @cached_property
    def series(self) -> frozenset[str]:
        """The words of its name that its editions share."""
        return frozenset(telling_parts(_version().sub("", fold(self.name.replace("_", " ")))))

    @cached_property
    def _is_well_named(self) -> bool:
        return any(not re.fullmatch("[a-f]+", part) for part in telling_parts(PurePath(self.path).stem))


def name_parts(name: str) -> list[str]:
    """The folded words of a file's name, however they are joined."""
    return [fold(part) for part in _NAME_PART.findall(name) if len(part) > 2]


def telling_parts(name: str) -> list[str]:
    return [part for part in name_parts(name) if part not in listed("asking.generic_names")]


def capitalised(text: str) -> frozenset[str]:
    return frozenset(words(" ".join(word for word in text.split() if word[:2] != word[:2].lower())))


def _version() -> re.Pattern[str]:
    return re.compile(rf"\b{pattern('asking.versions').pattern}[ .-]*(\d{{1,2}}(?:\.\d+)*)\b")
