"""Quantises a GGUF file with llama.cpp, in a child process that can be stopped."""

import ctypes
import os
from collections.abc import Callable
from pathlib import Path

from citewell.models.child import ChildDied, call_in_child
from citewell.models.errors import ModelError
from citewell.models.sdk_paths import drop_stale_sdk_paths
from citewell.resources.messages import tr

QUANTISATIONS = ("Q4_0", "Q4_K_S", "Q4_K_M", "Q5_K_M", "Q6_K", "Q8_0", "F16")


def quantise(source: Path, target: Path, quantisation: str, while_waiting: Callable[[], None]) -> None:
    """`while_waiting` is called several times a second, and may raise to stop the work."""
    try:
        call_in_child(_quantise, source, target, quantisation, while_waiting=while_waiting)
    except ChildDied as death:
        raise ModelError(
            tr(
                "llama.cpp could not quantise the model ({reason}). Check the free disk space, or get it as a "
                "GGUF file.",
                reason=death,
            )
        ) from None


def _quantise(source: Path, target: Path, quantisation: str) -> None:
    drop_stale_sdk_paths()
    import llama_cpp

    options = llama_cpp.llama_model_quantize_default_params()
    options.ftype = getattr(llama_cpp, f"LLAMA_FTYPE_MOSTLY_{quantisation}")
    if llama_cpp.llama_model_quantize(os.fsencode(source), os.fsencode(target), ctypes.byref(options)):
        raise SystemExit(1)
