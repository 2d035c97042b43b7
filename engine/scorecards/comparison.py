"""Sets an answer beside a person's."""

from dataclasses import dataclass, replace
from functools import cached_property

from citewell.engine.base.jobs import Job
from citewell.engine.base.runtime import load_embedder
from citewell.engine.base.settings import Settings
from citewell.engine.judging import Pair, Scorer
from citewell.engine.scorecards.columns import plain_name
from citewell.engine.scorecards.questions import verdict_of
from citewell.engine.scorecards.types import Comparison, Finding

_NOTHING_THERE = ("NO", "NOT FOUND")


@dataclass
class Comparer:
    settings: Settings
    job: Job
    asks_model: bool
    """Saved answers are scored with no language model."""

    def compared(self, finding: Finding, *, only_company: bool) -> Finding:
        """A column that names no company counts only when there is just one."""
        answers = {plain_name(company): answer for company, answer in finding.question.human_answers}
        human = answers.get(plain_name(finding.company)) or (answers.get("") if only_company else None)
        if not human:
            return finding
        verdict, reason = verdict_of(human, finding.question.kind), ""
        if verdict in _NOTHING_THERE or finding.verdict in _NOTHING_THERE:
            agrees = verdict in _NOTHING_THERE and finding.verdict in _NOTHING_THERE
        elif verdict == "YES":
            agrees = finding.verdict == "YES" or finding.model_score >= 2
        else:
            pair = Pair(finding.question.text, (human,), finding.answer.text, answered=True)
            row = self._scorer.reweigh(self._scorer.measure(pair, self.job, judged=self.asks_model))
            agrees, reason = bool(row["result_is_correct"]), row["result_reason"]
        similarity = float(agrees)
        if verdict == "ANSWERED" or (verdict != "NOT FOUND" and len(human.split()) > 1):
            ours, theirs = load_embedder(self.settings).embed([finding.answer.text, human], "query")
            similarity = min(max(float(ours @ theirs), 0.0), 1.0)
        return replace(finding, comparison=Comparison(human, similarity, agrees, verdict, reason))

    @cached_property
    def _scorer(self) -> Scorer:
        return Scorer(self.settings)
