"""Runs Windows Python under Wine on Debian, as a user named Jānis Bērziņš. Needs root, the first time, and micromamba.

    python3 scripts/wine.py -m pytest -q
    python3 scripts/wine.py scripts/build_bundle.py --ready

The arguments go to Python, in this checkout. The test bed is set up as far as it is missing, in the user's cache.
"""

from __future__ import annotations

import os
import shutil
import subprocess
import sys
from pathlib import Path

import llama_wheel
import system_packages
from environment import LOCK, ROOT, hand_over, locked_versions, say

BED = llama_wheel.cache_folder() / "wine"
PREFIX = BED / "prefix"
PYTHON = PREFIX / "drive_c" / "Python311"
SYSTEM = PREFIX / "drive_c" / "windows" / "system32"
PACKAGES = ["wine", "wine64", "g++-mingw-w64-x86-64-posix", "xauth", "xvfb"]
MINGW = "x86_64-w64-mingw32"
# Newer ones want the icuuc.dll of Windows, which Wine 8 lacks.
OLDER_QT = {"pyside6-essentials": "6.8.3", "shiboken6": "6.8.3"}
# Encoders are exported on the host, and llama.cpp is compiled there.
LEFT_OUT = "sentence-transformers\nllama-cpp-python\n"
# Rust's libraries, Chroma among them, take random bytes from a function that Wine 8 lacks.
PROCESS_PRNG = """
#include <windows.h>
#include <ntsecapi.h>
__declspec(dllexport) BOOL WINAPI ProcessPrng(PBYTE data, SIZE_T size) { return RtlGenRandom(data, size); }
"""
# Qt asks Windows' UISettings for the accent colour, and aborts if there is no such class.
ACCENT_COLOUR = """
static long query(void *self, void *name, void **found) { *found = self; return 0; }
static long count(void *self) { return 1; }
static long colour(void *self, int kind, unsigned *bgra) { *bgra = 0xD77800FF; return 0; }
static void *settings_methods[] = {query, count, count, 0, 0, 0, colour}, *settings = settings_methods;
static long activate(void *self, void **made) { *made = &settings; return 0; }
static void *factory_methods[] = {query, count, count, 0, 0, 0, activate}, *factory = factory_methods;
__declspec(dllexport) long DllGetActivationFactory(void *name, void **found) { *found = &factory; return 0; }
"""


def windows_path(path: Path) -> str:
    return "Z:" + str(path).replace("/", "\\")


def variables() -> dict[str, str]:
    test_models = Path(os.environ.get("CITEWELL_TEST_MODELS") or llama_wheel.cache_folder() / "test-models")
    return {
        "WINEPREFIX": str(PREFIX),
        "WINEDEBUG": "-all",
        # numpy, onnxruntime and Chroma need Microsoft's runtimes. Wine would offer to download .NET and a browser.
        "WINEDLLOVERRIDES": "ucrtbase,msvcp140=n,b;mscoree=;mshtml=",
        "WINEPATH": r"C:\Python311;C:\Python311\Library\bin;C:\Python311\Scripts",
        "USER": "Jānis Bērziņš",
        "LC_ALL": "C.UTF-8",
        "CITEWELL_LLAMA_WHEEL": windows_path(_windows_wheel()),
        "CITEWELL_MODELS": windows_path(test_models),
        "CITEWELL_TEST_MODELS": windows_path(test_models),
        "TESSDATA_PREFIX": windows_path(next(Path("/usr/share/tesseract-ocr").glob("*/tessdata"))),
    }


def set_up() -> None:
    system_packages.install(for_tests=False, more=PACKAGES)
    sources = (LOCK, ROOT / "pyproject.toml", Path(__file__))
    stamp, recipe = BED / "recipe", b"".join(map(Path.read_bytes, sources)) + bytes(ROOT)
    if stamp.exists() and stamp.read_bytes() == recipe:
        return
    if not (PYTHON / "python.exe").exists():
        _install_windows()
    for name, source in {"bcryptprimitives.dll": PROCESS_PRNG, "Windows.UI.ViewManagement.dll": ACCENT_COLOUR}.items():
        _run(f"{MINGW}-gcc", "-shared", "-o", SYSTEM / name, "-xc", "-", text=source)
    _install_libraries()
    stamp.write_bytes(recipe)


def _run(*command: str | Path, text: str = "") -> None:
    environment = os.environ | variables()
    done = subprocess.run(command, cwd=ROOT, env=environment, input=text, errors="replace", capture_output=True)
    if done.returncode:
        sys.exit(f"{done.stdout}{done.stderr}{command[0]} failed, for the reason above.")


def _install_windows() -> None:
    say("Installing Wine's Windows, and Python in it.")
    PREFIX.mkdir(parents=True, exist_ok=True)
    _run("xvfb-run", "--auto-servernum", "wine", "winecfg", "-v", "win10")
    _run("micromamba", "create", "--yes", "--platform", "win-64", "-p", PYTHON, "-c", "conda-forge", "python=3.11")
    shutil.copy(PYTHON / "ucrtbase.dll", SYSTEM)
    shutil.copy("/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf", SYSTEM.with_name("Fonts"))


def _install_libraries() -> None:
    """By uv on the host, which unlike pip can choose another system's dependencies."""
    say("Installing Citewell's libraries for Windows.")
    _run(sys.executable, "-m", "pip", "install", "--quiet", "--upgrade", "--target", BED / "uv", "uv")
    versions, excludes = BED / "versions.txt", BED / "excludes.txt"
    versions.write_text("".join(f"{name}=={version}\n" for name, version in (locked_versions() | OLDER_QT).items()))
    excludes.write_text(LEFT_OUT)
    install: list[str | Path] = [BED / "uv" / "bin" / "uv", "pip", "install", "--quiet"]
    install += ["--target", PYTHON / "Lib" / "site-packages"]
    install += ["--python-platform", "x86_64-pc-windows-msvc", "--python-version", "3.11", "--constraints", versions]
    _run(*install, _windows_wheel(), "pip", "setuptools")
    _run(*install, "--excludes", excludes, "--requirements", "pyproject.toml", "--extra", "dev", "--extra", "bundle")
    (PYTHON / "Scripts").mkdir(exist_ok=True)
    shutil.copy(PYTHON / "Lib" / "site-packages" / "bin" / "monty.exe", PYTHON / "Scripts")
    pip: list[str | Path] = ["wine", PYTHON / "python.exe", "-m", "pip", "install", "--quiet", "--no-index"]
    _run(*pip, "--no-deps", "--no-build-isolation", "--editable", ".")


def _windows_wheel() -> Path:
    """Cross-compiled, since Visual Studio does not run under Wine. Two variants show that one is chosen."""
    version = locked_versions()["llama-cpp-python"]
    folder = BED / f"llama-{version}"
    if not any(folder.glob("*.whl")):
        # MinGW does not align the stack for AVX, and its headers lack what Windows 10 added.
        flags = "-Wa,-muse-unaligned-vector-move -D_WIN32_WINNT=0x0601"
        options = {
            **llama_wheel.variant_options(("sse42", "haswell")),
            "GGML_OPENMP": "OFF",
            "CMAKE_SYSTEM_NAME": "Windows",
            "CMAKE_SYSTEM_PROCESSOR": "AMD64",
        }
        compiler = {"CC": f"{MINGW}-gcc-posix", "CXX": f"{MINGW}-g++-posix", "CFLAGS": flags, "CXXFLAGS": flags}
        target = {"LDFLAGS": "-static -s -Wl,--exclude-libs,ALL", "_PYTHON_HOST_PLATFORM": "win-amd64"}
        llama_wheel.build(Path(sys.executable), version, options, folder, **compiler, **target)
    return next(folder.glob("*.whl"))


def main() -> None:
    set_up()
    os.environ.update(variables())
    os.chdir(ROOT)
    # Through a pipe, since under Wine Python cannot start with its output sent to a file.
    script = 'set -o pipefail; echo | xvfb-run --auto-servernum -s "-screen 0 1366x768x24" wine "$@" 2>&1 | cat'
    hand_over(["/bin/bash", "-c", script, "bash", PYTHON / "python.exe", *sys.argv[1:]])


if __name__ == "__main__":
    main()
