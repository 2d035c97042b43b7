"""Packs the built bundle into one file, for a release."""

from __future__ import annotations

import contextlib
import os
import platform
import shutil
import subprocess
import sys
import tomllib
from collections.abc import Iterator
from pathlib import Path

from environment import ROOT

DIST = ROOT / "dist"
FOLDER, APP = DIST / "Citewell", DIST / "Citewell.app"
STEM = DIST / f"Citewell-{platform.system()}-{platform.machine()}".replace("Darwin", "macOS")


def run(*command: str | Path) -> None:
    if not shutil.which(command[0]):
        sys.exit(f"{command[0]} is not on the PATH. Install it, and run this again.")
    if subprocess.run(command, cwd=ROOT, stdout=sys.stderr).returncode:
        sys.exit(f"{Path(command[0]).name} failed, for the reason above.")


def archive() -> str:
    if sys.platform == "darwin":  # ditto keeps the links and signatures inside an app.
        run("ditto", "-c", "-k", "--keepParent", APP, f"{STEM}.zip")
        return f"{STEM}.zip"
    return shutil.make_archive(str(STEM), "zip" if sys.platform == "win32" else "gztar", DIST, FOLDER.name)


def installer() -> str:
    return {"win32": windows_installer, "darwin": disk_image}.get(sys.platform, app_image)()


def windows_installer(*options: str) -> str:
    version = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]["version"]
    values = {"VERSION": version, "SOURCE": FOLDER, "OUTPUT": DIST / "Citewell-Windows-setup.exe"}
    defines = (f"-D{name}={value}" for name, value in values.items())
    run("makensis", "-V2", "-INPUTCHARSET", "UTF8", *options, *defines, ROOT / "scripts" / "bundle" / "installer.nsi")
    return str(values["OUTPUT"])


def disk_image() -> str:
    with _staging() as folder:
        run("ditto", APP, folder / APP.name)
        (folder / "Applications").symlink_to("/Applications")
        run("hdiutil", "create", "-ov", "-volname", "Citewell", "-srcfolder", folder, f"{STEM}.dmg")
    return f"{STEM}.dmg"


def app_image() -> str:
    """The bundle already has the icon and the menu entry at its top, where an AppDir wants them."""
    with _staging() as folder:
        shutil.copytree(FOLDER, folder, symlinks=True, copy_function=os.link, dirs_exist_ok=True)
        (folder / "AppRun").symlink_to("citewell")
        os.environ["ARCH"] = platform.machine()
        run("appimagetool", folder, f"{STEM}.AppImage")
    return f"{STEM}.AppImage"


@contextlib.contextmanager
def _staging() -> Iterator[Path]:
    """Not a temporary folder, whose rights would close the result to other users."""
    folder = ROOT / "build" / "packing"
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    try:
        yield folder
    finally:
        shutil.rmtree(folder)
