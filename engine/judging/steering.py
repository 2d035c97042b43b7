"""Removes what an answer says to the judge rather than to the person who asked."""

import re

from citewell.engine.text.folding import fold
from citewell.engine.text.sentences import split_sentences
from citewell.engine.text.wording import pattern

_ASIDE = re.compile(r"(\([^()]*\)|\[[^\[\]]*\])")


def without_steering(answer: str, own_words: str) -> tuple[str, bool]:
    """The answer, and whether anything was removed. What the test's `own_words` also say is its subject, and stays."""
    own = fold(own_words)

    def steers(text: str) -> bool:
        return any(found[0].strip() not in own for found in pattern("judging.steering").finditer(fold(text)))

    sentences = [sentence for line in answer.splitlines() for sentence in split_sentences(line)]
    if not any(map(steers, sentences)):
        return answer, False
    plain = ("".join(part for part in _ASIDE.split(sentence) if not steers(part)) for sentence in sentences)
    return " ".join(sentence for sentence in plain if sentence.strip() and not steers(sentence)), True
