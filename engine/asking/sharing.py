"""What the readings have in common whose evidence several questions share: verdicts, and the cells of a grid."""

import math
from collections.abc import Callable, Sequence

from citewell.engine.asking.asked import Asked, Draft
from citewell.engine.asking.confidence import scaled
from citewell.engine.asking.reading import evidence_text
from citewell.engine.base.prompts import few_shot
from citewell.engine.evidence.types import Section
from citewell.engine.library.reranking import relevance
from citewell.models.interface import Generation, Prompt

Reader = Callable[[Asked, Sequence[Section]], Draft]
"""Answers one question from the evidence that it is given, of which there is some."""

_USUAL_CHANCE = 0.9


def shared_prompt(name: str, sections: Sequence[Section], question: str, numbered: bool = False) -> Prompt:
    return few_shot(name, text=f"{evidence_text(sections, numbered)}\n\n", question=question)


def first_chance(reply: Generation) -> float:
    """How sure the model was of the word that opens its reply, and so of its choice. Some servers do not say."""
    return max(math.exp(reply.logprobs[0]), 0.5) if reply.logprobs else _USUAL_CHANCE


def relevance_of(asked: Asked, question: str, texts: Sequence[str]) -> list[float]:
    """Of each text to the question, from -1 to 1."""
    reranker = asked.library.reranker_for(asked.language, texts)
    return list(map(scaled, relevance(reranker, question, texts))) if reranker else [0.0] * len(texts)
