"""Turns pairs into rows of metrics and results."""

import dataclasses
import math
import time
from collections.abc import Sequence

from citewell.engine.base.jobs import Job
from citewell.engine.base.resuming import Checkpoints
from citewell.engine.base.settings import Settings
from citewell.engine.judging.claims import Claims
from citewell.engine.judging.columns import COLUMNS, RETRIEVAL_COLUMNS, Row
from citewell.engine.judging.comparison import REFERENCES_FOR_MODELS, Comparison, compare, faithfulness, language_of
from citewell.engine.judging.formula import FORMULA_VERSION, results, retrieval_results
from citewell.engine.judging.judge import Judge
from citewell.engine.judging.meaning import Meaning
from citewell.engine.judging.pair import Pair
from citewell.engine.judging.reasons import reason, retrieval_reason
from citewell.engine.judging.refusing import refusal_probability
from citewell.engine.judging.sources import source_metrics
from citewell.engine.judging.weights import Weights
from citewell.engine.text.questions import core_question
from citewell.resources.messages import tr

SCORING_VERSION = 6
"""Raised whenever a metric's value changes for the same texts."""
_DECIMALS = 4
_QUESTION_WORDS = 24


class Scorer:
    """Scores with the judge and the encoders that `settings` names, loading each only when a result is not stored.

    `fresh` works everything out again.
    """

    def __init__(self, settings: Settings, weights: Weights | None = None, *, fresh: bool = False) -> None:
        self.settings = settings
        self.weights = weights or Weights.default()
        since = time.time() if fresh else -math.inf
        self._comparisons = Checkpoints("scoring", Comparison, SCORING_VERSION, since=since)
        self._judge, self._meaning = Judge(settings, since), Meaning(settings, since)
        self._claims = Claims(settings, since)

    @property
    def notes(self) -> list[str]:
        """What the user should know of the rows scored so far."""
        text = tr("Claims could not be checked, so verdicts on sentences are unsure. {why}", why=self._claims.trouble)
        return [text] if self._claims.trouble else []

    def score(self, pairs: Sequence[Pair], job: Job | None = None) -> list[Row]:
        """A row for each pair, keyed by the names in COLUMNS."""
        job = job or Job()
        return [self._scored(pair, job) for pair in pairs]

    def reweigh(self, row: Row) -> Row:
        """The row with the results that this scorer's weights give for its metrics."""
        row = row | results(row, self.weights)
        return row | {"result_reason": reason(row, self.settings.passages_kept)}

    def _scored(self, pair: Pair, job: Job) -> Row:
        row = self.reweigh(self.measure(pair, job))
        # Elsewhere a refusal fails like any wrong answer, so it is looked for only to give the right reason.
        is_failed = not row["result_is_correct"] and row["metric_refusal_probability"] is None and not pair.is_decoy
        if is_failed and pair.answered is None and row["metric_is_answered"] and self._refusal(pair) > 0.5:
            return self.reweigh(self.measure(dataclasses.replace(pair, answered=False), job))
        return row

    def measure(self, pair: Pair, job: Job, *, judged: bool = True) -> Row:
        """The metrics alone. Without `judged`, the language model is not asked."""
        job.check()
        refusal = None
        if pair.answered is None and pair.answer.strip() and (pair.refusal_accepted or not pair.is_answered):
            refusal = self._refusal(pair)
            pair = dataclasses.replace(pair, answered=refusal <= 0.5)
        row: Row = {column.name: column.measure(pair) for column in COLUMNS} | source_metrics(pair)
        row |= {"result_formula": FORMULA_VERSION, "metric_refusal_probability": refusal}
        if pair.is_answered:
            row["metric_faithfulness"] = faithfulness(pair)
        if pair.is_answered and pair.references:
            comparison = self._compare(pair)
            row |= comparison.metrics | self._meaning.metrics(comparison)
            if row["metric_is_sentence"]:
                row |= self._claims.metrics(_asked(pair), comparison)
            if judged and (probability := self._judged(pair, comparison, job)) is not None:
                probability = round(probability, _DECIMALS)
                row |= {"metric_judge_probability": probability, "metric_is_answers_match": probability > 0.5}
                row["metric_is_judged"] = bool(comparison.gist) and not comparison.is_identical
                row["metric_paraphrase"] = _paraphrase(row) if comparison.may_be_reworded else 0.0
        else:
            # With a refusal on either side there is nothing for a judge to weigh.
            row["metric_is_answers_match"] = not pair.is_answered and pair.refusal_accepted
            if pair.answer.strip() and (texts := [text for text in pair.references or pair.accepted if text.strip()]):
                row["metric_semantic_distance"] = self._meaning.distance(pair.answer, texts[:REFERENCES_FOR_MODELS])
        return {name: round(value, _DECIMALS) if isinstance(value, float) else value for name, value in row.items()}

    def _compare(self, pair: Pair) -> Comparison:
        return self._comparisons.recall(
            lambda: compare(pair), pair.question, pair.references, pair.answer, pair.language
        )

    def _judged(self, pair: Pair, comparison: Comparison, job: Job) -> float | None:
        if comparison.is_identical or not comparison.gist:
            return float(comparison.is_identical)
        if comparison.metrics["metric_is_sentence"]:
            return self._judge.on_sentence(
                _asked(pair), comparison.references, comparison.answer, language_of(pair), job
            )
        return self._judge.on_short(pair.question, comparison.references[0], comparison.gist, job)

    def _refusal(self, pair: Pair) -> float:
        return refusal_probability(pair.answer, language_of(pair), self._claims)


def score_retrieval(pair: Pair) -> Row:
    """A row keyed by the names in RETRIEVAL_COLUMNS, from `retrieved` alone. No model is loaded."""
    row = dict.fromkeys(column.name for column in RETRIEVAL_COLUMNS) | source_metrics(pair)
    if not pair.retrieved and (pair.true_files or pair.true_pages):
        row["metric_retrieval_rank"] = 0
    row |= retrieval_results(row)
    return row | {"result_reason": retrieval_reason(row)}


def _asked(pair: Pair) -> str:
    """A long question sets its scene first, and asks last."""
    return " ".join(core_question(pair.question).split()[-_QUESTION_WORDS:])


def _paraphrase(row: Row) -> float:
    """Only the judge can tell a synonym from a rival. The less the embedder agrees, the surer it must be."""
    doubt = min(0.85, max(0.4, 1.3 - row["metric_semantic_similarity"]))
    conviction = max(0.0, row["metric_judge_probability"] - doubt) / (1 - doubt)
    return float((1 - row["metric_recall"]) * conviction)
