"""The settings that a search may vary, read from a small TOML file."""

from __future__ import annotations

import math
import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from citewell.engine.base.errors import CitewellError, InputError
from citewell.engine.base.settings import DECLARATIONS, Settings
from citewell.engine.spreadsheets.delimited import decode_text
from citewell.models import manage
from citewell.resources import resource_path
from citewell.resources.messages import tr

Values = dict[str, Any]

RETRIEVAL_SETTINGS = (
    "chunk_size",
    "chunk_overlap",
    "embedder",
    "bridge_embedder",
    "keyword_weight",
    "reranker",
    "english_reranker",
    "rerank_depth",
)
MODEL_KINDS = {
    "model": "language",
    "embedder": "embedder",
    "bridge_embedder": "embedder",
    "reranker": "reranker",
    "english_reranker": "reranker",
    "reader": "reader",
    "entailer": "entailer",
}
_NEVER_SEARCHED = ("judge_model", "threads", "gpu_layers", "open_ideal")
_MOST_VALUES = 1000


@dataclass(frozen=True)
class Space:
    choices: Mapping[str, tuple[Any, ...]]
    """Numbers are in rising order."""
    baseline: Settings

    @classmethod
    def load(cls, path: Path | None, baseline: Settings, retrieval_only: bool = False) -> Space:
        source = path or resource_path("tuning_space.toml")
        table = _flattened(_read_table(source))
        if retrieval_only:
            table = {name: v for name, v in table.items() if name in RETRIEVAL_SETTINGS or name not in DECLARATIONS}
        try:
            choices = {name: _choices(name, given, baseline) for name, given in table.items()}
        except CitewellError as error:
            raise InputError(f"{source}: {error}") from error
        if not choices:
            raise InputError(
                tr(
                    "{source}: names no setting that this search varies. Write lines like chunk_size = [400, 700].",
                    source=source,
                )
            )
        if "chunk_size" in choices and min(choices["chunk_size"]) <= baseline.chunk_overlap:
            choices.setdefault("chunk_overlap", (baseline.chunk_overlap,))  # It has to shrink with the chunk.
        return cls(choices, baseline)

    @property
    def retrieval(self) -> Space:
        return Space({name: c for name, c in self.choices.items() if name in RETRIEVAL_SETTINGS}, self.baseline)

    def values_of(self, settings: Settings) -> Values:
        return {name: getattr(settings, name) for name in self.choices}

    def applied(self, values: Values) -> Settings:
        return self.baseline.changed(**values)

    def settled(self, values: Values) -> Values:
        """Valid, with one spelling for combinations that must give the same result, so that none is tried twice."""
        before = self.values_of(self.baseline)
        values = before | values
        whole = self.baseline.to_dict() | values
        if "chunk_overlap" in values and whole["chunk_overlap"] >= whole["chunk_size"]:
            values["chunk_overlap"] = whole["chunk_size"] // 5
        for name, idle in (("rerank_depth", whole["reranker"] == "none"), ("embedder", whole["keyword_weight"] == 1)):
            if idle and name in values:
                values[name] = before[name]
        return values


@dataclass(frozen=True)
class ParameterSpace:
    """The parameters of another chatbot. Only that chatbot knows what they mean, so any value is taken."""

    choices: Mapping[str, tuple[Any, ...]]
    baseline: Values

    @classmethod
    def load(cls, path: Path, current: Values) -> ParameterSpace:
        """A parameter with no `current` value starts from the first that is listed."""
        table = _flattened(_read_table(path))
        try:
            listed = {name: _listed(name, given) for name, given in table.items()}
        except InputError as error:
            raise InputError(f"{path}: {error}") from error
        if not listed:
            raise InputError(tr("{source}: names no parameter. Write lines like temperature = [0, 0.7].", source=path))
        choices = {name: tuple(sorted(values) if is_ordered(values) else values) for name, values in listed.items()}
        return cls(choices, {name: current.get(name, values[0]) for name, values in listed.items()})

    def settled(self, values: Values) -> Values:
        return self.baseline | values

    applied = settled


def is_ordered(choices: Sequence[Any]) -> bool:
    return all(isinstance(value, int | float) for value in choices)


def _read_table(source: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(decode_text(source.read_bytes()))
    except OSError as error:
        text = tr("{source}: cannot be read ({strerror}). Check the path.", source=source, strerror=error.strerror)
        raise InputError(text) from error
    except tomllib.TOMLDecodeError as error:
        text = tr("{source}: is not TOML ({error}). Write lines like chunk_size = [400, 700].")
        raise InputError(text.format(source=source, error=error)) from error


def _flattened(table: dict[str, Any]) -> dict[str, Any]:
    """Settings may be grouped under headings, such as [retrieval]."""
    flat: dict[str, Any] = {}
    for name, given in table.items():
        flat |= given if isinstance(given, dict) and not given.keys() & {"low", "high", "step"} else {name: given}
    return flat


def _choices(name: str, given: Any, baseline: Settings) -> tuple[Any, ...]:
    if name in _NEVER_SEARCHED:
        raise InputError(
            tr("{name} cannot be searched, since it must be the same in every trial. Delete its line.", name=name)
        )
    listed = _listed(name, given)
    if name in MODEL_KINDS:
        listed = [model for wanted in listed for model in _models(name, str(wanted), baseline)]
    # The widest chunk lets any overlap through here; `settled` reconciles the two.
    roomy = baseline.changed(chunk_size=8000)
    values = dict.fromkeys(getattr(roomy.changed(**{name: value}), name) for value in listed)
    return tuple(values if isinstance(getattr(baseline, name), str) else sorted(values))


def _listed(name: str, given: Any) -> list[Any]:
    listed = _steps(name, given) if isinstance(given, dict) else given if isinstance(given, list) else [given]
    if not listed:
        raise InputError(tr("{name} has no values. List some, or delete its line.", name=name))
    return listed


def _steps(name: str, given: dict[str, Any]) -> list[float]:
    numbers = all(isinstance(value, int | float) and math.isfinite(value) for value in given.values())
    if not numbers or given.keys() != {"low", "high", "step"} or given["step"] <= 0 or given["high"] < given["low"]:
        raise InputError(
            tr("{name} needs a rising range with a step, like {{ low = 0.2, high = 0.8, step = 0.1 }}.", name=name)
        )
    count = int((given["high"] - given["low"]) / given["step"] + 1e-9) + 1
    if count > _MOST_VALUES:
        raise InputError(tr("{name} would have {count:,} values. Take a larger step.", name=name, count=count))
    return [round(given["low"] + index * given["step"], 9) for index in range(count)]


def _models(name: str, wanted: str, baseline: Settings) -> list[str]:
    current = getattr(baseline, name)
    if wanted != "installed":
        if wanted.lower() not in ("none", "false", current):  # A misspelt name must not wait for its trial.
            (manage.language_model if name == "model" else manage.encoder_folder)(wanted)
        return [wanted]
    usable = [m for m in manage.list_models() if m.kind == MODEL_KINDS[name] and m.installed and m.fits_memory]
    usable.sort(key=lambda model: -model.size_mb)
    # "auto" or a path may be one of them under another name.
    same = manage.language_model(current).path if name == "model" and usable else None
    # The English reranker already stands in for the other wherever it can.
    return [
        current,
        *(model.name for model in usable if model.path != same and model.name != baseline.english_reranker),
    ]
