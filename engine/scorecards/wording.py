"""Sentences that the terminal and the exports share."""

from citewell.engine.library.types import Source
from citewell.engine.scorecards.scoring import band_of
from citewell.engine.scorecards.types import CompanyCard, Finding, Scorecard

_VERDICTS = {"YES": "YES", "NO": "NO", "NOT FOUND": "not found", "ANSWERED": "answered in words"}


def citation(source: Source) -> str:
    """An answer file may give a quote with no page."""
    return source.citation if source.page else source.file


def verdict_counts(card: CompanyCard) -> str:
    return ", ".join(
        f"{card.verdicts[verdict]} {words}" for verdict, words in _VERDICTS.items() if verdict in card.verdicts
    )


def review_words(finding: Finding) -> str:
    if finding.review is None:
        return ""
    words = "Confirmed" if finding.status == "confirmed" else f"Overridden: the model gave {finding.model_score}"
    changed = " (the model's score has changed since)" if finding.changed_since_review else ""
    return f"{words}{changed}. {finding.review.note}".strip()


def remarks(scorecard: Scorecard) -> list[str]:
    """How the scores came about."""
    findings = list(scorecard.findings())
    lines = [f"Rule: {scorecard.rule}"]
    if reviewed := sum(finding.review is not None for finding in findings):
        overridden = sum(finding.status == "overridden" for finding in findings)
        lines.append(f"Fact-check: {reviewed} of {len(findings)} answers reviewed, {overridden} overridden.")
    if found := scorecard.agreement:
        balanced = "" if found.balanced_accuracy is None else f", balanced accuracy {found.balanced_accuracy:.0%}"
        lines.append(
            f"Against {found.compared} human answers: agreement {found.agreement:.0%}{balanced}, "
            f"similarity {found.similarity:.2f}."
        )
    return lines


def shown_score(score: float) -> str:
    """Two decimals, or more where rounding would carry the score over the edge of a band."""
    return next(text for places in (2, 3, 4, 12) if band_of(float(text := f"{score:.{places}f}")) == band_of(score))
