"""Guesses the type of a question's answer. A classifier does, and the model where that is unsure."""

from typing import cast

from citewell.engine.asking.routing import chances_of_labels
from citewell.engine.base.caching import CachedModel
from citewell.engine.base.jobs import Job
from citewell.engine.base.prompts import few_shot
from citewell.engine.base.runtime import model_writes_well
from citewell.engine.grid.columns import ColumnType
from citewell.engine.library.library import Library
from citewell.engine.text.language import detect_language

_SURE = 0.8


def guess_type(question: str, library: Library, job: Job) -> ColumnType:
    chances = chances_of_labels(question, library.embedder, "answer_types")
    if max(chances.values()) < _SURE:
        chances = _with_the_model(chances, question, library, job)
    return cast(ColumnType, max(chances, key=chances.__getitem__))


def _with_the_model(chances: dict[str, float], question: str, library: Library, job: Job) -> dict[str, float]:
    """The two opinions are multiplied, so that a model which has none changes nothing."""
    if not model_writes_well(library.settings, detect_language(question, library.language())):
        return chances
    prompt, types = few_shot("answer_type", question=question), list(chances)
    own = CachedModel(library.settings).choose(prompt, types, cancel=job.cancel)
    return {name: chances[name] * chance for name, chance in zip(types, own, strict=True)}
