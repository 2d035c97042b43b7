"""The models that Citewell knows by name, read from resources/catalogue.toml."""

import functools
import tomllib
from dataclasses import dataclass
from importlib import resources
from pathlib import Path
from typing import Any, Literal, get_args

Kind = Literal["language", "embedder", "reranker", "reader", "entailer"]
KINDS: tuple[Kind, ...] = get_args(Kind)
# What the system, the window and the encoders need beside the language model.
RESERVED_MEMORY_GB = 3.5
MANY_LANGUAGES = "*"


@dataclass(frozen=True)
class ModelInfo:
    """A model of the catalogue, of this computer, or both. Unknown facts are empty."""

    name: str
    kind: Kind = "language"
    title: str = ""
    repository: str = ""
    revision: str = "main"
    file: str = ""
    quantisation: str = ""
    download_mb: int = 0
    size_mb: int = 0
    memory_gb: float = 0.0
    licence: str = ""
    languages: str = ""
    multilingual: bool = False
    note: str = ""
    path: Path | None = None
    """None until it is installed."""
    language_codes: tuple[str, ...] = ()
    found_in: str = ""
    """The other program that the file belongs to, if any."""
    on_server: bool = False
    """Then `name` is its address."""

    @property
    def installed(self) -> bool:
        return self.path is not None

    @property
    def fits_memory(self) -> bool:
        return self.memory_gb + RESERVED_MEMORY_GB <= total_memory_gb()

    def knows(self, language: str) -> bool:
        """Whether it was trained for a language. A model from outside the catalogue gets the benefit of the doubt."""
        return not self.language_codes or not {language_code(language), MANY_LANGUAGES}.isdisjoint(self.language_codes)

    def to_dict(self) -> dict[str, Any]:
        from pydantic import TypeAdapter

        return {**TypeAdapter(ModelInfo).dump_python(self, mode="json"), "installed": self.installed}


def language_code(language: str) -> str:
    """Without its region: lv for lv-LV."""
    return language.lower().replace("_", "-").partition("-")[0]


def total_memory_gb() -> float:
    import psutil

    return float(psutil.virtual_memory().total) / 1e9


@functools.cache
def _data() -> dict[str, Any]:
    return tomllib.loads(resources.files("citewell.resources").joinpath("catalogue.toml").read_text(encoding="utf-8"))


def entries() -> list[ModelInfo]:
    return [_entry(**row) for row in _data()["models"]]


def checkpoint_of(name: str) -> ModelInfo | None:
    """The same model as a checkpoint to convert, for an entry whose GGUF file may be refused."""
    row = next((row for row in _data()["models"] if row["name"] == name and "checkpoint" in row), None)
    return _entry(**{**row, "file": "", **row["checkpoint"]}) if row else None


def _entry(language_codes: str, checkpoint: object = None, **row: Any) -> ModelInfo:
    row.setdefault("size_mb", row["download_mb"])
    codes = tuple(language_codes.split())
    return ModelInfo(**row, language_codes=codes, multilingual=len(codes) > 1 or MANY_LANGUAGES in codes)


def find(name: str) -> ModelInfo | None:
    """The entry with this name, or whose repository or file is called so."""
    for entry in entries():
        repositories = [source.repository for source in (entry, checkpoint_of(entry.name)) if source]
        bare = [repository.partition("/")[2] for repository in repositories]
        aliases = (entry.name, *repositories, *bare, entry.file.removesuffix(".gguf"))
        if name and name.casefold() in map(str.casefold, aliases):
            return entry
    return None


def is_optional(name: str) -> bool:
    return name in _data()["optional_encoders"]


def default_encoders() -> list[str]:
    return list(_data()["default_encoders"])


def candidates(language: str = "en") -> list[ModelInfo]:
    """Language models for this computer, best first. Never empty."""
    by_name = {entry.name: entry for entry in entries()}
    ordered = sorted((by_name[name] for name in _data()["preferred"]), key=lambda entry: not entry.knows(language))
    # Even a very small computer is better served by a model that works slowly than by a toy.
    return [entry for entry in ordered if entry.fits_memory or entry.memory_gb <= 1.5]
