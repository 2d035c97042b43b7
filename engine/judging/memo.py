"""Keeps what scoring has worked out, so that nothing is judged or embedded twice."""

from collections.abc import Callable
from typing import Any

from citewell.engine.base.store import Store, key_of

SCORING_VERSION = 3
"""Raised whenever a metric's value changes for the same texts."""


class Memo:
    """With `fresh`, it trusts only what it has stored itself."""

    def __init__(self, fresh: bool = False) -> None:
        self._store = Store("scoring")
        self._written: set[str] | None = set() if fresh else None

    def get(self, *inputs: Any) -> Any:
        key = key_of(*inputs)
        return self._store.get(key) if self._written is None or key in self._written else None

    def put(self, value: Any, *inputs: Any) -> None:
        key = key_of(*inputs)
        self._store.put(key, value)
        if self._written is not None:
            self._written.add(key)

    def recall(self, work_out: Callable[[], Any], *inputs: Any) -> Any:
        value = self.get(*inputs)
        if value is None:
            value = work_out()
            self.put(value, *inputs)
        return value
