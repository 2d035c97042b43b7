"""Where Citewell keeps its data and its models."""

import contextlib
import os
import stat
import sys
from pathlib import Path

import platformdirs

ENCODER_GRAPH = "model.onnx"
ENCODER_MANIFEST = "encoder.json"
OWNER_ONLY_FOLDER, OWNER_ONLY_FILE = 0o700, 0o600
_OTHERS = stat.S_IRWXG | stat.S_IRWXO
_HOLD_TEXT = ("store.sqlite*", "libraries", "libraries/**/*", "cache", "cache/**/*")
_tightened: set[Path] = set()


def data_folder() -> Path:
    """It is made if need be, and closed to other accounts."""
    chosen = os.environ.get("CITEWELL_HOME")
    folder = Path(chosen) if chosen else platformdirs.user_data_path("Citewell", appauthor=False)
    with contextlib.suppress(OSError):  # Whatever writes there will report it.
        if not folder.exists():
            folder.mkdir(OWNER_ONLY_FOLDER, parents=True, exist_ok=True)
        elif sys.platform != "win32" and folder.stat().st_mode & _OTHERS and folder not in _tightened:
            _tightened.add(folder)
            _tighten(folder)
    return folder


def cache_folder() -> Path:
    """Removing any document empties it, but for the `--docs` libraries, from which only that document goes."""
    return data_folder() / "cache"


def models_folder() -> Path:
    chosen = os.environ.get("CITEWELL_MODELS")
    return Path(chosen) if chosen else data_folder() / "models"


def model_folders() -> list[Path]:
    """Where models are looked for. A bundle comes with some, and a folder beside it may hold more."""
    if not getattr(sys, "frozen", False):
        return [models_folder()]
    program = Path(sys.executable).resolve()
    app = next((folder for folder in program.parents if folder.suffix == ".app"), None)
    seen_by_the_user = app or Path(os.environ.get("APPIMAGE") or program)
    own = app / "Contents" / "Resources" if app else program.parent
    # The Windows installer puts the bundle's models among its libraries, so that `models` is the user's alone.
    installed = [own / "_internal" / "models"] if sys.platform == "win32" else []
    return list(dict.fromkeys([models_folder(), *installed, seen_by_the_user.with_name("models"), own / "models"]))


def _tighten(folder: Path) -> None:
    """The folder may hold other things of the user's, and a shared one such as /tmp is not ours to close."""
    is_shared = folder.stat().st_mode & stat.S_ISVTX
    for path in [*([] if is_shared else [folder]), *(path for each in _HOLD_TEXT for path in folder.glob(each))]:
        with contextlib.suppress(OSError):
            if path == folder or not path.is_symlink():
                path.chmod(path.stat().st_mode & ~_OTHERS)
