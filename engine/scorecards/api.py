"""Scoring, as the command, the window and scripts call it."""

from __future__ import annotations

import time
import tomllib
from collections.abc import Sequence
from pathlib import Path
from typing import Literal

from citewell.engine.base.errors import InputError
from citewell.engine.base.jobs import Job
from citewell.engine.base.outputs import check_outputs
from citewell.engine.base.settings import Settings, resolve_settings
from citewell.engine.scorecards import exports as writing
from citewell.engine.scorecards.answer_file import read_answer_file, write_answer_file, write_score_file
from citewell.engine.scorecards.columns import plain_name
from citewell.engine.scorecards.companies import Company, find_companies
from citewell.engine.scorecards.comparison import Comparer
from citewell.engine.scorecards.config import read_config
from citewell.engine.scorecards.exports import export
from citewell.engine.scorecards.questionnaire import (
    Questionnaire,
    is_questionnaire,
    read_questionnaire,
    write_questionnaire,
)
from citewell.engine.scorecards.questions import MAIN, Question
from citewell.engine.scorecards.reviews import with_new_review, with_saved_review, without_review
from citewell.engine.scorecards.saved import saved_findings
from citewell.engine.scorecards.scoring import CHITCHAT_OPEN_IDEAL
from citewell.engine.scorecards.sheets import read_sheets
from citewell.engine.scorecards.types import CompanyCard, Finding, Row, Scorecard
from citewell.engine.text.decoding import decode_text
from citewell.resources import resource_path
from citewell.resources.messages import tr

__all__ = [
    "clear_review",
    "draft_questionnaire",
    "export",
    "read_questionnaire",
    "review",
    "sample_questionnaire",
    "save",
    "score",
]

Paths = str | Path | Sequence[str | Path]


def score(
    questions: str | Path | None = None,
    *,
    config: str | Path | None = None,
    answers: Paths = (),
    docs: Paths = (),
    library: str | None = None,
    companies: bool | None = None,
    draft_variations: bool = False,
    open_ideal: int | None = None,
    answer_file: str | Path | None = None,
    score_file: str | Path | None = None,
    exports: Paths = (),
    settings: Settings | str | Path | None = None,
    model: str | None = None,
    job: Job | None = None,
) -> Scorecard:
    """A scorecard from a questionnaire and documents, from chitchat's config, or from saved answers.

    `companies` says whether each folder in `docs` is a company; None decides by their layout.
    `open_ideal` is 2 with a config, unless it is given here or in a settings file.
    The job's progress carries each `Finding` as it is made.
    """
    started, job = time.monotonic(), job or Job()
    saved, folders, notices = _paths(answers), _paths(docs), list[str]()
    _check_sources(questions, config, saved, folders, library, draft_variations)
    chosen = resolve_settings(settings, model=model, open_ideal=open_ideal)
    if config:
        files = read_config(Path(config))
        questions, folders, companies = files.question_file, list(files.candidate_files), bool(companies)
        answer_file, score_file = answer_file or files.answer_file, score_file or files.score_file
        notices += files.notices
        if open_ideal is None and not sets_open_ideal(settings):
            chosen = chosen.changed(open_ideal=CHITCHAT_OPEN_IDEAL)
    asked: Sequence[Question] = ()
    if questions:
        questionnaire = read_questionnaire(questions)
        asked = questionnaire.questions
        notices += questionnaire.notices

    inputs = [*saved, *(Path(each) for each in (questions, config) if each)]
    outputs = [*_paths(exports), *(Path(each) for each in (answer_file, score_file) if each)]
    for path in _paths(exports):
        writing.check_format(path)
    check_outputs(outputs, [*inputs, *folders])
    scored = [Company(library, f"library {library}", library=library)] if library else []
    if folders:
        own_files = {path.resolve() for path in (*inputs, *outputs)}
        scored = find_companies(folders, False if saved else companies, own_files, [] if saved else notices)

    documents: dict[str, tuple[str, ...]] = {}
    if saved:
        findings = saved_findings(saved, asked, [file for company in scored for file in company.docs], notices)
    else:
        from citewell.engine.scorecards.running import recorded_settings, run_questionnaire

        asked = _drafted(asked, chosen, job, notices) if draft_variations else asked
        findings, documents = run_questionnaire(asked, scored, chosen, job, notices)
    cards = _cards(findings, documents, Comparer(chosen, job, asks_model=not saved))
    scorecard = Scorecard(
        cards,
        chosen.open_ideal,
        title=Path(questions).stem if questions else ", ".join(path.stem for path in saved[:3]),
        notices=(*notices, *_unused_human_answers(asked, cards)),
        settings={} if saved else recorded_settings(chosen),
        seconds=round(time.monotonic() - started, 2),
        sorted_by_code=bool(config or saved),
        answer_file=str(answer_file or ""),
        score_file=str(score_file or ""),
    )
    save(scorecard)
    for path in _paths(exports):
        export(scorecard, path)
    return scorecard


def review(
    scorecard: Scorecard, finding: Finding, score: int | Literal["confirm"] = "confirm", note: str = ""
) -> Scorecard:
    """Confirms the model's score, or overrides it. Saves the review and the run's files; gives the new scorecard."""
    reviewed = with_new_review(scorecard, finding, finding.model_score if score == "confirm" else score, note)
    save(reviewed)
    return reviewed


def clear_review(scorecard: Scorecard, finding: Finding) -> Scorecard:
    """Takes a review back, also from the run's files, and gives the new scorecard."""
    cleared = without_review(scorecard, finding)
    save(cleared)
    return cleared


def save(scorecard: Scorecard) -> None:
    """Writes the run's answer file and score file, where it has them."""
    if scorecard.answer_file:
        write_answer_file(scorecard, Path(scorecard.answer_file))
    if scorecard.score_file:
        write_score_file(scorecard, Path(scorecard.score_file))


def draft_questionnaire(
    questions: str | Path,
    output: str | Path,
    *,
    settings: Settings | str | Path | None = None,
    model: str | None = None,
    job: Job | None = None,
) -> Questionnaire:
    """Writes the questionnaire to a CSV file with drafted variations, to be edited before they count."""
    if Path(output).suffix.lower() != ".csv":
        raise InputError(tr("{output}: drafts are written as CSV. End the name with .csv.", output=output))
    check_outputs([Path(output)], [Path(questions)])
    read = read_questionnaire(questions)
    notices = list(read.notices)
    drafted = _drafted(read.questions, resolve_settings(settings, model=model), job or Job(), notices)
    write_questionnaire(drafted, Path(output))
    return Questionnaire(tuple(drafted), tuple(notices))


def sample_questionnaire() -> Path:
    return resource_path("samples", "questionnaire.csv")


def recognise(path: str | Path) -> Literal["questions", "config", "answers"] | None:
    """Which argument of `score` a dropped file is for. A faulty one counts too, so that its fault gets named."""
    path = Path(path)
    suffix = path.suffix.lower()
    try:
        if suffix == ".ini":
            return "config" if "[files]" in decode_text(path.read_bytes()).lower() else None
        if suffix == ".json":
            return "answers" if read_answer_file(path) else None
        if suffix in (".csv", ".tsv", ".xlsx", ".xlsm"):
            return "questions" if any(map(is_questionnaire, read_sheets(path).values())) else None
    except (InputError, OSError):
        pass
    return None


def _paths(given: Paths | None) -> list[Path]:
    return [Path(given)] if isinstance(given, str | Path) else [Path(each) for each in given or ()]


def _check_sources(
    questions: object, config: object, saved: list[Path], docs: list[Path], library: str | None, drafting: bool
) -> None:
    if config and (questions or saved or docs or library):
        raise InputError(tr("--config names the questions and documents itself. Give it alone, or leave it out."))
    if not (questions or config or saved):
        raise InputError(
            tr("Give --questions FILE with --docs PATH, or --config config.ini, or --answers answer.json.")
        )
    if saved and (drafting or library):
        raise InputError(tr("--answers asks nothing anew, so it takes neither --draft-variations nor --library."))
    if questions and not saved and bool(docs) == bool(library):
        raise InputError(tr("Name the reports with either --docs PATH or --library NAME."))


def sets_open_ideal(settings: Settings | str | Path | None) -> bool:
    return isinstance(settings, str | Path) and "open_ideal" in tomllib.loads(Path(settings).read_text("utf-8-sig"))


def _drafted(questions: Sequence[Question], settings: Settings, job: Job, notices: list[str]) -> list[Question]:
    from citewell.engine.base.caching import CachedModel
    from citewell.engine.scorecards.grading import with_drafts

    return with_drafts(questions, CachedModel(settings), job, notices)


def _cards(
    findings: Sequence[Finding], documents: dict[str, tuple[str, ...]], comparer: Comparer
) -> tuple[CompanyCard, ...]:
    alone = len({finding.company for finding in findings}) == 1
    grouped: dict[str, dict[str, dict[int, Finding]]] = {}
    for finding in findings:
        by_variation = grouped.setdefault(finding.company, {}).setdefault(finding.question.code, {})
        by_variation[finding.question.variation] = comparer.compared(with_saved_review(finding), only_company=alone)
    cards = []
    for name, by_code in grouped.items():
        rows = [Row(each.pop(MAIN), tuple(each.values()), comparer.settings.open_ideal) for each in by_code.values()]
        cards.append(CompanyCard(name, tuple(rows), documents.get(name, ())))
    return tuple(cards)


def _unused_human_answers(questions: Sequence[Question], cards: Sequence[CompanyCard]) -> list[str]:
    named = dict.fromkeys(company for question in questions for company, _ in question.human_answers)
    known = {plain_name(card.name) for card in cards} | ({""} if len(cards) == 1 else set())
    header = f"human_answer: {cards[0].name}"
    return [
        tr(
            "The human answers for {name} were not used. Head the column like {header!r}.",
            name=name or "?",
            header=header,
        )
        for name in named
        if plain_name(name) not in known
    ]
