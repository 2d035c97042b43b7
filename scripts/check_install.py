"""Installs the last commit outside the checkout, from a wheel and from a git URL, and asks each a question.

Run it with .venv's Python. It uses the tests' models, and fetches those that are missing.
"""

import argparse
import os
import subprocess
import tempfile
import zipfile
from pathlib import Path

from environment import LOCK, ROOT, create, pip, program
from llama_wheel import cache_folder
from trial import Trial, expect


def build_wheel(venv: Path, folder: Path) -> Path:
    subprocess.run(["git", "clone", "--quiet", ROOT, folder / "clone"], check=True)
    pip(venv, "wheel", "--no-deps", "--wheel-dir", folder, folder / "clone")
    (wheel,) = folder.glob("*.whl")
    with zipfile.ZipFile(wheel) as archive:
        top_level = {name.partition("/")[0] for name in archive.namelist() if ".dist-info/" not in name}
    expect("the wheel holds one import name", top_level == {"citewell"}, top_level)
    return wheel


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="smollm2-1.7b", help="the language model to ask")
    model = parser.parse_args().model
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        venv = folder / "venv"
        create(venv)
        for number, source in enumerate((str(build_wheel(venv, folder)), f"git+{ROOT.as_uri()}")):
            print(f"Installing {source}", flush=True)
            pip(venv, "install", "--constraint", LOCK, source)
            places = {"CITEWELL_HOME": folder / f"home{number}", "CITEWELL_MODELS": cache_folder() / "test-models"}
            environment = {**os.environ, **{name: str(place) for name, place in places.items()}, "PYTHONPATH": ""}
            trial = Trial([program("citewell", venv)], folder, environment)
            trial.run("models", "get", model)
            trial.check_answer("--model", model)
            pip(venv, "uninstall", "--yes", "citewell")


if __name__ == "__main__":
    main()
