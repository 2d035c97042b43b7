"""Probabilities as log-odds, in which separate opinions can be added up."""

import math


def log_odds(chance: float, margin: float = 1e-6) -> float:
    """`margin` keeps the chance away from 0 and 1, and so limits the result."""
    chance = min(max(chance, margin), 1 - margin)
    return math.log(chance / (1 - chance))
