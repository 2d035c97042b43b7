"""The scorecard's terms in the interface's language, each with its colour."""

from citewell.engine.scorecards.types import Finding
from citewell.resources.messages import tr


def band(name: str) -> tuple[str, str]:
    return {
        "Leadership": (tr("Leadership"), "good"),
        "Good": (tr("Good"), "accent"),
        "Fair": (tr("Fair"), "warn"),
        "Needs improvement": (tr("Needs improvement"), "bad"),
    }[name]


def verdict(finding: Finding) -> tuple[str, str]:
    return {
        "YES": (tr("Yes"), "good"),
        "NO": (tr("No"), "bad"),
        "NOT FOUND": (tr("Not found"), "muted"),
        "ANSWERED": (tr("Answered"), "accent"),
    }[finding.verdict]


def answer(finding: Finding) -> str:
    return " ".join(finding.answer.text.split()) if finding.verdict == "ANSWERED" else verdict(finding)[0]


def status(finding: Finding) -> tuple[str, str]:
    if finding.changed_since_review:
        return tr("Changed since"), "bad"
    return {
        "unreviewed": ("", "muted"),
        "confirmed": (tr("Confirmed"), "good"),
        "overridden": (tr("Overridden"), "warn"),
    }[finding.status]
