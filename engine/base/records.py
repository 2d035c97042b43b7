"""Dataclasses to JSON values and back, through pydantic."""

from collections.abc import Callable
from functools import cache
from typing import Any, Self

import pydantic.fields  # noqa: F401 - Loaded lazily after PySide6, it trips over that library's import hook.
from pydantic import ConfigDict, TypeAdapter

adapter: Callable[[Any], TypeAdapter[Any]] = cache(TypeAdapter)


class Record:
    """A base for dataclasses. Aliases, excluded fields and computed fields give the JSON its shape."""

    __pydantic_config__ = ConfigDict(serialize_by_alias=True, validate_by_name=True)

    def to_dict(self) -> dict[str, Any]:
        return adapter(type(self)).dump_python(self, mode="json")

    @classmethod
    def from_dict(cls, data: dict[str, Any]) -> Self:
        return adapter(cls).validate_python(data)
