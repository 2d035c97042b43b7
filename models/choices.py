"""The probabilities of a few continuations, from those of their tokens."""

import math
from collections.abc import Callable, Sequence


def common_length(first: Sequence[int], second: Sequence[int]) -> int:
    return next(
        (i for i, (a, b) in enumerate(zip(first, second, strict=False)) if a != b), min(len(first), len(second))
    )


def shared_length(texts: Sequence[list[int]]) -> int:
    """Of the start that all have in common, leaving each at least one token of its own."""
    return min(min(common_length(texts[0], tokens), len(tokens) - 1) for tokens in texts)


def option_probabilities(texts: Sequence[list[int]], log_probability: Callable[[list[int], int], float]) -> list[float]:
    """Each of `texts` is a prompt with one option. `log_probability` is of a token after the tokens before it."""
    shared = shared_length(texts)
    totals = [sum(log_probability(tokens[:at], tokens[at]) for at in range(shared, len(tokens))) for tokens in texts]
    return normalised([math.exp(total - max(totals)) for total in totals])


def normalised(weights: Sequence[float]) -> list[float]:
    return [weight / sum(weights) for weight in weights]
