"""Guards llama-cpp-python against the variables that an uninstalled GPU toolkit leaves behind."""

import os
from pathlib import Path


def drop_stale_sdk_paths() -> None:
    """Call it before importing llama_cpp, which on Windows opens these folders and fails if one is missing."""
    for name in ("CUDA_PATH", "HIP_PATH"):
        root = Path(os.environ.get(name, ""))
        if not (root.is_absolute() and (root / "bin").is_dir() and (root / "lib").is_dir()):
            os.environ.pop(name, None)
