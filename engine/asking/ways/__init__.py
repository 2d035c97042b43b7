"""The ways of answering, one to a file. Each finds its evidence, has the model read it, and works out the rest."""

import importlib
import pkgutil
from functools import cache
from typing import Protocol, cast

from citewell.engine.asking.asked import Asked, Draft, Plan
from citewell.engine.base.errors import InputError
from citewell.engine.evidence.types import Search
from citewell.resources.messages import tr

DEFAULT = "read"
"""The way that applies to any question, and takes those that another way passes on."""


class Way(Protocol):
    def applies(self, asked: Asked, search: Search) -> bool:
        """Whether the library and the conversation allow it. The question's wording is not for a way to judge."""

    def answer(self, asked: Asked, plan: Plan) -> Draft | None:
        """None passes the question on."""


@cache
def way_names() -> tuple[str, ...]:
    return tuple(module.name for module in pkgutil.iter_modules(__path__))


def way_named(name: str) -> Way:
    if name not in way_names():
        raise InputError(
            tr("There is no route named {name}. The routes are: {all}.", name=name, all=", ".join(way_names()))
        )
    return cast(Way, importlib.import_module(f"{__name__}.{name}"))
