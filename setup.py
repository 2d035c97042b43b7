"""Lists the packages, which setuptools cannot discover when folders are mapped under one import name."""

import shutil
from pathlib import Path

from setuptools import find_packages, setup
from setuptools.command.build_py import build_py


class BuildWithTypes(build_py):
    """Type checkers cannot follow an editable install's import hook, so it gets a copy of the sources as stubs."""

    def run(self) -> None:
        super().run()
        if self.editable_mode:
            stubs = Path(self.get_finalized_command("install").install_lib, "citewell-stubs")
            for package, module, source in self.find_all_modules():
                folder = stubs.joinpath(*package.split(".")[1:])
                folder.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(source, folder / f"{module}.pyi")


found = find_packages(include=["desktop*", "engine*", "models*", "resources"])
setup(packages=["citewell", *(f"citewell.{name}" for name in found)], cmdclass={"build_py": BuildWithTypes})
