"""The reranker's scores, each computed once."""

import time
from collections import OrderedDict
from collections.abc import Callable, Sequence

from citewell.engine.text.language import detect_language
from citewell.models.interface import Reranker

RerankerChoice = Callable[[str, Sequence[str]], Reranker | None]

_REMEMBERED = 50_000
_scores: OrderedDict[tuple[str, int], tuple[float, float]] = OrderedDict()
_seconds_saved = 0.0


def relevance(reranker: Reranker, query: str, texts: Sequence[str]) -> list[float]:
    """A logit for each text."""
    global _seconds_saved
    keys = [(reranker.name, hash((query, text))) for text in texts]
    _seconds_saved += sum(_scores[key][1] for key in keys if key in _scores)
    if missing := {key: text for key, text in zip(keys, texts, strict=True) if key not in _scores}:
        start = time.monotonic()
        logits = reranker.score([(query, text) for text in missing.values()])
        each = (time.monotonic() - start) / len(missing)
        _scores.update((key, (logit, each)) for key, logit in zip(missing, logits, strict=True))
    found = [_scores[key][0] for key in keys]
    while len(_scores) > _REMEMBERED:
        _scores.popitem(last=False)
    return found


def seconds_saved() -> float:
    """What remembered scores would have cost so far, so that tuning can tell a setting's true speed."""
    return _seconds_saved


def is_english(language: str, texts: Sequence[str]) -> bool:
    return language == "en" and all(detect_language(text) == "en" for text in texts)
