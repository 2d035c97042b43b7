"""Builds llama-cpp-python once and keeps the wheel in the user's cache."""

from __future__ import annotations

import contextlib
import hashlib
import os
import platform
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

# The processors that laptops have, from one without SSE4 up. llama.cpp loads the best that can run.
PROCESSOR_VARIANTS = ("x64", "sse42", "haswell", "alderlake", "icelake", "zen4")
# Without a target, the compiler takes the builder's macOS and drops llama.cpp's checks for newer Metal features.
OLDEST_MACOS = "14.0"
LEAN_BUILD = Path(__file__).resolve().with_name("llama_lean.cmake")
COMPILERS = {
    "win32": "Visual Studio's C++ build tools",
    "darwin": "the command line tools (xcode-select --install)",
    "linux": "a C++ compiler (sudo apt install build-essential)",
}


def cache_folder() -> Path:
    if sys.platform == "win32":
        return Path(os.environ.get("LOCALAPPDATA") or Path.home() / "AppData/Local") / "citewell/Cache"
    if sys.platform == "darwin":
        return Path.home() / "Library/Caches/citewell"
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "citewell"


def processor_features() -> str:
    if sys.platform == "darwin":
        return subprocess.check_output(["sysctl", "-n", "machdep.cpu.brand_string"], text=True)
    if sys.platform == "linux":
        for line in Path("/proc/cpuinfo").read_text().splitlines():
            if line.startswith(("flags", "Features")):
                return line
    return platform.processor()


def wheel_folder(version: str, portable: bool) -> Path:
    """A wheel built for another processor dies with an illegal instruction, so the processor is in the key."""
    features = _portable_options() if portable else processor_features()
    recipe = (platform.machine(), platform.libc_ver(), features, os.environ.get("CMAKE_ARGS", ""))
    key = hashlib.sha256(repr(recipe).encode()).hexdigest()[:12]
    return cache_folder() / "wheels" / f"llama-{version}-{'portable' if portable else 'native'}-{key}"


def llama_wheel(python: Path, version: str, portable: bool = False) -> Path:
    """The wheel for this processor or, if `portable`, for any processor of its family and any GPU."""
    if ready := os.environ.get("CITEWELL_LLAMA_WHEEL"):
        return Path(ready)
    folder = wheel_folder(version, portable)
    if not any(folder.glob("*.whl")):
        build(python, version, _portable_options() if portable else {"GGML_NATIVE": "ON"}, folder)
    return next(folder.glob("*.whl"))


def variant_options(variants: Sequence[str]) -> dict[str, str]:
    """Each x86-64 processor's code, and each GPU's, becomes a library that is chosen at run time."""
    return {
        "GGML_NATIVE": "OFF",
        "GGML_BACKEND_DL": "ON",
        "GGML_CPU_ALL_VARIANTS": "ON",
        "CITEWELL_VARIANTS": "|".join(variants),
        "CMAKE_INSTALL_BINDIR": "llama_cpp/lib",
    }


def _portable_options() -> dict[str, str]:
    if sys.platform == "darwin":  # A Mac always gets Metal.
        return {"GGML_NATIVE": "OFF", "CMAKE_OSX_DEPLOYMENT_TARGET": OLDEST_MACOS}
    if platform.machine().lower() not in ("x86_64", "amd64"):
        return {"GGML_NATIVE": "OFF"}
    return {**variant_options(PROCESSOR_VARIANTS), "GGML_VULKAN": "ON"}


def build(python: Path, version: str, options: dict[str, str], folder: Path, **variables: str) -> None:
    """`options` go to CMake, and `variables` into the build's environment."""
    print("Compiling llama.cpp. This takes a few minutes, once.", file=sys.stderr, flush=True)
    options = {"LLAVA_BUILD": "OFF", "CMAKE_PROJECT_llama.cpp_INCLUDE": LEAN_BUILD.as_posix(), **options}
    environment = {
        "CMAKE_BUILD_PARALLEL_LEVEL": str(os.cpu_count() or 1),
        **os.environ,
        **variables,
        # Unlike CMAKE_ARGS, which stays the user's, this is not split at the spaces in a path.
        "SKBUILD_CMAKE_DEFINE": ";".join(f"{name}={value}" for name, value in options.items()),
    }
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder) as staging, _short_temporary_folder() as short:
        # pip's own cache knows nothing of processors, so it must not supply the wheel.
        command = [str(python), "-m", "pip", "wheel", "--no-deps", "--no-cache-dir", "--wheel-dir", staging]
        command += ["--no-binary", "llama-cpp-python", f"llama-cpp-python=={version}"]
        if subprocess.run(command, env=environment | short, stdout=sys.stderr).returncode:
            needed = COMPILERS.get(sys.platform, COMPILERS["linux"])
            needed += " and the Vulkan SDK" if "GGML_VULKAN" in options else ""
            sys.exit(f"llama.cpp could not be built. Check the network, install {needed}, and run this again.")
        built = next(Path(staging).glob("*.whl"))
        built.replace(folder / built.name)


@contextlib.contextmanager
def _short_temporary_folder() -> Iterator[dict[str, str]]:
    """Windows allows a path 259 characters. pip's folders take 70 and llama.cpp's longest name 178, which leaves 11."""
    if not (drive := os.environ.get("SYSTEMDRIVE")):
        yield {}
        return
    folder = Path(drive + os.sep, f"cw{os.getpid() % 10_000}")
    try:
        folder.mkdir()
    except OSError as error:
        print(f"{folder} cannot be made ({error.strerror}), so the build needs long paths enabled.", file=sys.stderr)
        yield {}
        return
    try:
        yield dict.fromkeys(("TMPDIR", "TEMP", "TMP"), str(folder))
    finally:
        shutil.rmtree(folder, ignore_errors=True)
