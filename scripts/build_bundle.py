"""Builds the app that needs no Python, as dist/Citewell."""

from __future__ import annotations

import argparse
import os
import subprocess
import sys
import tomllib
from pathlib import Path

import packing
import system_packages
from environment import ROOT, program, set_up


def add_models(python: Path, language_model: str | None) -> None:
    """The encoders always go in, since the bundle lacks the torch that prepares them."""
    catalogue = tomllib.loads((ROOT / "resources" / "catalogue.toml").read_text(encoding="utf-8"))
    folder = packing.APP / "Contents" / "Resources" if sys.platform == "darwin" else packing.FOLDER
    models: list[str | Path] = [python, "-m", "citewell", "models"]
    packing.run(*models, "get", language_model or "search")
    packing.run(*models, "export", folder / "models", language_model or catalogue["default_encoders"][0])
    if sys.platform == "darwin":  # Its seal covers the resources.
        packing.run("codesign", "--force", "--sign", "-", packing.APP)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--with-models", metavar="NAME", help="put this language model in, so that it needs no network")
    parser.add_argument("--archive", action="store_true", help="also pack it into a .zip or .tar.gz")
    parser.add_argument("--installer", action="store_true", help="also make an installer, a .dmg or an AppImage")
    parser.add_argument("--ready", action="store_true", help="use the running Python, which has the libraries")
    options = parser.parse_args()
    if not options.ready:
        system_packages.install(for_tests=False, more=[] if "VULKAN_SDK" in os.environ else system_packages.VULKAN)
        set_up(["bundle"])
    python = Path(sys.executable) if options.ready else program("python")
    if subprocess.run([python, "-m", "PyInstaller", "--noconfirm", "build.spec"], cwd=ROOT).returncode:
        sys.exit("PyInstaller failed, for the reason above.")
    add_models(python, options.with_models)
    packed = [
        pack()
        for pack, wanted in ((packing.archive, options.archive), (packing.installer, options.installer))
        if wanted
    ]
    print(*packed or [str(packing.FOLDER)], sep="\n")


if __name__ == "__main__":
    main()
