"""The ways of answering, one to a file."""

import importlib
import pkgutil
from collections.abc import Callable
from functools import cache

from citewell.engine.asking.asked import Asked, Outcome
from citewell.engine.base.errors import InputError
from citewell.resources.messages import tr


@cache
def route_names() -> tuple[str, ...]:
    return tuple(module.name for module in pkgutil.iter_modules(__path__))


def route_named(name: str) -> Callable[[Asked], Outcome]:
    if name not in route_names():
        raise InputError(
            tr("There is no route named {name}. The routes are: {all}.", name=name, all=", ".join(route_names()))
        )
    return importlib.import_module(f"{__name__}.{name}").answer
