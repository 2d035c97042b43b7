"""Where libraries lie in the data folder."""

import re
from pathlib import Path

from citewell.engine.base.store import key_of
from citewell.engine.text.folding import fold
from citewell.models.paths import cache_folder, data_folder

DATABASE = "library.sqlite"


def folder_of(name: str) -> Path:
    """A library that is too damaged to tell its name goes by that of its folder."""
    name, libraries = name.strip(), data_folder() / "libraries"
    if re.fullmatch(r"[a-z0-9-]*-[0-9a-f]{8}", name) and (libraries / name / DATABASE).exists():
        return libraries / name
    return libraries / f"{re.sub('[^a-z0-9]+', '-', fold(name))[:40]}-{key_of(name.casefold())[:8]}"


def named_folders() -> list[Path]:
    return sorted(database.parent for database in (data_folder() / "libraries").glob(f"*/{DATABASE}"))


def unnamed_root() -> Path:
    """It holds the libraries that are made for `--docs`."""
    return cache_folder() / "libraries"


def unnamed_folders() -> list[Path]:
    return sorted(folder for folder in unnamed_root().glob("*/") if not folder.name.startswith("."))
