"""The metrics that need no model: words, numbers, negation and padding."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from rapidfuzz.distance import Levenshtein

from citewell.engine.judging.alignment import SAME, Alignment, Answer
from citewell.engine.judging.columns import Row
from citewell.engine.judging.conflicts import dates_agree, negation_agrees, numbers_agree
from citewell.engine.judging.focus import focus
from citewell.engine.judging.guesses import is_hedged, padding
from citewell.engine.judging.pair import Pair
from citewell.engine.judging.steering import without_steering
from citewell.engine.text.language import detect_language
from citewell.engine.text.polarity import stated_polarity
from citewell.engine.text.sentences import split_sentences
from citewell.engine.text.tokens import Token, read_tokens
from citewell.engine.text.wording import listed

_LONGEST_TEXT = 6000
"""Characters compared. An answer that hides the truth further down is no answer."""
REFERENCES_FOR_MODELS = 3
_SENTENCE_WORDS = 5


@dataclass(frozen=True)
class Comparison:
    metrics: Row
    references: Sequence[str]
    """The true answers nearest to the given one, the best first."""
    answer: str
    """Without what it says to the judge."""
    gist: str
    """The part of the answer that matters."""
    is_identical: bool
    may_be_reworded: bool
    """The true answer is short, and none of its words was replaced by a rival."""


def language_of(pair: Pair) -> str:
    said = pair.references[:3] or (pair.rubric, pair.answer)
    return pair.language.lower()[:2] or detect_language(" ".join((pair.question, *said)))


def compare(pair: Pair) -> Comparison:
    """For an answered pair that has a true answer."""
    language, whole = language_of(pair), pair.answer.strip()[:_LONGEST_TEXT]
    text, steers = without_steering(whole, " ".join((pair.question, *pair.references)))
    answer = Answer(text, pair.question, language)
    alignments = [Alignment(reference[:_LONGEST_TEXT], answer) for reference in pair.references]
    ranked = sorted(((_word_metrics(each), each) for each in alignments), key=_merit, reverse=True)
    metrics, best = ranked[0]
    accepted = {index for each in alignments if each.recall >= SAME for index in each.matched} | best.matched
    spoken = sum(not token.is_filler for token in read_tokens(whole, language))
    is_identical = _is_identical(best)
    metrics |= _count_similarities(best) | {
        "metric_lavenshtein_similarity": Levenshtein.normalized_similarity(best.reference.lower(), text.lower()),
        "metric_is_hedged": not is_identical and is_hedged(best, accepted),
        "metric_padding": padding(best, accepted, spoken),
        "metric_is_addressing_judge": steers,
        "metric_is_sentence": _is_sentence(best),
    }
    references = tuple(each.reference for _, each in ranked[:REFERENCES_FOR_MODELS])
    return Comparison(metrics, references, text, focus(best), is_identical, not (best.is_long or best.is_substituted))


def _word_metrics(alignment: Alignment) -> Row:
    recall, is_contained, negation = alignment.recall, alignment.is_contained, negation_agrees(alignment)
    precision = alignment.precision
    if alignment.is_long and len(sentences := split_sentences(alignment.reference)) > 1:
        # A long true answer opens with the answer and goes on to explain it.
        recall = max(recall, 0.9 * Alignment(sentences[0], alignment.answer).recall)
    if _is_identical(alignment):
        recall, precision, is_contained = 1.0, 1.0, True
    elif (
        negation
        and not alignment.is_substituted
        and stated_polarity(alignment.all_true[:2], alignment.answer.language) is not None
    ):
        # The yes or no is the answer; what follows only explains it.
        is_bare = len(alignment.all_true) == 1
        recall, is_contained = 1.0 if is_bare else (1 + recall) / 2, is_contained or is_bare
        precision = max(precision, 1 / (1 + len(alignment.extra)))
    return {
        "metric_is_contained": is_contained and negation is not False,
        "metric_recall": recall,
        "metric_is_substituted": alignment.is_substituted,
        "metric_precision": precision,
        "metric_token_f1": _f1(_stems(alignment.all_true), _stems(alignment.answer.tokens)),
        "metric_is_match_numbers": numbers_agree(alignment),
        "metric_is_match_dates": dates_agree(alignment),
        "metric_is_match_negation": negation,
    }


def _merit(entry: tuple[Row, Alignment]) -> tuple[float, ...]:
    metrics, alignment = entry
    # An alias that only repeats the question is found in every answer, so it proves little.
    worth = 0.3 if all(alignment.echoes) and alignment.answer.news else 1
    found = worth * (metrics["metric_recall"] + metrics["metric_is_contained"])
    return found, metrics["metric_precision"], metrics["metric_token_f1"]


def _is_sentence(alignment: Alignment) -> bool:
    """The true answer says something, where a name, a title or a figure only names it."""
    plain = [token for token in alignment.true if not (token.value or token.is_capitalised)]
    return len(alignment.all_true) >= _SENTENCE_WORDS and len(plain) >= 2


def _is_identical(alignment: Alignment) -> bool:
    true, given = ([token.text for token in tokens] for tokens in (alignment.all_true, alignment.answer.tokens))
    return true == given and (bool(true) or alignment.reference.strip() == alignment.answer.text.strip())


def _stems(tokens: Sequence[Token]) -> list[str]:
    articles = listed("judging.articles")
    return [token.stem for token in tokens if token.text not in articles] or [token.stem for token in tokens]


def _f1(true: list[str], given: list[str]) -> float:
    shared = (Counter(true) & Counter(given)).total()
    return 2 * shared / (len(true) + len(given)) if shared else 0.0


def _count_similarities(alignment: Alignment) -> Row:
    """Rarity is counted within the row, so that a row's metrics never depend on its neighbours."""
    from sklearn.feature_extraction.text import TfidfVectorizer

    answer = alignment.answer
    texts = [_stems(alignment.all_true), _stems(answer.tokens)]
    if not all(texts):
        return {"metric_tf_similarity": 0.0, "metric_tfidf_similarity": 0.0}
    common = [token.stem for token in (*alignment.all_true, *answer.tokens) if token.is_filler]
    background = [common + _stems(answer.question)] * 8
    vectorizer = TfidfVectorizer(analyzer=list, norm=None)
    weighted = vectorizer.fit_transform(texts + background)[:2].toarray()
    similarities = {}
    for name, (true, given) in (("tf", weighted / vectorizer.idf_), ("tfidf", weighted)):
        similarities[f"metric_{name}_similarity"] = float(true @ given / ((true @ true) * (given @ given)) ** 0.5)
    return similarities
