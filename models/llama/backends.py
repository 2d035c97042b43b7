"""The code that llama.cpp computes with. In the bundle these are libraries, of which it loads the best that can run."""

import ctypes
import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import llama_cpp

_FOLDER = Path(llama_cpp.__file__).with_name("lib")
_GPU_KINDS = (1, 2)  # Of ggml_backend_dev_type: a card, and an integrated one.


def _function(name: str, result: type | None, *arguments: type) -> Callable[..., Any]:
    # A wheel holds copies of a library under several names, so only llama's own handle leads to those in use.
    names = ("ggml.dll", "ggml-base.dll") if sys.platform == "win32" else ()
    libraries = [*(ctypes.CDLL(str(_FOLDER / each)) for each in names), llama_cpp.llama_cpp._lib]
    return ctypes.CFUNCTYPE(result, *arguments)((name, next(each for each in libraries if hasattr(each, name))))


def _load(folder: Path) -> None:
    _function("ggml_backend_load_all_from_path", None, ctypes.c_char_p)(str(folder).encode())


@cache
def start() -> None:
    """Left to itself, llama.cpp would look for the libraries in the working folder, which may hold anything."""
    if any(_FOLDER.glob("*ggml-cpu-*")):
        _load(_FOLDER)
    llama_cpp.llama_backend_init()


def multiplies_bfloat16() -> bool:
    """Whether the code that was loaded for this processor has instructions for it."""
    start()
    return b"AVX512_BF16 = 1" in llama_cpp.llama_print_system_info()


@cache
def gpus() -> list[str]:
    """Their names. The bundle keeps its GPU libraries apart, so that only this starts a driver."""
    start()
    _load(_FOLDER / "gpu")
    device = _function("ggml_backend_dev_get", ctypes.c_void_p, ctypes.c_size_t)
    kind = _function("ggml_backend_dev_type", ctypes.c_int, ctypes.c_void_p)
    name = _function("ggml_backend_dev_description", ctypes.c_char_p, ctypes.c_void_p)
    devices = map(device, range(_function("ggml_backend_dev_count", ctypes.c_size_t)()))
    return [name(each).decode(errors="replace") for each in devices if kind(each) in _GPU_KINDS]
