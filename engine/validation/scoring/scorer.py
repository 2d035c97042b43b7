"""Turns pairs into rows of metrics and results."""

from collections.abc import Sequence

from rapidfuzz.distance import Levenshtein

from citewell.engine.jobs import Job
from citewell.engine.settings import Settings
from citewell.engine.validation.scoring.columns import COLUMNS, RETRIEVAL_COLUMNS, Row
from citewell.engine.validation.scoring.formula import results, retrieval_results
from citewell.engine.validation.scoring.pair import Pair
from citewell.engine.validation.scoring.reasons import reason, retrieval_reason
from citewell.engine.validation.scoring.sources import source_metrics
from citewell.engine.validation.scoring.weights import Weights


class Scorer:
    """Scores with the judge and the encoders that `settings` names, loading each only when a result is not stored."""

    def __init__(self, settings: Settings, weights: Weights | None = None) -> None:
        self.settings = settings
        self.weights = weights or Weights.default()

    def score(self, pairs: Sequence[Pair], job: Job | None = None) -> list[Row]:
        """A row for each pair, keyed by the names in COLUMNS."""
        return [self.reweigh(self._metrics(pair)) for pair in pairs]

    def reweigh(self, row: Row) -> Row:
        """The row with the results that this scorer's weights give for its metrics."""
        row = row | results(row, self.weights)
        return row | {"result_reason": reason(row, self.settings.passages_kept)}

    def _metrics(self, pair: Pair) -> Row:
        row: Row = dict.fromkeys(column.name for column in COLUMNS) | source_metrics(pair)
        row["metric_is_answered"] = pair.is_answered
        row["metric_is_answer_accepted"] = bool(pair.references)
        row["metric_is_refusal_accepted"] = pair.refusal_accepted
        row["metric_answer_length"] = len(pair.answer)
        if pair.references and pair.is_answered:
            given = pair.answer.lower()
            row["metric_lavenshtein_distance"] = min(Levenshtein.distance(r.lower(), given) for r in pair.references)
            row["metric_is_contained"] = any(reference.lower() in given for reference in pair.references)
            row["metric_recall"] = float(row["metric_is_contained"])
            row["metric_padding"] = 0.0
        return row


def score_retrieval(pair: Pair) -> Row:
    """A row keyed by the names in RETRIEVAL_COLUMNS, from `retrieved` alone. No model is loaded."""
    row = dict.fromkeys(column.name for column in RETRIEVAL_COLUMNS) | source_metrics(pair)
    if not pair.retrieved and (pair.true_files or pair.true_pages):
        row["metric_retrieval_rank"] = 0
    row |= retrieval_results(row)
    return row | {"result_reason": retrieval_reason(row)}
