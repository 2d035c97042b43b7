"""Quantises a GGUF file with llama.cpp, in a child process that can be stopped."""

import ctypes
import os
from collections.abc import Callable
from pathlib import Path

from citewell.models.child import Channel, Child, ChildDied
from citewell.models.errors import ModelError

QUANTISATIONS = ("Q4_0", "Q4_K_S", "Q4_K_M", "Q5_K_M", "Q6_K", "Q8_0", "F16")


def quantise(source: Path, target: Path, quantisation: str, while_waiting: Callable[[], None]) -> None:
    """`while_waiting` is called several times a second, and may raise to stop the work."""
    child = Child(f"{__name__}:serve")
    try:
        child.send((str(source), str(target), quantisation))
        while True:
            try:
                child.receive(timeout=0.2)
                return
            except TimeoutError:
                while_waiting()
    except ChildDied as death:
        raise ModelError(
            f"llama.cpp could not quantise the model ({death}). Check the free disk space, or get it as a GGUF file."
        ) from None
    finally:
        child.close()


def serve(channel: Channel) -> None:
    import llama_cpp

    source, target, quantisation = channel.receive()
    options = llama_cpp.llama_model_quantize_default_params()
    options.ftype = getattr(llama_cpp, f"LLAMA_FTYPE_MOSTLY_{quantisation}")
    if llama_cpp.llama_model_quantize(os.fsencode(source), os.fsencode(target), ctypes.byref(options)):
        raise SystemExit(1)
    channel.send(None)
