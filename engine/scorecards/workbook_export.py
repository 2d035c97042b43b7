"""A scorecard as an Excel workbook: ranking, heat map, scores and evidence."""

import io
from pathlib import Path
from typing import Any

import xlsxwriter

from citewell.engine.base.files import write_atomically
from citewell.engine.scorecards.colours import heat_colour
from citewell.engine.scorecards.types import Finding, Scorecard
from citewell.engine.scorecards.wording import citation, remarks
from citewell.engine.spreadsheets.text import cell_text
from citewell.engine.tables.export import add_sheet

_FRACTIONS = {"mean_ratio", "points_share", "score_ideal_ratio", "confidence", "similarity"}
_HEADINGS = {
    "mean_ratio": "Score, 0 to 1",
    "points_share": "Share of all points",
    "score_v1": "Points for the question",
    "score_v2": "Points for its variation",
    "score": "Points",
    "ideal": "Most points",
    "score_ideal_ratio": "Share of most points",
    "model_score": "Points by the model",
}


def write_workbook(scorecard: Scorecard, path: Path) -> None:
    content = io.BytesIO()
    with xlsxwriter.Workbook(content, {"in_memory": True}) as book:
        ranking = add_sheet(book, "Ranking", _ranking(scorecard), _look, _heading)
        for number, line in enumerate((*remarks(scorecard), *scorecard.notices), len(scorecard.companies) + 2):
            ranking.write_string(number, 0, cell_text(line))
        _heat_map(book, scorecard)
        scores = [
            {"company": row.main.company, **row.columns(), "verdict": row.main.verdict}
            | {"section": row.main.question.section, "question": row.main.question.text}
            for row in scorecard.rows
        ]
        add_sheet(book, "Scores", scores, _look, _heading)
        add_sheet(book, "Evidence", [_evidence(finding) for finding in scorecard.findings()], _look, _heading)
        if scorecard.settings:
            add_sheet(
                book, "Settings", [{"setting": name, "value": value} for name, value in scorecard.settings.items()]
            )
    write_atomically(path, content.getvalue())


def _ranking(scorecard: Scorecard) -> list[dict[str, Any]]:
    return [
        {"rank": rank, "company": card.name, "mean_ratio": card.score, "band": card.band}
        | {"points": card.points, "points_share": card.points_share, "questions": len(card.rows)}
        | {verdict: card.verdicts.get(verdict, 0) for verdict in ("YES", "NO", "NOT FOUND", "ANSWERED")}
        for rank, card in scorecard.ranking()
    ]


def _evidence(finding: Finding) -> dict[str, Any]:
    line = {"company": finding.company, "code": finding.question.code}
    for name, value in finding.to_dict().items():
        if name == "sources":
            line["quotes"] = "\n".join(source.quote for source in finding.answer.sources)
            line["pages"] = "\n".join(map(citation, finding.answer.sources))
        elif name != "answered":
            line[name] = value
    return line


def _heading(name: str) -> str:
    return _HEADINGS.get(name) or name.replace("_", " ").capitalize()


def _look(name: str, value: Any) -> dict[str, str]:
    shade = {"bg_color": heat_colour(value or 0)} if name in ("mean_ratio", "score_ideal_ratio") else {}
    return {"num_format": "0.00" if name in _FRACTIONS else "General", **shade}


def _heat_map(book: Any, scorecard: Scorecard) -> None:
    sheet, heat = book.add_worksheet("Heat map"), scorecard.heat_map()
    header = book.add_format({"bold": True, "bottom": 1, "align": "center", "text_wrap": True})
    questions = {row.code: row.main.question.text for row in scorecard.rows}
    for column, name in enumerate(("Code", "Question", *heat.companies)):
        sheet.write_string(0, column, cell_text(name), header)
        sheet.set_column(column, column, 70 if column == 1 else 13)
    wrapped = book.add_format({"text_wrap": True})
    for number, code in enumerate(heat.columns, 1):
        sheet.write_string(number, 0, cell_text(code))
        sheet.write_string(number, 1, cell_text(questions[code]), wrapped)
        for column, ratios in enumerate(heat.ratios, 2):
            if (ratio := ratios[number - 1]) is not None:
                look = {"bg_color": heat_colour(ratio), "num_format": "0.00", "align": "center"}
                sheet.write_number(number, column, ratio, book.add_format(look))
    sheet.freeze_panes(1, 2)
