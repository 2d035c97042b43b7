"""Sets up .venv with the locked versions. Uses the standard library alone, and is instant when up to date."""

from __future__ import annotations

import hashlib
import json
import os
import platform
import shutil
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

import llama_wheel
import system_packages

ROOT = Path(__file__).resolve().parent.parent
LOCK = ROOT / "requirements.lock"
VENV = ROOT / ".venv"
OLDEST_PYTHON = (3, 11)
TORCH_CPU_INDEX = "https://download.pytorch.org/whl/cpu"
# Those that are too large to build, and the last to get wheels for a new Python or system.
COMPILED_LIBRARIES = (
    "chromadb",
    "numpy",
    "onnx",
    "onnxruntime",
    "pymupdf",
    "PySide6-Essentials",
    "scipy",
    "tokenizers",
)
PACKAGE_FOLDERS = {"api": ".", "desktop": "desktop", "engine": "engine", "models": "models", "resources": "resources"}


def program(name: str, venv: Path = VENV) -> Path:
    return venv / "Scripts" / f"{name}.exe" if os.name == "nt" else venv / "bin" / name


def locked_versions() -> dict[str, str]:
    return dict(line.split("==") for line in LOCK.read_text().splitlines() if line and not line.startswith("#"))


def set_up(extras: Sequence[str] = ()) -> None:
    """Installs Citewell from this checkout, with the named extras of pyproject.toml."""
    if sys.version_info < OLDEST_PYTHON:
        sys.exit(
            "Citewell needs Python {}.{}, or a newer one for which its libraries have wheels.".format(*OLDEST_PYTHON)
        )
    stamp_file = VENV / "citewell-setup.json"
    stamp = json.loads(stamp_file.read_text()) if stamp_file.exists() and program("python").exists() else {}
    recipe = _recipe()
    if stamp.get("recipe") == recipe and set(extras) <= set(stamp["extras"]):
        return
    extras = sorted({*extras, *stamp.get("extras", ())})
    system_packages.install(for_tests="dev" in extras)
    stamp_file.unlink(missing_ok=True)
    create(VENV)
    say("Installing Citewell and its libraries.")
    pip(VENV, "install", "--constraint", LOCK, "--editable", f".[{','.join(extras)}]" if extras else ".")
    stamp_file.with_suffix(".new").write_text(json.dumps({"recipe": recipe, "extras": extras}))
    stamp_file.with_suffix(".new").replace(stamp_file)


def create(venv: Path) -> None:
    """A virtual environment with the two libraries that plain pip would get wrong: torch and llama.cpp."""
    if not (program("python", venv).exists() and program("pip", venv).exists()):
        say(f"Creating {venv}.")
        if subprocess.run([sys.executable, "-m", "venv", venv], stdout=sys.stderr).returncode:
            sys.exit("Python could not create a virtual environment. On Debian or Ubuntu, install python3-venv.")
    _install_compiled_libraries(venv)
    _install_torch(venv)
    wheel = llama_wheel.llama_wheel(program("python", venv), locked_versions()["llama-cpp-python"])
    pip(venv, "install", "--no-deps", "--force-reinstall", wheel)


def pip(venv: Path, *arguments: str | Path) -> None:
    if subprocess.run([*_pip_command(venv), *arguments], cwd=ROOT, stdout=sys.stderr).returncode:
        sys.exit("pip failed, for the reason above. Put that right and run this again: it goes on where it stopped.")


def copy_package_tree(folder: Path) -> None:
    """Lays the sources out as `folder/citewell`, for tools that cannot follow an editable install."""
    shutil.rmtree(folder / "citewell", ignore_errors=True)
    for source, place in PACKAGE_FOLDERS.items():
        shutil.copytree(ROOT / source, folder / "citewell" / place, ignore=shutil.ignore_patterns("__pycache__"))


def hand_over(command: Sequence[str | Path]) -> None:
    """Ends this script by running `command`, which gets its signals and gives its exit status."""
    if os.name == "nt":
        sys.exit(subprocess.run(command).returncode)
    os.execv(command[0], tuple(command))


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def _pip_command(venv: Path) -> list[str | Path]:
    return [program("python", venv), "-m", "pip", "--quiet", "--disable-pip-version-check"]


def _wants_cpu_torch() -> bool:
    """Only on Linux is pip's usual torch a CUDA build, of several gigabytes."""
    return sys.platform == "linux" and os.environ.get("CITEWELL_TORCH", "cpu") == "cpu"


def _install_compiled_libraries(venv: Path) -> None:
    """First, so that a Python for which they have no wheels is found out before anything is compiled."""
    say("Installing the libraries that come ready built.")
    names = [*COMPILED_LIBRARIES, *([] if _wants_cpu_torch() else ["torch"])]
    arguments = ["install", "--no-deps", "--only-binary", ":all:", "--constraint", str(LOCK), *names]
    if subprocess.run([*_pip_command(venv), *arguments], stdout=sys.stderr).returncode:
        sys.exit(
            f"Unless the network failed, a library named above has no wheel for Python {platform.python_version()} on "
            f"{platform.system()} {platform.machine()}. The versions were locked with 64-bit Python "
            f"{OLDEST_PYTHON[0]}.{OLDEST_PYTHON[1]}: delete {venv}, and run this with that Python."
        )


def _install_torch(venv: Path) -> None:
    if not _wants_cpu_torch():
        return
    say("Installing torch, built for the CPU.")
    arguments = ["install", "--no-deps", f"torch=={locked_versions()['torch']}+cpu"]
    # pip's own sources come first: where they have the CPU build, no other host is needed.
    if subprocess.run([*_pip_command(venv), *arguments], capture_output=True).returncode:
        pip(venv, *arguments, "--index-url", TORCH_CPU_INDEX)


def _recipe() -> str:
    """Changes whenever the environment has to."""
    wheels = llama_wheel.wheel_folder(locked_versions()["llama-cpp-python"], portable=False)
    files = [file.read_bytes() for file in (LOCK, ROOT / "pyproject.toml", ROOT / "setup.py")]
    return hashlib.sha256(repr((str(ROOT), wheels.name, _wants_cpu_torch(), files)).encode()).hexdigest()
