"""Language models and encoders: catalogue, download, conversion and runtime.

`get`, `list`, `import_`, `export`, `remove` and `recommend` are the `models` command in Python. They load on first use.
"""

import importlib
from typing import Any


def __getattr__(name: str) -> Any:
    if name not in ("get", "list", "import_", "export", "remove", "recommend"):
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(f"{__name__}.api"), name)
