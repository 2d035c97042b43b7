"""Sets an answer beside a person's."""

from dataclasses import replace

from citewell.engine.base.runtime import load_embedder
from citewell.engine.base.settings import Settings
from citewell.engine.scorecards.columns import plain_name
from citewell.engine.scorecards.questions import Verdict, verdict_of
from citewell.engine.scorecards.types import Comparison, Finding
from citewell.engine.text.language import content_stems
from citewell.engine.text.numbers import numbers_in

_SHARE_NEEDED = 0.5
_NOTHING_THERE = ("NO", "NOT FOUND")


def compared(finding: Finding, settings: Settings, *, only_company: bool) -> Finding:
    """A column that names no company counts only when there is just one."""
    answers = {plain_name(company): answer for company, answer in finding.question.human_answers}
    human = answers.get(plain_name(finding.company)) or (answers.get("") if only_company else None)
    if not human:
        return finding
    verdict = verdict_of(human, finding.question.kind)
    agrees = _agrees(finding, human, verdict)
    if verdict == "NOT FOUND" or (verdict != "ANSWERED" and len(human.split()) == 1):
        similarity = float(agrees)
    else:
        ours, theirs = load_embedder(settings).embed([finding.answer.text, human], "query")
        similarity = min(max(float(ours @ theirs), 0.0), 1.0)
    return replace(finding, comparison=Comparison(human, similarity, agrees, verdict))


def _agrees(finding: Finding, human: str, verdict: Verdict) -> bool:
    if verdict in _NOTHING_THERE or finding.verdict in _NOTHING_THERE:
        return verdict in _NOTHING_THERE and finding.verdict in _NOTHING_THERE
    if verdict == "YES":
        return finding.verdict == "YES" or finding.model_score >= 2
    given, echoed = finding.answer.text, finding.question.text
    if set(numbers_in(human)).difference(numbers_in(echoed), numbers_in(given)):
        return False
    wanted = set(content_stems(human)) - set(content_stems(echoed)) or set(content_stems(human))
    return len(wanted & set(content_stems(given))) >= _SHARE_NEEDED * max(len(wanted), 1)
