"""Evaluated tokens that are kept outside llama.cpp's cache, where they would slow every other prompt."""

import contextlib
import hashlib
import os
from collections.abc import Sequence
from pathlib import Path

from citewell.models.paths import data_folder

Tokens = tuple[int, ...]

STATE_VERSION = 2
"""Raise it when the states saved so far cannot be trusted. They are then never read, and make room for new ones."""
_MOST_PARKED = 3
_MOST_BYTES_ON_DISK = 600_000_000


class Parked(dict[Tokens, bytearray]):
    """The last few long prompts, in memory only, since they hold the user's text."""

    def __init__(self, most_tokens: int) -> None:
        self._most_tokens = most_tokens

    def holds(self, tokens: Tokens) -> bool:
        return any(each[: len(tokens)] == tokens for each in self)

    def make_room(self, length: int) -> None:
        while self and (len(self) >= _MOST_PARKED or sum(map(len, self)) + length > self._most_tokens):
            del self[next(iter(self))]


class SavedStarts:
    """The instructions and examples that open a prompt, on disk, so that a new process need not evaluate them."""

    def __init__(self, *maker: object) -> None:
        """`maker` is all that a state depends on besides its tokens."""
        self._maker, self._folder = (STATE_VERSION, *maker), data_folder() / "prompt-starts"

    def holds(self, tokens: Sequence[int]) -> bool:
        return self._file(tokens).exists()

    def read(self, tokens: Sequence[int]) -> bytearray | None:
        try:
            os.utime(self._file(tokens))
            return bytearray(self._file(tokens).read_bytes())
        except OSError:  # Another process made room.
            return None

    def write(self, tokens: Sequence[int], state: bytearray) -> None:
        """A full disk only costs time."""
        unfinished = self._folder / f"{os.getpid()}.new"
        with contextlib.suppress(OSError):
            self._folder.mkdir(parents=True, exist_ok=True)
            size = len(state)
            for old in sorted(self._folder.iterdir(), key=lambda file: -file.stat().st_mtime):
                if (size := size + old.stat().st_size) > _MOST_BYTES_ON_DISK:
                    old.unlink()
            try:
                unfinished.write_bytes(state)
                unfinished.replace(self._file(tokens))
            finally:
                unfinished.unlink(missing_ok=True)

    def forget(self, tokens: Sequence[int]) -> None:
        with contextlib.suppress(OSError):
            self._file(tokens).unlink()

    def _file(self, tokens: Sequence[int]) -> Path:
        return self._folder / hashlib.sha256(repr((self._maker, tuple(tokens))).encode()).hexdigest()[:32]
