"""Where Citewell keeps its data and its models."""

import os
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
