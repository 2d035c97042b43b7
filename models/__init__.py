"""Language models and encoders: catalogue, download, conversion and runtime.

The names in `__all__` are the `models` command in Python. They load on first use.
"""

import importlib
from typing import TYPE_CHECKING

__all__ = ["check", "export", "found", "get", "import_", "list", "recommend", "remove"]

if TYPE_CHECKING:
    from citewell.models.api import check, export, found, get, import_, list, recommend, remove
else:

    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(importlib.import_module(f"{__name__}.api"), name)
