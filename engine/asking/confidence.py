"""The probability that an answer is right: one logistic function of the signals that its way recorded."""

import json
import math
from collections.abc import Mapping
from functools import cache

from citewell.engine.base.odds import log_odds
from citewell.engine.evidence.types import CONFIDENT
from citewell.resources import resource_text

_LOGIT_SCALE = 8.0
_DOUBTFUL = CONFIDENT - 0.1


@cache
def weights() -> dict[str, float]:
    return dict(json.loads(resource_text("confidence.json"))["weights"])


def probability(signals: Mapping[str, float]) -> float:
    return 1 / (1 + math.exp(-sum(weights().get(name, 0.0) * value for name, value in signals.items())))


def scaled(logit: float) -> float:
    """From -1 to 1, so that no single signal can outweigh all the others."""
    return min(max(logit / _LOGIT_SCALE, -1.0), 1.0)


def at_most_doubtful(signals: Mapping[str, float]) -> dict[str, float]:
    """The signals, weakened until neither they nor their opposite would give a confident answer."""
    factor = log_odds(_DOUBTFUL) / max(abs(log_odds(probability(signals))), log_odds(_DOUBTFUL))
    return {name: value * factor for name, value in signals.items()}
