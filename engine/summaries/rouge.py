"""ROUGE against a reference summary, by the rouge-score package, without a stemmer."""

import re

from citewell.engine.summaries.types import ROUGE_KINDS
from citewell.engine.text.sentences import split_sentences


class _AnyAlphabet:
    """The package's own tokeniser keeps a to z alone, which would cut Latvian words to pieces."""

    def tokenize(self, text: str) -> list[str]:
        return re.findall(r"[^\W_]+", text.lower())


def rouge(summary: str, reference: str) -> dict[str, float]:
    """F1 from 0 to 100 for each kind."""
    from rouge_score.rouge_scorer import RougeScorer

    scores = RougeScorer(ROUGE_KINDS, tokenizer=_AnyAlphabet()).score(_by_sentence(reference), _by_sentence(summary))
    return {kind: round(100 * scores[kind].fmeasure, 2) for kind in ROUGE_KINDS}


def _by_sentence(text: str) -> str:
    """ROUGE-Lsum takes a line as a sentence."""
    return "\n".join(sentence for line in text.splitlines() for sentence in split_sentences(line))
