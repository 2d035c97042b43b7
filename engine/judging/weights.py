"""The formula's weights: named, explained and kept in a resource file."""

from __future__ import annotations

import math
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from citewell.engine.base.errors import InputError
from citewell.resources import resource_text


@dataclass(frozen=True)
class Term:
    """A metric's part in the log-odds of a match. Fitting keeps its weight between the bounds."""

    name: str
    column: str
    low: float
    high: float
    meaning: str
    when_empty: float = 0.0


# The models' bounds are tight so that another judge or encoder cannot overrule the words and numbers.
TERMS: tuple[Term, ...] = (
    Term("contained", "metric_is_contained", 0.1, 6, "A true answer stands whole in the answer."),
    Term("recall", "metric_recall", 0.1, 6, "How much of a true answer is given."),
    Term("precision", "metric_precision", 0.1, 6, "How much of the answer is true."),
    Term("substituted", "metric_is_substituted", -4, -1, "Another word stands in a true one's place."),
    Term("token_f1", "metric_token_f1", 0.05, 3, "Words shared."),
    Term("tf", "metric_tf_similarity", 0.05, 3, "Like word counts."),
    Term("tfidf", "metric_tfidf_similarity", 0.05, 3, "Like counts of the rarer words."),
    Term("lavenshtein", "metric_lavenshtein_similarity", 0.05, 3, "Like spelling."),
    Term("semantic", "metric_semantic_similarity", 0.05, 2, "Like meaning, by the embedder.", 0.5),
    Term("ranking", "metric_ranking_score", 0.05, 2, "Like meaning, by the cross-encoder.", 0.5),
    Term("numbers", "metric_is_match_numbers", 0.1, 4, "The numbers agree."),
    Term("dates", "metric_is_match_dates", 0.1, 4, "The dates agree."),
    Term("negation", "metric_is_match_negation", 0.1, 4, "Both say yes, or both say no."),
    Term("judge_verdict", "metric_is_answers_match", 0.2, 1, "The judge says that they match.", 0.5),
    Term("judge_probability", "metric_judge_probability", 0.5, 4, "How sure the judge is.", 0.5),
    # The public verdicts hold few true paraphrases, so a fit alone would give them too little weight to pass.
    Term("paraphrase", "metric_paraphrase", 4, 6, "The same in other words."),
)

MEANINGS: Mapping[str, str] = {
    "bias": "The log-odds of a match before any metric is added.",
    **{term.name: f"{term.meaning} Multiplies {term.column}." for term in TERMS},
    "veto": "The highest log-odds left by a wrong number, date or yes/no, or by several guesses.",
    "threshold": "The result_match from which an answer is correct.",
    "sharpness": "Above 1, pushes likely matches towards 100 and unlikely ones towards 1.",
    "padding_cost": "The share of the score that a metric_padding of 1 costs.",
    "file_cost": "The share of the score that citing a wrong file costs.",
    "page_cost": "The share of the score that citing a wrong page costs, on top of the file's.",
    "unfaithful_cost": "The share of the score lost when the quote bears none of the answer out.",
    "wrong_refusal": "The score for refusing a question that has an answer.",
}


@dataclass(frozen=True)
class Weights:
    values: Mapping[str, float]

    def __getitem__(self, name: str) -> float:
        return self.values[name]

    @classmethod
    def default(cls) -> Weights:
        stored = tomllib.loads(resource_text("scoring", "weights.toml"))["weights"]
        return cls({name: float(stored[name]) for name in MEANINGS})

    def changed(self, changes: Mapping[str, Any]) -> Weights:
        """A copy with the values that a tester typed; empty ones stay as they are."""
        values = dict(self.values)
        for name, value in changes.items():
            if name not in MEANINGS:
                raise InputError(f"There is no weight named {name}. The weights are: {', '.join(MEANINGS)}.")
            if value is not None and value != "":
                values[name] = _checked(name, value)
        return Weights(values)

    def rows(self) -> list[tuple[str, float, str]]:
        """Name, value and meaning, for the weights sheet."""
        return [(name, self[name], meaning) for name, meaning in MEANINGS.items()]

    def to_dict(self) -> dict[str, float]:
        return dict(self.values)


def _checked(name: str, value: Any) -> float:
    try:
        number = float(str(value).replace(",", "."))
    except ValueError:
        number = math.nan
    if not math.isfinite(number):
        raise InputError(f"The weight {name} must be a number, not {value!r}.")
    if name == "sharpness" and not 0 < number <= 20:
        raise InputError(f"The weight sharpness must be above 0 and at most 20, not {value!r}.")
    return number
