"""Small JSON files that nothing depends on: trials and checks that can be run again, and other programs' notes."""

import json
import os
from pathlib import Path
from typing import Any


def read_json_object(file: Path) -> dict[str, Any]:
    """Empty for a file that is missing or damaged."""
    try:
        return dict(json.loads(file.read_bytes()))
    except (OSError, ValueError, TypeError):
        return {}


def write_json_object(file: Path, values: dict[str, Any]) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    unfinished = file.with_suffix(f".{os.getpid()}.new")
    unfinished.write_text(json.dumps(values), encoding="utf-8")
    unfinished.replace(file)
