"""Builds the app that needs no Python, as dist/Citewell."""

from __future__ import annotations

import argparse
import platform
import shutil
import subprocess
import sys

from environment import ROOT, program, set_up

DIST = ROOT / "dist"


def archive() -> str:
    stem = str(DIST / f"Citewell-{platform.system()}-{platform.machine()}".replace("Darwin", "macOS"))
    if sys.platform == "darwin":  # ditto keeps the links and signatures inside an app.
        subprocess.run(["ditto", "-c", "-k", "--keepParent", DIST / "Citewell.app", f"{stem}.zip"], check=True)
        return f"{stem}.zip"
    return shutil.make_archive(stem, "zip" if sys.platform == "win32" else "gztar", DIST, "Citewell")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--archive", action="store_true", help="also pack it into one file, for a release")
    options = parser.parse_args()
    set_up(["bundle"])
    if subprocess.run([program("pyinstaller"), "--noconfirm", "build.spec"], cwd=ROOT).returncode:
        sys.exit("PyInstaller failed, for the reason above.")
    print(archive() if options.archive else DIST / "Citewell")


if __name__ == "__main__":
    main()
