"""The one way to resume: each finished piece of work is saved under everything that it depends on."""

import math
from collections.abc import Callable, Sequence
from typing import Any, Generic, TypeVar

from citewell.engine.base.records import adapter
from citewell.engine.base.store import Cache, key_of

Item = TypeVar("Item")
Result = TypeVar("Result")


class Checkpoints(Generic[Result]):
    """`setup` is what all the results depend on. Those saved before the time `since` are made again.

    They are a `Cache`, so they go with their documents, and what a password protects is never written.
    """

    def __init__(self, shelf: str, kind: type[Result], *setup: Any, since: float = -math.inf) -> None:
        self._store, self._since = Cache(shelf), since
        self._adapter = adapter(kind)
        self._setup = (key_of(*setup),) if setup else ()

    def get(self, *inputs: Any) -> Result | None:
        saved = self._store.get(key_of(*self._setup, *inputs), since=self._since)
        return None if saved is None else self._adapter.validate_python(saved)

    def put(self, result: Result, *inputs: Any) -> Result:
        self._store.put(key_of(*self._setup, *inputs), self._adapter.dump_python(result, mode="json"))
        return result

    def recall(self, work_out: Callable[[], Result], *inputs: Any) -> Result:
        saved = self.get(*inputs)
        return self.put(work_out(), *inputs) if saved is None else saved

    def recall_many(
        self, work_out: Callable[[list[Item]], Sequence[Result]], items: Sequence[Item], key: Callable[[Item], Any]
    ) -> list[Result]:
        """`work_out` gets the items that have no saved result, all at once."""
        saved = [self.get(key(item)) for item in items]
        missing = [item for item, result in zip(items, saved, strict=True) if result is None]
        results = work_out(missing) if missing else ()
        new = iter([self.put(result, key(item)) for item, result in zip(missing, results, strict=True)])
        return [next(new) if result is None else result for result in saved]

    def forget(self, *inputs: Any) -> None:
        self._store.delete(key_of(*self._setup, *inputs))
