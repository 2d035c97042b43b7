"""One run over all the companies."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from citewell.engine.base.errors import InputError, ModelError
from citewell.engine.base.jobs import Job
from citewell.engine.base.runtime import model_fingerprint
from citewell.engine.base.settings import Settings
from citewell.engine.library.api import open_library
from citewell.engine.scorecards.companies import Company
from citewell.engine.scorecards.findings import findings_for
from citewell.engine.scorecards.questions import Question
from citewell.engine.scorecards.reviews import with_saved_review
from citewell.engine.scorecards.types import Finding
from citewell.models.manage import language_model_file
from citewell.resources.messages import tr


def run_questionnaire(
    questions: Sequence[Question], companies: Sequence[Company], settings: Settings, job: Job, notices: list[str]
) -> tuple[list[Finding], dict[str, tuple[str, ...]]]:
    """The findings, and each company's documents. A company with nothing readable is left out, not scored 0."""
    if any(question.needs_model for question in questions):
        model_fingerprint(settings)  # A missing model is reported before any document is read.
    total = len(questions) * len(companies)
    findings: list[Finding] = []
    documents = {}
    for position, company in enumerate(companies):
        try:
            library = open_library(settings, docs=company.docs, library=company.library, job=job)
        except InputError as error:
            if len(companies) == 1:
                raise
            notices.append(tr("{name} was not scored. {error}", name=company.name, error=error))
            continue
        with library:
            held = library.documents()
            documents[company.name] = tuple(each.file for each in held if each.state != "set aside")
            notices += [f"{company.name}, {each.file}: {each.reason}" for each in held if each.reason]
            if not documents[company.name]:
                raise InputError(
                    tr(
                        "The library {name} holds no readable document. Add one to it.",
                        name=company.name,
                    )
                )
            in_sentences = library.using(settings.changed(prompt="sentence"))
            own: dict[Question, Finding] = {}
            for finding in findings_for(questions, company, in_sentences, job):
                own[finding.question] = finding
                job.report(tr("Scoring"), position * len(questions) + len(own), total, with_saved_review(finding))
            findings += [own[question] for question in questions]
    if not findings:
        raise InputError(tr("No company has a readable document. {names}", names=" ".join(notices[-len(companies) :])))
    return findings, documents


def recorded_settings(settings: Settings) -> dict[str, Any]:
    """With the model's own name in place of "auto"."""
    with suppress(ModelError):
        if settings.model == "auto":
            settings = settings.changed(model=language_model_file("auto").stem)
    return settings.to_dict()
