"""Lists the packages, which setuptools cannot discover when folders are mapped under one import name."""

import shutil
import sys
from pathlib import Path

from setuptools import find_packages, setup
from setuptools.command.build_py import build_py

ROOT = Path(__file__).resolve().parent
FOLDERS = ("desktop", "engine", "models", "resources")


class BuildForEditors(build_py):
    """Editors and type checkers cannot follow an editable install's import hook, so they get the package as links.

    setuptools' strict editable mode links each file instead. It misses new files, and on Windows its hard links
    go on running the old code once git or an editor has replaced a file.
    """

    def run(self) -> None:
        super().run()
        if self.editable_mode:
            site_packages = Path(self.get_finalized_command("install").install_lib)
            site_packages.mkdir(parents=True, exist_ok=True)
            try:
                self.link_sources(site_packages)
            except OSError:  # Windows allows symbolic links only in Developer Mode.
                self.copy_sources_as_stubs(site_packages)

    def link_sources(self, site_packages: Path) -> None:
        # Wine takes a Linux link for what it leads to, so removing one there would delete the sources.
        # Each system therefore has its own folder, from which nothing but links is removed.
        package = ROOT / "build" / "editable" / sys.platform / "citewell"
        package.mkdir(parents=True, exist_ok=True)
        for link in filter(Path.is_symlink, package.iterdir()):
            link.unlink()
        for source in (*ROOT.glob("api/*.py"), ROOT / "api" / "py.typed", *map(ROOT.joinpath, FOLDERS)):
            (package / source.name).symlink_to(source, target_is_directory=source.is_dir())
        # Written as code, since Python reads this file in the system's code page, which may lack the path's letters.
        (site_packages / "citewell.pth").write_text(f"import sys; sys.path.append({str(package.parent)!a})\n")

    def copy_sources_as_stubs(self, site_packages: Path) -> None:
        for package, module, source in self.find_all_modules():
            folder = site_packages.joinpath("citewell-stubs", *package.split(".")[1:])
            folder.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(source, folder / f"{module}.pyi")


found = find_packages(include=["desktop*", "engine*", "models*", "resources"])
setup(packages=["citewell", *(f"citewell.{name}" for name in found)], cmdclass={"build_py": BuildForEditors})
