"""Tells a whole GGUF language model from anything else, by its header.

The gguf package's reader builds an array for every token, which takes many seconds on a large vocabulary.
"""

import math
import mmap
import struct
from pathlib import Path
from typing import Any

from citewell.models.errors import ModelError
from citewell.resources.messages import tr

MAGIC = b"GGUF"
_SCALARS = {0: "B", 1: "b", 2: "H", 3: "h", 4: "I", 5: "i", 6: "f", 7: "?", 10: "Q", 11: "q", 12: "d"}
_STRING, _ARRAY = 8, 9


def starts_like_gguf(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(len(MAGIC)) == MAGIC


def check_language_model(path: Path) -> None:
    """Raises ModelError unless `path` is a language model in one whole GGUF file."""
    if not starts_like_gguf(path):
        raise ModelError(tr("{path} is not a GGUF model. Choose a .gguf file, or download it again.", path=path))
    damaged = ModelError(tr("{path} is damaged or cut short. Download or copy it again.", path=path))
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
        try:
            metadata, expected_size = _Header(data).read()
        except (struct.error, KeyError, OverflowError, TypeError, ZeroDivisionError, RecursionError):
            raise damaged from None
        if expected_size > len(data):
            raise damaged
    if metadata.get("split.count", 1) > 1:
        raise ModelError(
            tr("{path} is one part of a split model. Join the parts with llama.cpp's llama-gguf-split.", path=path)
        )
    encoder = metadata.get(f"{metadata.get('general.architecture')}.attention.causal") is False
    if encoder or "tokenizer.ggml.tokens" not in metadata:
        raise ModelError(
            tr("{path} is a GGUF file but not a language model. Choose a chat or instruct model.", path=path)
        )


class _Header:
    def __init__(self, data: mmap.mmap) -> None:
        self._data = data
        self._position = len(MAGIC)

    def read(self) -> tuple[dict[str, Any], int]:
        """The metadata, with None for arrays, and the size that the tensors give the file."""
        from gguf import GGML_QUANT_SIZES

        _version, tensor_count, key_count = self._unpack("IQQ")
        metadata = {self._text(): self._value(self._unpack("I")[0]) for _ in range(key_count)}
        data_size = 0
        for _ in range(tensor_count):
            self._text()
            shape = self._unpack(f"{self._unpack('I')[0]}Q")
            tensor_type, offset = self._unpack("IQ")
            block_length, block_bytes = GGML_QUANT_SIZES.get(tensor_type, (1, 0))
            data_size = max(data_size, offset + math.prod(shape) // block_length * block_bytes)
        padding = -self._position % metadata.get("general.alignment", 32)
        return metadata, self._position + padding + data_size

    def _unpack(self, layout: str) -> tuple[Any, ...]:
        values = struct.unpack_from(f"<{layout}", self._data, self._position)
        self._position += struct.calcsize(f"<{layout}")
        return values

    def _text(self) -> str:
        (length,) = self._unpack("Q")
        return str(self._unpack(f"{length}s")[0], errors="replace")

    def _value(self, value_type: int) -> Any:
        if value_type == _STRING:
            return self._text()
        if value_type != _ARRAY:
            return self._unpack(_SCALARS[value_type])[0]
        item_type, count = self._unpack("IQ")
        if item_type in _SCALARS:
            self._position += count * struct.calcsize(f"<{_SCALARS[item_type]}")
        else:
            for _ in range(count):
                self._value(item_type)
        return None
