"""The formula's weights: named, explained and kept in a resource file."""

from __future__ import annotations

import math
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from citewell.engine.base.errors import InputError
from citewell.engine.judging.columns import COLUMNS, Part
from citewell.engine.text.numbers import read_number
from citewell.resources import resource_text
from citewell.resources.messages import later, tr


def _meanings(part: Part) -> dict[str, str]:
    return {term.name: column.meaning for column in COLUMNS for term in column.terms if term.part == part}


TERMS = tuple(replace(term, column=column.name) for column in COLUMNS for term in column.terms)
BIASES: Mapping[Part, str] = {"short": "bias", "sentence": "sentence_bias", "unjudged": "unjudged_bias"}
MEANINGS: Mapping[str, str] = {
    "bias": later("The log-odds of a match before any metric is added."),
    **_meanings("short"),
    "sentence_bias": later("The same where the true answer is a sentence: only the sentence_ weights count then."),
    **_meanings("sentence"),
    "unjudged_bias": later("The same where the judge could not read the sentence: only the unjudged_ weights count."),
    **_meanings("unjudged"),
    "veto": later(
        "The highest log-odds left by a wrong number, date or yes/no, several guesses, or shared words alone."
    ),
    "threshold": later("The result_match from which an answer is correct."),
    "unsure_margin": later("A verdict is unsure when its probability is this near the threshold."),
    "sharpness": later("Above 1, pushes likely matches towards 100 and unlikely ones towards 1."),
    "padding_cost": later("The share of the score that a metric_padding of 1 costs."),
    "file_cost": later("The share of the score that citing a wrong file costs."),
    "page_cost": later("The share of the score that citing a wrong page costs, on top of the file's."),
    "unfaithful_cost": later("The share of the score lost when the sources bear none of the answer out."),
    "wrong_refusal": later("The score for refusing a question that has an answer."),
}


@dataclass(frozen=True)
class Weights:
    values: Mapping[str, float]

    def __getitem__(self, name: str) -> float:
        return self.values[name]

    @classmethod
    def default(cls) -> Weights:
        stored = tomllib.loads(resource_text("scoring", "weights.toml"))["weights"]
        return cls({name: float(stored.get(name, 0)) for name in MEANINGS})

    def changed(self, changes: Mapping[str, Any]) -> Weights:
        """A copy with the values that a tester typed; empty ones stay as they are."""
        values = dict(self.values)
        for name, value in changes.items():
            if name not in MEANINGS:
                raise InputError(
                    tr(
                        "There is no weight named {name}. The weights are: {meanings}.",
                        name=name,
                        meanings=", ".join(MEANINGS),
                    )
                )
            if value is not None and value != "":
                values[name] = _checked(name, value)
        return Weights(values)

    def rows(self) -> list[tuple[str, float, str]]:
        """Name, value and meaning, for the weights sheet."""
        times = {term.name: " " + tr("Multiplies {column}.", column=term.column) for term in TERMS}
        return [(name, self[name], tr(meaning) + times.get(name, "")) for name, meaning in MEANINGS.items()]

    def to_dict(self) -> dict[str, float]:
        return dict(self.values)


def _checked(name: str, value: Any) -> float:
    number = value if isinstance(value, int | float) else read.value if (read := read_number(str(value))) else math.nan
    if isinstance(value, bool) or not math.isfinite(number):
        raise InputError(tr("The weight {name} must be a number, not {value!r}.", name=name, value=value))
    if name == "sharpness" and not 0 < number <= 20:
        raise InputError(tr("The weight sharpness must be above 0 and at most 20, not {value!r}.", value=value))
    return float(number)
