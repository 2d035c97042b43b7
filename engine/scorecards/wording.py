"""Sentences that the terminal and the exports share."""

from collections import Counter

from citewell.engine.library.types import Source
from citewell.engine.scorecards.scoring import band_of
from citewell.engine.scorecards.types import CompanyCard, Finding, Scorecard
from citewell.resources.messages import later, tr

_VERDICTS = {
    "YES": later("YES"),
    "NO": later("NO"),
    "NOT FOUND": later("not found"),
    "ANSWERED": later("answered in words"),
}


def citation(source: Source) -> str:
    """An answer file may give a quote with no page."""
    return source.citation if source.page else source.file


def verdict_counts(card: CompanyCard) -> str:
    return ", ".join(
        f"{card.verdicts[verdict]} {tr(words)}" for verdict, words in _VERDICTS.items() if verdict in card.verdicts
    )


def sureness(finding: Finding) -> str:
    """In words, since the confidence is too rough to show as a percentage."""
    return "" if finding.confidence is None else tr("Doubtful") if finding.doubtful else tr("Confident")


def review_words(finding: Finding) -> str:
    if finding.review is None:
        return ""
    overridden = tr("Overridden: the model gave {score}.", score=finding.model_score)
    changed = tr("The model's score has changed since.") if finding.changed_since_review else ""
    return " ".join(
        filter(None, (tr("Confirmed.") if finding.status == "confirmed" else overridden, changed, finding.review.note))
    )


def remarks(scorecard: Scorecard) -> list[str]:
    """How the scores came about."""
    statuses = Counter(finding.status for finding in scorecard.findings())
    reviewed, overridden = statuses.total() - statuses["unreviewed"], statuses["overridden"]
    lines = [tr("Rule: {rule}", rule=scorecard.rule)]
    if reviewed:
        counts = {"reviewed": reviewed, "total": statuses.total(), "overridden": overridden}
        lines.append(tr("Fact-check: {reviewed} of {total} answers reviewed, {overridden} overridden.", **counts))
    if found := scorecard.agreement:
        lines.append(
            tr(
                "Against {compared} human answers: agreement {agreement:.0%}, similarity {similarity:.2f}.",
                **vars(found),
            )
        )
    if found and found.balanced_accuracy is not None:
        lines.append(tr("Balanced accuracy on yes/no questions: {share:.0%}.", share=found.balanced_accuracy))
    return lines


def shown_score(score: float) -> str:
    """Two decimals, or more where rounding would carry the score over the edge of a band."""
    return next(text for places in (2, 3, 4, 12) if band_of(float(text := f"{score:.{places}f}")) == band_of(score))
