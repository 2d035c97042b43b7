"""What the window remembers between starts, as small JSON files in the data folder."""

import json
import logging
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from citewell.engine.base.files import write_atomically
from citewell.models.paths import data_folder

FORMAT_VERSION = 1
log = logging.getLogger(__name__)


class Preferences:
    """Written on a thread, since a busy disk would stall the window. A damaged file counts as empty."""

    def __init__(self, name: str = "window") -> None:
        self._path = data_folder() / f"{name}.json"
        self._values = _read(self._path)
        self._writer = ThreadPoolExecutor(1)

    def get(self, key: str, default: Any) -> Any:
        value = self._values.get(key)
        return value if isinstance(value, type(default)) else default

    def put(self, key: str, value: Any) -> None:
        self._values[key] = value
        self._writer.submit(self._write, json.dumps({**self._values, "version": FORMAT_VERSION}, default=str))

    def flush(self) -> None:
        self._writer.submit(lambda: None).result()

    def _write(self, text: str) -> None:
        try:
            write_atomically(self._path, text)
        except OSError:
            log.exception("Could not save %s", self._path)


def _read(path: Path) -> dict[str, Any]:
    try:
        values = json.loads(path.read_bytes())
    except (OSError, ValueError):
        return {}
    return values if isinstance(values, dict) and values.get("version") == FORMAT_VERSION else {}
