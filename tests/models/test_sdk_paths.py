import ctypes
import os
import sys

import pytest
from llama_cpp._ctypes_extensions import load_shared_library

from citewell.models.sdk_paths import drop_stale_sdk_paths


@pytest.mark.parametrize(("stale", "whole"), [("CUDA_PATH", "HIP_PATH"), ("HIP_PATH", "CUDA_PATH")])
def test_llama_cpp_loads_on_windows_after_a_toolkit_was_removed(tmp_path, monkeypatch, stale, whole):
    for folder in ("bin", "lib"):
        (tmp_path / folder).mkdir()
    (tmp_path / "llama.dll").touch()
    with monkeypatch.context() as windows:
        windows.setattr(sys, "platform", "win32")
        windows.setattr(os, "add_dll_directory", os.listdir, raising=False)  # Both fail on a missing folder.
        windows.setattr(ctypes, "CDLL", lambda path, **options: "loaded")
        for name, value in ((stale, tmp_path / "gone"), (whole, tmp_path), ("PATH", "")):
            windows.setenv(name, str(value))
        with pytest.raises(FileNotFoundError, match="gone"):
            load_shared_library("llama", tmp_path)
        drop_stale_sdk_paths()
        assert load_shared_library("llama", tmp_path) == "loaded"
        assert os.environ[whole] == str(tmp_path)
