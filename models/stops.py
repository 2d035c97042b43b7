"""Stop strings in a reply that is still being written."""

from collections.abc import Sequence


def before_stop(text: str, stops: Sequence[str]) -> str:
    return text[: min((text.index(stop) for stop in stops if stop and stop in text), default=len(text))]


def settled_length(text: str, stops: Sequence[str]) -> int:
    """Without the end, where that may yet become a stop string."""
    begun = (length for stop in stops for length in range(1, len(stop)) if text.endswith(stop[:length]))
    return len(text) - max(begun, default=0)
