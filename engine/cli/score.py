"""citewell score: a questionnaire over reports, chitchat's config, or saved answers."""

import argparse
import sys
import textwrap
from pathlib import Path

from citewell.engine.base.errors import InputError
from citewell.engine.cli import common
from citewell.engine.scorecards import api
from citewell.engine.scorecards.types import CompanyCard, Scorecard
from citewell.engine.scorecards.wording import citation, remarks, shown_score, sureness, verdict_counts
from citewell.resources.messages import tr

_GATE_MISSED = 1


def configure(parser: argparse.ArgumentParser) -> None:
    def file_option(name: str, metavar: str, words: str, *, repeatable: bool = False) -> None:
        action, suffix = ("append", "; repeatable") if repeatable else ("store", "")
        parser.add_argument(name, type=Path, action=action, metavar=metavar, help=words + suffix)

    file_option("--questions", "FILE", "a CSV or XLSX questionnaire; the word sample takes the one that ships")
    file_option("--config", "config.ini", "chitchat's configuration, which names all the files")
    file_option("--answers", "answer.json", "score saved answers, with no model", repeatable=True)
    common.add_document_options(parser)
    layout = parser.add_mutually_exclusive_group()
    layout.add_argument("--companies", action="store_const", const=True, help="each folder or file is a company")
    layout.add_argument(
        "--one-company", dest="companies", action="store_const", const=False, help="all documents are one company's"
    )
    parser.add_argument("--draft-variations", action="store_true", help="let the model add the missing variations")
    file_option("--save-drafts", "FILE.csv", "only write the questionnaire with drafted variations, for editing")
    file_option("--answer-file", "FILE.json", "write the answers in chitchat's form")
    file_option("--score-file", "FILE.csv", "write the scores in chitchat's form")
    file_option("--export", "FILE", "write an .xlsx workbook or a .pdf report", repeatable=True)
    parser.add_argument("--fail-under", type=_share, metavar="SCORE", help="exit with 1 if a company scores less")
    common.add_common_options(parser)


def run(args: argparse.Namespace) -> int:
    if args.questions == Path("sample") and not args.questions.is_file():
        args.questions = api.sample_questionnaire()
    if args.save_drafts:
        return _save_drafts(args)
    settings = common.settings_from(args)
    ideal_given = "open_ideal" in common.changes_from(args) or api.sets_open_ideal(args.settings)
    scorecard = api.score(
        args.questions,
        config=args.config,
        answers=args.answers,
        docs=args.docs,
        library=args.library,
        companies=args.companies,
        draft_variations=args.draft_variations,
        open_ideal=settings.open_ideal if ideal_given else None,
        answer_file=args.answer_file,
        score_file=args.score_file,
        exports=args.export,
        settings=settings,
        job=common.console_job(),
    )
    _tell(scorecard.notices)
    written = [str(path) for path in (scorecard.answer_file, scorecard.score_file, *(args.export or ())) if path]
    common.emit(
        args, scorecard.to_dict(), "\n".join([*_lines(scorecard), *(tr("Wrote {path}", path=path) for path in written)])
    )
    return _GATE_MISSED if min(card.score for card in scorecard.companies) < (args.fail_under or 0) else 0


def _share(text: str) -> float:
    if not 0 <= (share := float(text)) <= 1:
        raise argparse.ArgumentTypeError("give a score from 0 to 1, such as 0.65")
    return share


def _save_drafts(args: argparse.Namespace) -> int:
    if not args.questions or args.docs or args.library:
        raise InputError(tr("--save-drafts takes --questions FILE and no documents. Edit the drafts, then score."))
    settings, job = common.settings_from(args), common.console_job()
    result = api.draft_questionnaire(args.questions, args.save_drafts, settings=settings, job=job)
    _tell(result.notices)
    drafts = {question.code: question.text for question in result.questions if question.drafted}
    lines = [*(f"{code}  {text}" for code, text in drafts.items()), tr("Wrote {path}", path=args.save_drafts)]
    return common.emit(args, {"path": str(args.save_drafts), "drafts": drafts}, "\n".join(lines))


def _tell(notices: tuple[str, ...]) -> None:
    for notice in notices:
        print(tr("Notice: {notice}", notice=notice), file=sys.stderr)


def _lines(scorecard: Scorecard) -> list[str]:
    ranking = scorecard.ranking()
    lines = _rows(ranking[0][1]) if len(ranking) == 1 else _heat_map(scorecard)
    for rank, card in ranking:
        name = f"{rank}. {card.name}" if len(ranking) > 1 else card.name
        points = tr("Points / (questions x 3): {share:.2f}.", share=card.points_share)
        lines.append(f"{name}: {shown_score(card.score)}, {tr(card.band)}. {points} {verdict_counts(card)}.")
    return [*lines, *remarks(scorecard)]


def _rows(card: CompanyCard) -> list[str]:
    lines, width = [], max(len(row.code) for row in card.rows)
    for row in card.rows:
        lines.append(f"{row.code:<{width}}  {row.score}/{row.ideal}  {row.main.question.text}")
        for finding in row.findings:
            question, answer = finding.question, finding.answer
            asked = "" if finding is row.main else f"{'Drafted ' * question.drafted}{question.label}: {question.text} "
            details = [citation(source) for source in answer.sources[:1]]
            details += [sureness(finding)] * finding.doubtful
            details += [finding.status] if finding.review else []
            text = asked + textwrap.shorten(answer.text, 160, placeholder="…")
            lines.append(" " * (width + 7) + text + (f" [{'; '.join(details)}]" if details else ""))
    return [*lines, ""]


def _heat_map(scorecard: Scorecard) -> list[str]:
    """A character for each question, darker for a higher score."""
    heat = scorecard.heat_map()
    width = max(map(len, heat.companies))
    lines = [f"{'':<{width}}  {heat.columns[0]} to {heat.columns[-1]}"]
    for name, ratios in zip(heat.companies, heat.ratios, strict=True):
        lines.append(f"{name:<{width}}  " + "".join(" " if each is None else "·░▒█"[int(each * 3)] for each in ratios))
    return [*lines, ""]
