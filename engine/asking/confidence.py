"""The probability that an answer is right, from signals that do not depend on which model wrote it."""

import json
import math
from collections.abc import Mapping
from functools import cache
from typing import Literal

from citewell.resources import resource_text

Route = Literal["checked", "unchecked", "span", "explained"]
"""A fact with the reader's second opinion, without it, a quote picked without the model, or an explanation."""

# The direction of each is fixed: more is never worse. So the best that an answer could score is known
# before it is written, and a hopeless question is refused without running the model.
BEFORE_WRITING = ("passage_relevance", "sentence_relevance", "coverage", "names_found", "reader_margin")
AFTER_WRITING = ("likelihood", "grounding", "agreement", "right_kind", "says_something", "support")


@cache
def _weights() -> dict[str, dict[str, float]]:
    return json.loads(resource_text("confidence.json"))["routes"]


def probability(route: Route, signals: Mapping[str, float]) -> float:
    weights = _weights()[route]
    logit = weights["bias"] + sum(weights.get(name, 0.0) * value for name, value in signals.items())
    return 1 / (1 + math.exp(-logit))


def ceiling(route: Route, signals: Mapping[str, float]) -> float:
    """The most that any answer on this evidence could score."""
    return probability(route, {**signals, **dict.fromkeys(AFTER_WRITING, 1.0)})
