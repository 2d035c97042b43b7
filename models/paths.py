"""Where Citewell keeps its data and its models."""

import os
import sys
from pathlib import Path

import platformdirs

ENCODER_GRAPH = "model.onnx"
ENCODER_MANIFEST = "encoder.json"


def data_folder() -> Path:
    chosen = os.environ.get("CITEWELL_HOME")
    return Path(chosen) if chosen else platformdirs.user_data_path("Citewell", appauthor=False)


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
    return list(dict.fromkeys([models_folder(), seen_by_the_user.with_name("models"), own / "models"]))
