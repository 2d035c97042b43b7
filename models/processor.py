"""Checks that the bundled llama.cpp can run here, since an unknown instruction kills the process."""

import importlib
import platform
import sys

from citewell.models.errors import ModelError
from citewell.resources.messages import tr

NEEDED_FEATURES = ("AVX2", "FMA3", "F16C")


def processor_features() -> dict[str, bool]:
    # NumPy asks the processor itself, the same way on every system.
    return dict(importlib.import_module("numpy._core._multiarray_umath").__cpu_features__)


def require_supported_processor() -> None:
    """Call before loading llama.cpp. An install from source is compiled for its own processor, and always passes."""
    if not getattr(sys, "frozen", False) or platform.machine().lower() not in ("x86_64", "amd64"):
        return
    features = processor_features()
    if not all(features.get(name) for name in NEEDED_FEATURES):
        raise ModelError(
            tr(
                "This computer's processor lacks AVX2, which this build of Citewell needs to run a language "
                "model. Use a newer computer (most since 2015 have it), or install Citewell from source, "
                "which builds for the processor it finds."
            )
        )
