"""Rewrites a follow-up to stand alone."""

from citewell.engine.asking.asked import Asked
from citewell.engine.asking.prompts import rewrite_request
from citewell.engine.asking.signals import share
from citewell.engine.text.language import content_stems

_LEAST_KEPT = 0.5
_MOST_NEW_WORDS = 2
_MOST_BORROWED = 5
"""Words. A rewrite that retells the last answer finds that answer again."""


def rewritten(asked: Asked) -> str:
    """Empty where the question needs no help, or the model's version says something that nobody did."""
    if not asked.history or not asked.search.query.context or not asked.model_knows(asked.language):
        return ""
    reply = asked.model.generate(rewrite_request(asked.text, asked.history), cancel=asked.job.cancel)
    text = reply.text.strip()
    said = " ".join([asked.text, *(f"{turn.question} {turn.answer}" for turn in asked.history)])
    own, used = content_stems(asked.text, asked.language), set(content_stems(text, asked.language))
    new = used.difference(content_stems(said, asked.language))
    adds_something = bool(used - new - set(own))
    is_faithful = share(own, used) >= _LEAST_KEPT and len(new) <= _MOST_NEW_WORDS and not any(map(str.isdigit, new))
    is_whole = reply.finish != "length" and text.endswith("?") and len(used) <= len(own) + _MOST_BORROWED
    return text if is_faithful and is_whole and adds_something else ""
