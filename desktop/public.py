"""`api.validate` names `citewell.validate` without loading it. Only the worker that runs it does."""

from collections.abc import Callable
from dataclasses import dataclass
from operator import attrgetter
from typing import TYPE_CHECKING, Any, ParamSpec

import citewell

P = ParamSpec("P")
"""Lets mypy check the arguments that are sent with a name. They go by keyword."""


@dataclass(frozen=True)
class Name:
    _dotted: str

    def __getattr__(self, name: str) -> "Name":
        if name.startswith("_"):
            raise AttributeError(name)
        return Name(f"{self._dotted}.{name}".lstrip("."))

    def __str__(self) -> str:
        return self._dotted


def loaded(function: Callable[..., Any] | Name) -> Callable[..., Any]:
    return attrgetter(str(function))(citewell) if isinstance(function, Name) else function


if TYPE_CHECKING:
    import citewell as api
else:
    api = Name("")

__all__ = ["Name", "P", "api", "loaded"]
