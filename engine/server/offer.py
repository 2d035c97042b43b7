"""Which documents are served. A request picks among them by name, and can never name a path."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from citewell.engine.base.errors import InputError
from citewell.engine.base.settings import Settings
from citewell.resources.messages import tr

_DOCS = "docs"


class UnknownLibrary(InputError):
    """A request named a library that is not served."""


@dataclass(frozen=True)
class Offer:
    """The `libraries` named, or `docs` as one library of that name. With None and no `docs`, every library."""

    settings: Settings
    docs: Sequence[Path | str] = ()
    libraries: Sequence[str] | None = None

    def names(self) -> list[str]:
        from citewell.engine.library.api import library_names

        if self.docs:
            return [_DOCS]
        named = self.libraries
        return [name for name in library_names() if named is None or any(_alike(name, each) for each in named)]

    def name(self, asked: str | None) -> str:
        """It may be left out where there is only one."""
        names = self.names()
        found = [name for name in names if not asked or _alike(name, asked)]
        if len(found) == 1:
            return found[0]
        if not names:
            raise UnknownLibrary(tr("No library is served. Make one with: citewell add PATH --library NAME"))
        raise UnknownLibrary(tr("Name one of the libraries that are served: {names}.", names=", ".join(names)))

    def arguments(self, name: str) -> dict[str, Any]:
        """What a job takes to work on that library."""
        return {"settings": self.settings, "docs": self.docs, "library": None if self.docs else name}

    def check(self) -> None:
        """So that a mistyped path or name is found at the start, and not by the first request."""
        from citewell.engine.library.api import open_library

        if self.docs and not self.libraries:
            open_library(self.settings, docs=self.docs, embed=False).close()
        for library in self.libraries or ():
            open_library(self.settings, docs=self.docs, library=library, embed=False).close()


def _alike(name: str, asked: str) -> bool:
    return name.casefold() == asked.strip().casefold()
