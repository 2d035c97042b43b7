"""The Debian and Ubuntu packages that pip cannot supply, and the llama-server that the tests talk to."""

from __future__ import annotations

import importlib.util
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from llama_wheel import cache_folder

COMPILER = ["build-essential"]
WINDOW = [
    "fonts-dejavu-core",
    "libdbus-1-3",
    "libegl1",
    "libfontconfig1",
    "libgl1",
    "libglib2.0-0",
    "libxcb-cursor0",
    "libxcb-icccm4",
    "libxcb-keysyms1",
    "libxcb-shape0",
    "libxcb-xkb1",
    "libxkbcommon-x11-0",
]
OCR = ["tesseract-ocr-eng", "tesseract-ocr-lav"]
TESTS = ["libreoffice-calc", "libreoffice-writer", "xauth", "xdotool", "xvfb"]
VULKAN = ["glslc", "libvulkan-dev", "spirv-headers"]
LLAMA_SERVER = "llama.cpp=9222=cpu*"


def missing(for_tests: bool, more: Sequence[str] = ()) -> list[str]:
    listing = subprocess.check_output(["dpkg-query", "-W", "-f", "${db:Status-Abbrev} ${Package} ${Provides}\n"])
    present = {
        name for line in listing.decode().splitlines() if line[1:2] == "i" for name in re.split("[ ,]+", line[3:])
    }
    wanted = [*COMPILER, *WINDOW, *OCR, *(TESTS if for_tests else []), *more]
    if importlib.util.find_spec("ensurepip") is None:
        wanted.append("python3-venv")
    return [name for name in wanted if name not in present]


def install(for_tests: bool, more: Sequence[str] = ()) -> None:
    """Installs what is missing: at once as root, with consent at a terminal, and otherwise only says how."""
    if sys.platform != "linux" or not (shutil.which("apt-get") and shutil.which("dpkg-query")):
        return
    packages = missing(for_tests, more)
    if not packages:
        return
    command = ["apt-get", "install", "--yes", "--no-install-recommends", *packages]
    as_root = [] if os.geteuid() == 0 else ["sudo"]
    print(f"Citewell needs some system packages:\n  {' '.join([*as_root, *command])}", file=sys.stderr, flush=True)
    if as_root and not _user_agrees():
        return
    environment = {**os.environ, "DEBIAN_FRONTEND": "noninteractive"}
    subprocess.run([*as_root, "apt-get", "update", "--quiet"], stdout=sys.stderr)
    if subprocess.run([*as_root, *command], stdout=sys.stderr, env=environment).returncode:
        sys.exit("The system packages could not be installed, for the reason above.")


def install_llama_server() -> Path | None:
    """From conda-forge into the user's cache. None where micromamba is missing or fails."""
    folder = cache_folder() / re.sub(r"\W+", "-", LLAMA_SERVER).strip("-")
    program = folder / "bin" / "llama-server"
    if not program.exists() and shutil.which("micromamba"):
        command = ["micromamba", "create", "--yes", "--quiet", "--prefix", str(folder), "--channel", "conda-forge"]
        subprocess.run([*command, LLAMA_SERVER], stdout=sys.stderr)
    return program if program.exists() else None


def _user_agrees() -> bool:
    if not (sys.stdin.isatty() and shutil.which("sudo")):
        return False
    print("Run that now? [Y/n] ", end="", file=sys.stderr, flush=True)
    return input().strip().lower() in ("", "y", "yes")


if __name__ == "__main__":
    if sys.argv[1:] == ["llama-server"]:
        print(install_llama_server() or "")
    else:
        install(for_tests=True)
