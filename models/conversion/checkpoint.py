"""Reads a checkpoint folder one tensor at a time, without torch."""

import json
import math
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from citewell.models.errors import ModelError
from citewell.resources.messages import tr

# NumPy has no bfloat16, so those values travel as their raw 16 bits.
STORAGE: dict[str, np.dtype[Any]] = {"F32": np.dtype("<f4"), "F16": np.dtype("<f2"), "BF16": np.dtype("<u2")}
SHARD_INDEX = "model.safetensors.index.json"


@dataclass(frozen=True)
class Tensor:
    name: str
    dtype: str
    shape: tuple[int, ...]
    file: Path
    offset: int

    @property
    def size(self) -> int:
        return math.prod(self.shape) * STORAGE[self.dtype].itemsize

    def read(self) -> NDArray[Any]:
        values = np.fromfile(self.file, STORAGE[self.dtype], math.prod(self.shape), offset=self.offset)
        return values.reshape(self.shape)

    def read_floats(self) -> NDArray[np.float32]:
        values = self.read()
        if self.dtype == "BF16":
            return (values.astype(np.uint32) << 16).view(np.float32)
        return values.astype(np.float32)


def read_json(path: Path, required: bool = True) -> dict[str, Any]:
    if not path.is_file():
        if required:
            raise ModelError(
                tr("{folder} has no {name}. Copy the model's whole folder.", folder=path.parent, name=path.name)
            )
        return {}
    try:
        content = json.loads(path.read_text(encoding="utf-8-sig"))
    except ValueError:
        content = None
    if not isinstance(content, dict):
        raise _damaged(path)
    return content


def list_tensors(folder: Path) -> list[Tensor]:
    shards = sorted(set(read_json(folder / SHARD_INDEX, required=False).get("weight_map", {}).values()))
    files = [folder / shard for shard in shards] or sorted(folder.glob("model*.safetensors"))
    if not files:
        raise ModelError(
            tr("{folder} has no model.safetensors. Get the model in safetensors or GGUF form.", folder=folder)
        )
    return [tensor for file in files for tensor in _tensors_in(file)]


def _tensors_in(file: Path) -> list[Tensor]:
    if not file.is_file():
        raise ModelError(
            tr("{parent} has no {name}. Copy the model's whole folder.", parent=file.parent, name=file.name)
        )
    file_size = file.stat().st_size
    with file.open("rb") as stream:
        start = 8 + int.from_bytes(stream.read(8), "little")
        if start > file_size:
            raise _damaged(file)
        try:
            tensors = [
                Tensor(name, entry["dtype"], tuple(entry["shape"]), file, start + entry["data_offsets"][0])
                for name, entry in json.loads(stream.read(start - 8)).items()
                if name != "__metadata__"
            ]
        except (ValueError, KeyError, TypeError, AttributeError):
            raise _damaged(file) from None
    for tensor in tensors:
        if tensor.dtype not in STORAGE:
            raise ModelError(
                tr(
                    "{file} is already quantised ({dtype}). Import the model's 16-bit checkpoint.",
                    file=file,
                    dtype=tensor.dtype,
                )
            )
        if tensor.offset + tensor.size > file_size:
            raise _damaged(file)
    return tensors


def _damaged(path: Path) -> ModelError:
    return ModelError(tr("{path} is damaged or cut short. Download or copy it again.", path=path))
