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
    """Where models are looked for. A bundle may have come with some, in a folder beside it."""
    if not getattr(sys, "frozen", False):
        return [models_folder()]
    program = Path(sys.executable).resolve()
    app = next((folder for folder in program.parents if folder.suffix == ".app"), program)
    return [models_folder(), app.with_name("models")]
