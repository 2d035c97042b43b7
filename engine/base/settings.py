"""The one settings object: everything that can change an answer, each declared once with its words."""

from __future__ import annotations

import dataclasses
import difflib
import math
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from citewell.engine.base.errors import InputError, ModelError
from citewell.engine.base.files import write_atomically
from citewell.engine.base.records import Record, adapter
from citewell.models.endpoint.address import Address, is_address
from citewell.models.paths import data_folder
from citewell.resources.messages import later, tr

_OPTIONAL_MODELS = ("reranker", "english_reranker", "reader", "entailer", "bridge_embedder")


@dataclass(frozen=True)
class Declaration:
    """How a setting is shown and what it accepts."""

    label: str
    help: str
    minimum: float | None = None
    maximum: float | None = None
    choices: tuple[str, ...] = ()


def _setting(default: Any, *declaration: Any, choices: tuple[str, ...] = ()) -> Any:
    return field(
        default=default, metadata={"declaration": dataclasses.replace(Declaration(*declaration), choices=choices)}
    )


@dataclass(frozen=True)
class Settings(Record):
    model: str = _setting(
        "auto",
        later("Model"),
        later("A model's name, a GGUF file or a server's address; auto takes the best one installed."),
    )
    embedder: str = _setting(
        "granite-97m-multilingual", later("Embedder"), later("The model that finds passages by meaning.")
    )
    reranker: str = _setting(
        "mmarco-minilm", later("Reranker"), later("The model that re-orders the passages found, or none.")
    )
    english_reranker: str = _setting(
        "msmarco-minilm",
        later("English reranker"),
        later("A quicker reranker that stands in when all is English, or none."),
    )
    reader: str = _setting(
        "roberta-squad2", later("Reader"), later("A small English model that checks short answers, or none.")
    )
    chunk_size: int = _setting(700, later("Chunk size"), later("The longest passage, in characters."), 50, 8000)
    chunk_overlap: int = _setting(
        100, later("Chunk overlap"), later("Characters that neighbouring passages may share."), 0, 4000
    )
    keyword_weight: float = _setting(
        0.6, later("Keyword weight"), later("1 searches by keywords alone, 0 by meaning alone."), 0, 1
    )
    rerank_depth: int = _setting(12, later("Rerank depth"), later("How many passages the reranker reads."), 1, 200)
    passages_kept: int = _setting(3, later("Passages kept"), later("How many passages an answer may draw on."), 1, 20)
    evidence_size: int = _setting(
        2000, later("Evidence size"), later("Characters of whole clauses that the model reads first."), 100, 8000
    )
    refusal_threshold: float = _setting(
        0.5, later("Refusal threshold"), later("Answers less likely than this are withheld."), 0, 1
    )
    prompt: str = _setting(
        "short",
        later("Prompt"),
        later("Answer in a few words, or in a full sentence."),
        choices=(later("short"), later("sentence")),
    )
    use_programs: bool = _setting(
        True, later("Use programs"), later("Work out sums and several look-ups step by step.")
    )
    max_steps: int = _setting(8, later("Step limit"), later("The most steps that a program may take."), 1, 100)
    open_ideal: int = _setting(
        3, later("Ideal for open questions"), later("The full score of an open question with no variation."), 2, 3
    )
    judge_model: str = _setting(
        "same", later("Judge model"), later("The model that judges answers; same uses the answering model.")
    )
    context_size: int = _setting(
        3072, later("Context size"), later("Tokens that the model holds at once; more needs more memory."), 512, 131072
    )
    threads: int = _setting(0, later("Threads"), later("Processor threads to use; 0 takes one for each core."), 0, 256)
    gpu_layers: int = _setting(
        -1, later("GPU layers"), later("Layers to run on a GPU; -1 is all, if a trial finds it faster."), -1, 999
    )
    max_attempts: int = _setting(
        5,
        later("Attempt limit"),
        later("The most times that Solve reasons out a sum, to keep the commonest result."),
        1,
        40,
    )
    entailer: str = _setting(
        "mdeberta-nli", later("Entailer"), later("The model that checks each sentence against its source, or none.")
    )
    explanation_size: int = _setting(
        2400,
        later("Explanation size"),
        later("Characters of whole passages that an explanation may draw on."),
        300,
        12000,
    )
    bridge_embedder: str = _setting(
        "paraphrase-multilingual-minilm",
        later("Bridge embedder"),
        later("The embedder for a question in a language that no document is in, or none."),
    )

    def __post_init__(self) -> None:
        for name, value in dict(vars(self)).items():
            object.__setattr__(self, name, _checked(name, value))
        if self.chunk_overlap >= self.chunk_size:
            raise InputError(
                tr(
                    "chunk_overlap ({overlap}) must be less than chunk_size ({size}). "
                    "Lower the overlap or raise the size.",
                    overlap=self.chunk_overlap,
                    size=self.chunk_size,
                )
            )

    def changed(self, **changes: Any) -> Settings:
        """A copy with other values, which may be given as text."""
        for name in changes.keys() - DECLARATIONS.keys():
            nearest = difflib.get_close_matches(name, DECLARATIONS, n=1)
            cure = (
                tr("Did you mean {name}?", name=nearest[0])
                if nearest
                else tr("The settings are: {all}.", all=", ".join(DECLARATIONS))
            )
            raise InputError(tr("There is no setting named {name}. {cure}", name=name, cure=cure))
        if "chunk_size" in changes and "chunk_overlap" not in changes:
            size = _checked("chunk_size", changes["chunk_size"])
            changes["chunk_overlap"] = self.chunk_overlap if self.chunk_overlap < size else size // 5
        return dataclasses.replace(self, **changes)

    def reading_more(self, times: float) -> Settings:
        """With so many times as much evidence, as far as each setting allows."""
        names = ("evidence_size", "explanation_size", "passages_kept")
        more = {name: min(round(times * getattr(self, name)), DECLARATIONS[name].maximum or 0) for name in names}
        return self.changed(**more)

    @property
    def encoders(self) -> tuple[str, ...]:
        """The names of the small models that these settings use."""
        rerankers = () if self.reranker == "none" else (self.reranker, self.english_reranker)
        names = self.embedder, self.bridge_embedder, *rerankers, self.reader, self.entailer
        return tuple(name for name in dict.fromkeys(names) if name != "none")

    def save(self, path: Path | None = None) -> None:
        """Writes every value to `path`, or the user's departures from the defaults to their own file."""
        import tomli_w

        values = {name: value for name, value in self.to_dict().items() if path or value != _DEFAULTS[name]}
        write_atomically(path or user_settings_file(), tomli_w.dumps(values))

    @classmethod
    def load(cls, path: Path | None = None) -> Settings:
        """The settings in `path`, or else the user's saved ones."""
        if path is None and not user_settings_file().exists():
            return cls()
        path = Path(path or user_settings_file())
        try:
            return cls().changed(**tomllib.loads(path.read_text(encoding="utf-8-sig")))
        except OSError as error:
            raise InputError(
                tr("{path}: cannot be read ({reason}). Check the path.", path=path, reason=error.strerror)
            ) from error
        except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
            raise InputError(
                tr(
                    "{path}: is not a TOML file in UTF-8 ({reason}). Write lines like chunk_size = 700.",
                    path=path,
                    reason=error,
                )
            ) from error
        except InputError as error:
            raise InputError(f"{path}: {error}") from error


DECLARATIONS: Mapping[str, Declaration] = {f.name: f.metadata["declaration"] for f in dataclasses.fields(Settings)}
_DEFAULTS: Mapping[str, Any] = {f.name: f.default for f in dataclasses.fields(Settings)}


def user_settings_file() -> Path:
    return data_folder() / "settings.toml"


def resolve_settings(settings: Settings | str | Path | None = None, **changes: Any) -> Settings:
    """Settings from an object, a TOML file or the user's own, with the changes that are not None."""
    base = settings if isinstance(settings, Settings) else Settings.load(Path(settings) if settings else None)
    return base.changed(**{name: value for name, value in changes.items() if value is not None})


def _checked(name: str, value: Any) -> Any:
    kind, declared, text = type(_DEFAULTS[name]), DECLARATIONS[name], str(value).strip()
    if kind is bool:
        try:
            return adapter(bool).validate_python(text)
        except ValueError:
            raise InputError(tr("{name} must be true or false, not {value}.", name=name, value=repr(text))) from None
    if kind is str:
        if name in _OPTIONAL_MODELS and text.lower() in ("", "none", "off", "false"):
            return "none"
        if declared.choices and text not in declared.choices:
            choices = ", ".join(declared.choices)
            raise InputError(
                tr("{name} must be one of {choices}, not {value}.", name=name, choices=choices, value=repr(text))
            )
        if not text:
            raise InputError(tr("{name} is empty. Give a name.", name=name))
        if name in ("model", "judge_model") and is_address(text):
            try:  # Here, before an address with a key in it can be saved.
                return str(Address.parse(text))
            except ModelError as error:
                raise InputError(f"{name}: {error}") from None
        return text
    try:
        number = float(text)
    except ValueError:
        number = math.nan
    assert declared.minimum is not None and declared.maximum is not None
    if not declared.minimum <= number <= declared.maximum or kind(number) != number:
        whole = later("{name} must be a whole number from {low} to {high}, not {value}.")
        message = whole if kind is int else later("{name} must be a number from {low} to {high}, not {value}.")
        raise InputError(tr(message, name=name, low=declared.minimum, high=declared.maximum, value=repr(text)))
    return kind(number)
