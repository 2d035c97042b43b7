"""The fact-check pass. Reviews are saved apart from the answers, so a rerun keeps them."""

import re
from collections.abc import Callable
from dataclasses import replace
from datetime import datetime

from citewell.engine.base.errors import InputError
from citewell.engine.base.store import Store, key_of
from citewell.engine.scorecards.questions import Question
from citewell.engine.scorecards.types import Finding, Review, Scorecard
from citewell.resources.messages import tr

SHELF = "scorecard reviews 1"


def finding_key(origin: str, question: Question) -> str:
    """Depends on neither model nor settings. A question that was reworded is another question."""
    code = question.section if question.numbered else question.code
    return key_of(origin, code, question.variation, re.findall(r"\w+", question.text.casefold()))


def with_saved_review(finding: Finding) -> Finding:
    saved = Store(SHELF).get(finding.key)
    if saved is None:
        return finding
    return replace(finding, review=Review.from_dict(saved) if saved else None)


def with_new_review(scorecard: Scorecard, finding: Finding, score: int, note: str) -> Scorecard:
    if score not in finding.allowed_scores:
        raise InputError(
            tr(
                "{code}: a review of this {kind} question can give 0 to {allowed_scores}, not {score}.",
                code=finding.question.code,
                kind=finding.question.kind,
                allowed_scores=finding.allowed_scores[-1],
                score=score,
            )
        )
    decision = Review(score, note, datetime.now().astimezone().isoformat(timespec="seconds"), finding.model_score)
    Store(SHELF).put(finding.key, decision.to_dict())
    return _with_review(scorecard, finding, decision)


def without_review(scorecard: Scorecard, finding: Finding) -> Scorecard:
    # An empty record, not none, so that it also cancels a review which an answer file carries.
    Store(SHELF).put(finding.key, {})
    return _with_review(scorecard, finding, None)


def _with_review(scorecard: Scorecard, reviewed: Finding, decision: Review | None) -> Scorecard:
    return _mapped(scorecard, lambda each: replace(each, review=decision) if each.key == reviewed.key else each)


def _mapped(scorecard: Scorecard, change: Callable[[Finding], Finding]) -> Scorecard:
    companies = []
    for card in scorecard.companies:
        rows = [replace(row, main=change(row.main), variations=tuple(map(change, row.variations))) for row in card.rows]
        companies.append(replace(card, rows=tuple(rows)))
    return replace(scorecard, companies=tuple(companies))
