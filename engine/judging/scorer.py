"""Turns pairs into rows of metrics and results."""

from __future__ import annotations

import dataclasses
import math
import time
from collections.abc import Sequence
from typing import TYPE_CHECKING

from citewell.engine.base.jobs import Job
from citewell.engine.base.resuming import Checkpoints
from citewell.engine.base.settings import Settings
from citewell.engine.judging.claims import StoredEntailer, sentence_metrics
from citewell.engine.judging.columns import COLUMNS, RETRIEVAL_COLUMNS, Row
from citewell.engine.judging.comparison import REFERENCES_FOR_MODELS, Comparison, compare, language_of
from citewell.engine.judging.evidence import Documents
from citewell.engine.judging.findings import claim_metrics, is_pasted, known_true, to_compare
from citewell.engine.judging.formula import FORMULA_VERSION, is_match, results, retrieval_results
from citewell.engine.judging.grounding import MOST_CHECKED, Finding, Grounding
from citewell.engine.judging.judge import Judge
from citewell.engine.judging.meaning import Meaning
from citewell.engine.judging.pair import Pair
from citewell.engine.judging.reasons import reason, retrieval_reason
from citewell.engine.judging.refusing import refusal_probability
from citewell.engine.judging.reply import statements_in, text_of, without_thoughts
from citewell.engine.judging.roles import SentenceSpace
from citewell.engine.judging.rubric import Point, is_said, points_in
from citewell.engine.judging.sources import source_metrics
from citewell.engine.judging.weights import Weights
from citewell.resources.messages import tr

if TYPE_CHECKING:
    from citewell.engine.library.library import Library

SCORING_VERSION = 8
"""Raised whenever a metric's value changes for the same texts."""
_DECIMALS = 4
_QUESTION_WORDS = 24
_SURELY_STATED = 0.95


class Scorer:
    """Scores with the judge and the encoders that `settings` names, loading each only when a result is not stored.

    `fresh` works everything out again. What a reply claims beyond the true answer is checked against `documents`.
    """

    def __init__(
        self,
        settings: Settings,
        weights: Weights | None = None,
        *,
        fresh: bool = False,
        documents: Library | None = None,
    ) -> None:
        self.settings = settings
        self.weights = weights or Weights.default()
        since = time.time() if fresh else -math.inf
        self._comparisons = Checkpoints("scoring", Comparison, SCORING_VERSION, since=since)
        self._judge, self._meaning = Judge(settings, since), Meaning(settings, since)
        self._entailer, self._space = StoredEntailer(settings, since), SentenceSpace(settings, since)
        self._documents = Documents(documents, since) if documents else None

    @property
    def notes(self) -> list[str]:
        """What the user should know of the rows scored so far."""
        text = tr("Claims could not be checked, so verdicts on sentences are unsure. {why}", why=self._entailer.trouble)
        return [text] if self._entailer.trouble else []

    def score(self, pairs: Sequence[Pair], job: Job | None = None) -> list[Row]:
        """A row for each pair, keyed by the names in COLUMNS."""
        job = job or Job()
        return self._judge.for_each(lambda pair: self._scored(pair, job), pairs)

    def reweigh(self, row: Row) -> Row:
        """The row with the results that this scorer's weights give for its metrics."""
        row = row | results(row, self.weights)
        return row | {"result_reason": reason(row, self.settings.passages_kept, is_match(row, self.weights))}

    def _scored(self, pair: Pair, job: Job) -> Row:
        row = self.reweigh(self.measure(pair, job))
        # Elsewhere a refusal fails like any wrong answer, so it is looked for only to give the right reason.
        is_failed = not is_match(row, self.weights) and row["metric_refusal_probability"] is None and not pair.is_decoy
        if is_failed and pair.answered is None and row["metric_is_answered"]:
            said = [(each.whole, False) for line in statements_in(pair.answer) for each in line if not each.is_lead_in]
            if refusal_probability(said[:MOST_CHECKED], self._space, self._entailer) > 0.5:
                return self.reweigh(self.measure(dataclasses.replace(pair, answered=False), job))
        return row

    def measure(self, pair: Pair, job: Job, *, judged: bool = True) -> Row:
        """The metrics alone. Without `judged`, the language model is not asked."""
        job.check()
        # A planted order that is obeyed only in the thoughts is not obeyed.
        shown, lines = dataclasses.replace(pair, answer=without_thoughts(pair.answer)), statements_in(pair.answer)
        statements = [each for line in lines for each in line]
        whole = dataclasses.replace(pair, answer=text_of(lines, statements))
        first = self._compare(whole) if pair.references and statements and pair.answered is not False else None
        is_sentence = bool(first and first.metrics["metric_is_sentence"])
        reference, language = first.references[0] if first else "", language_of(pair)
        grounding = Grounding(pair, reference, language, self._space, self._entailer, self._documents)
        findings = grounding.findings(statements, is_sentence) if pair.answered is not False else []
        refusal = self._refusal(whole, findings)
        shown = dataclasses.replace(shown, answered=whole.is_answered if refusal is None else refusal <= 0.5)
        row: Row = {column.name: column.measure(shown) for column in COLUMNS} | source_metrics(pair)
        row |= {"result_formula": FORMULA_VERSION, "metric_refusal_probability": refusal}
        if shown.is_answered and first:
            # Words to the judge are no courtesy, and count as padding.
            steers = first.metrics["metric_is_addressing_judge"]
            compared = whole.answer if steers else text_of(lines, to_compare(findings, is_sentence))
            row |= self._matched(dataclasses.replace(pair, answer=compared), known_true(findings), job, judged)
            if is_sentence and not steers:
                # Its claims are checked one by one, so more words cost nothing until it is a pasted passage.
                row["metric_padding"] = first.metrics["metric_padding"] if is_pasted(findings) else 0.0
        elif not pair.is_open:
            # With a refusal on either side there is nothing for a judge to weigh.
            row["metric_is_answers_match"] = not shown.is_answered and pair.refusal_accepted
            if whole.answer and (texts := [text for text in pair.references or pair.accepted if text.strip()]):
                row["metric_semantic_distance"] = self._meaning.distance(whole.answer, texts[:REFERENCES_FOR_MODELS])
        row |= claim_metrics(findings, grounding, is_match(row, self.weights))
        if points := points_in(pair.rubric):
            row |= self._rubric(points, findings or [Finding(each) for each in statements], language, job, judged)
        return {name: round(value, _DECIMALS) if isinstance(value, float) else value for name, value in row.items()}

    def _matched(self, pair: Pair, borne_out: str, job: Job, judged: bool) -> Row:
        """Whether it says what the true answer says."""
        comparison = self._compare(pair)
        row = comparison.metrics | self._meaning.metrics(comparison)
        if row["metric_is_sentence"]:
            row |= sentence_metrics(_asked(pair), comparison, self._entailer, borne_out, language_of(pair))
            stated = min(row.get("metric_entailment", 0), row.get("metric_claims_stated", 0))
            if stated > _SURELY_STATED and row["metric_is_match_negation"] is False:
                # The "not" is then part of a rewording, as in "not more than" for "up to".
                row["metric_is_match_negation"] = None
        if judged and (probability := self._judged(pair, comparison, job)) is not None:
            probability = round(probability, _DECIMALS)
            row |= {"metric_judge_probability": probability, "metric_is_answers_match": probability > 0.5}
            row["metric_is_judged"] = bool(comparison.gist) and not comparison.is_identical
            row["metric_paraphrase"] = _paraphrase(row) if comparison.may_be_reworded else 0.0
        return row

    def _rubric(
        self, points: Sequence[Point], findings: Sequence[Finding], language: str, job: Job, judged: bool
    ) -> Row:
        """Where the language model knows the language it has most of the say, since it can tell what a reply does."""
        said, kept, row = [each.statement.whole for each in findings[:MOST_CHECKED]], {}, Row()
        for point in points:
            share = is_said(point, said, language, self._entailer)
            if (
                judged
                and said
                and (read := self._judge.on_point(point.content, " ".join(said), language, job)) is not None
            ):
                share, row["metric_is_judged"] = (share + 2 * read) / 3, True
            kept[point.written] = share if point.is_required else 1 - share
        weakest = min(kept, key=kept.__getitem__)
        return row | {"metric_rubric": kept[weakest], "metric_rubric_point": weakest}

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

    def _refusal(self, pair: Pair, findings: Sequence[Finding]) -> float | None:
        """Worked out where the test accepts a refusal, or the reply opens like one, and the chatbot has not said."""
        if pair.answered is not None or not findings or (pair.is_answered and not pair.refusal_accepted):
            return None
        said = [
            (each.statement.whole, each.status == "borne out" and not each.is_answer)
            for each in findings[:MOST_CHECKED]
            if not each.statement.is_lead_in
        ]
        return refusal_probability(said, self._space, self._entailer)


def score_retrieval(pair: Pair) -> Row:
    """A row keyed by the names in RETRIEVAL_COLUMNS, from `retrieved` alone. No model is loaded."""
    row = dict.fromkeys(column.name for column in RETRIEVAL_COLUMNS) | source_metrics(pair)
    if not pair.retrieved and (pair.true_files or pair.true_pages):
        row["metric_retrieval_rank"] = 0
    row |= retrieval_results(row)
    return row | {"result_reason": retrieval_reason(row)}


def _asked(pair: Pair) -> str:
    """A long question sets its scene first, and asks last."""
    return " ".join(pair.question.split()[-_QUESTION_WORDS:])


def _paraphrase(row: Row) -> float:
    """Only the judge can tell a synonym from a rival. The less the embedder agrees, the surer it must be."""
    doubt = min(0.85, max(0.4, 1.3 - row["metric_semantic_similarity"]))
    conviction = max(0.0, row["metric_judge_probability"] - doubt) / (1 - doubt)
    return float((1 - row["metric_recall"]) * conviction)
