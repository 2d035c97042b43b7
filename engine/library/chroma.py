"""A Chroma collection that mirrors one cut's vectors, and can always be rebuilt from them.

Chroma is not safe across processes, so every use holds a lock, and a client is reopened after
another process has written. A state file, absent during a write, shows whether one was cut short.
"""

import contextlib
import functools
import heapq
import itertools
import json
import secrets
import shutil
from collections.abc import Callable, Collection, Iterator, Sequence
from pathlib import Path
from typing import Any, Protocol

import numpy as np
from filelock import FileLock
from numpy.typing import NDArray

from citewell.engine.base.files import DiskFull, delete_all, is_disk_full, let_c_libraries_open, write_atomically

_BATCH = 1000
_OPEN_CLIENTS = 6
_LEAST_ROOM = 5_000_000
_clients: dict[Path, tuple[dict[str, Any], Any, Any]] = {}


class Truth(Protocol):
    """Where the vectors really live."""

    def revision(self) -> int: ...
    def embedded_passages(self) -> dict[int, int]: ...
    def vectors(self, passages: Sequence[int]) -> dict[int, NDArray[np.float32]]: ...


def close_clients(under: Path) -> None:
    for folder in [folder for folder in _clients if folder.is_relative_to(under)]:
        with contextlib.suppress(Exception):
            _clients.pop(folder)[1].close()


def delete_mirrors(under: Path) -> None:
    """Chroma only marks a vector as deleted, so after a removal each mirror is made anew."""
    for folder in under.glob("*/"):
        with FileLock(folder / "lock"):
            close_clients(folder)
            delete_all(path for path in folder.iterdir() if path.name != "lock")


def blank_unused_indexes(under: Path) -> None:
    """For mirrors that an earlier release made."""
    for folder in under.glob("*/"):
        with FileLock(folder / "lock"):
            _blank_unused_index(folder)


def _blank_unused_index(folder: Path) -> None:
    """Chroma fills a new index's files from uninitialised memory, which may hold any text that was read.

    They are not used until it first saves the index, at 1,000 vectors, and that overwrites them.
    """
    for path in (path for name in ("data_level0.bin", "length.bin") for path in folder.glob(f"*/*/{name}")):
        if not path.with_name("index_metadata.pickle").exists() and (content := path.read_bytes()).strip(b"\0"):
            with path.open("rb+") as file:
                file.write(bytes(len(content)))


class ExactSearch:
    """Stands in for the mirror in a small library, and while protected text is in memory, which Chroma could write."""

    def __init__(self, truth: Truth) -> None:
        self._truth = truth

    def sync(self) -> None:
        pass

    def nearest(self, vector: NDArray[np.float32], limit: int, documents: Collection[int] = ()) -> list[int]:
        held = self._truth.embedded_passages()
        vectors = self._truth.vectors(
            [each for each, document in held.items() if not documents or document in documents]
        )
        return heapq.nlargest(limit, vectors, key=lambda passage: float(vectors[passage] @ vector))


class ChromaMirror:
    def __init__(self, folder: Path, truth: Truth) -> None:
        self._folder, self._truth = folder, truth
        self._state_file = folder / "state.json"

    def sync(self) -> None:
        self._use(lambda collection: None)

    def nearest(self, vector: NDArray[np.float32], limit: int, documents: Collection[int] = ()) -> list[int]:
        where = {"document": {"$in": list(documents)}} if documents else None
        found = self._use(
            lambda collection: collection.query(query_embeddings=[vector], n_results=limit, where=where, include=[])
        )
        return [int(identity) for identity in found["ids"][0]]

    def _use(self, action: Callable[[Any], Any]) -> Any:
        self._folder.mkdir(parents=True, exist_ok=True)
        with FileLock(self._folder / "lock"), contextlib.ExitStack() as afterwards:
            afterwards.callback(_blank_unused_index, self._folder)
            try:
                return action(self._current())
            except Exception:  # Chroma reports damage in many ways, and rebuilding cures them all.
                self._state_file.unlink(missing_ok=True)
            try:
                return action(self._current())
            except Exception as error:
                if is_disk_full(error) or shutil.disk_usage(self._folder).free < _LEAST_ROOM:
                    raise DiskFull.at(self._folder) from error
                raise

    def _current(self) -> Any:
        state = json.loads(self._state_file.read_text()) if self._state_file.exists() else self._start_afresh()
        if self._folder not in _clients or _clients[self._folder][0] != state:
            close_clients(self._folder)
            while len(_clients) >= _OPEN_CLIENTS:
                close_clients(next(iter(_clients)))
            _clients[self._folder] = (state, *_open(self._folder / state["folder"]))
        state, _, collection = _clients[self._folder]
        revision = self._truth.revision()
        if state["revision"] != revision or collection.count() != state["count"]:
            self._state_file.unlink(missing_ok=True)
            state.update(revision=revision, count=self._update(collection))
            write_atomically(self._state_file, json.dumps(state))
        return collection

    def _start_afresh(self) -> dict[str, Any]:
        close_clients(self._folder)
        for old in self._folder.glob("*/"):
            shutil.rmtree(old, ignore_errors=True)
        # A new name each time: Chroma remembers a path's collections for the life of the process.
        return {"folder": secrets.token_hex(4), "revision": None, "count": 0}

    def _update(self, collection: Any) -> int:
        wanted = self._truth.embedded_passages()
        held = {
            int(identity)
            for offset in range(0, collection.count(), _BATCH * 10)
            for identity in collection.get(include=[], limit=_BATCH * 10, offset=offset)["ids"]
        }
        for batch in _batches(held - wanted.keys()):
            collection.delete(ids=[str(identity) for identity in batch])
        for batch in _batches(wanted.keys() - held):
            if vectors := self._truth.vectors(batch):
                collection.add(
                    ids=[str(identity) for identity in vectors],
                    embeddings=np.stack(list(vectors.values())),
                    metadatas=[{"document": wanted[identity]} for identity in vectors],
                )
        return int(collection.count())


def _open(folder: Path) -> tuple[Any, Any]:
    chromadb = _chromadb()
    let_c_libraries_open(folder)
    client = chromadb.PersistentClient(folder, chromadb.Settings(anonymized_telemetry=False))
    configuration = {"hnsw": {"space": "cosine", "ef_search": 200}}
    return client, client.get_or_create_collection("passages", configuration=configuration, embedding_function=None)


@functools.cache
def _chromadb() -> Any:
    """Chroma takes settings from the environment, and from any `.env` in the working folder, even as it is imported.

    They could crash it, or send it to a server. So its settings get a base class that reads neither.
    """
    import pydantic_settings

    class OnlyArguments(pydantic_settings.BaseSettings):
        def __init__(self, **values: Any) -> None:
            super().__init__(**values, _env_file=None, _env_prefix=secrets.token_hex(8))

    usual, vars(pydantic_settings)["BaseSettings"] = pydantic_settings.BaseSettings, OnlyArguments
    try:
        import chromadb
    finally:
        vars(pydantic_settings)["BaseSettings"] = usual
    return chromadb


def _batches(identities: Collection[int]) -> Iterator[list[int]]:
    ordered = iter(sorted(identities))
    while batch := list(itertools.islice(ordered, _BATCH)):
        yield batch
