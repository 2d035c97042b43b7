"""Reads and writes questionnaires: CSV or XLSX, with a header or in chitchat's form."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from citewell.engine.base.errors import InputError
from citewell.engine.scorecards.columns import Layout, find_layout, is_blank, kind_named, plain_name, variation_number
from citewell.engine.scorecards.questions import MAIN, Kind, Question, detect_kind
from citewell.engine.scorecards.rules import read_rule
from citewell.engine.scorecards.sheets import UNCALCULATED, Rows, read_sheets
from citewell.engine.tables.export import write_csv
from citewell.engine.text.wording import listed
from citewell.resources.messages import tr


@dataclass(frozen=True)
class Questionnaire:
    questions: tuple[Question, ...]
    notices: tuple[str, ...] = ()


def read_questionnaire(path: str | Path) -> Questionnaire:
    path = Path(path)
    sheets = {
        tr("{path}, sheet {sheet}", path=path, sheet=name) if name else str(path): rows
        for name, rows in read_sheets(path).items()
    }
    if not any(any(row) for rows in sheets.values() for row in rows):
        raise InputError(tr("{path}: is empty. Write the header Question, then a question a row.", path=path))
    layouts = {place: layout for place, rows in sheets.items() if (layout := find_layout(rows, place))}
    if not layouts:
        raise InputError(
            tr(
                "{path}: has no column headed Question, nor chitchat's four columns (section, code, v1 or v2, "
                "question). Add the header.",
                path=path,
            )
        )
    place, *others = layouts
    notices = [
        tr("{other}: was left out. Only the first sheet with questions is read.", other=other) for other in others
    ]
    notices += _how_read(sheets[place], layouts[place], place)
    placed = list(_questions_in(sheets[place], layouts[place], place, notices))
    if not placed:
        raise InputError(tr("{place}: has no questions. Write one a row, below the header.", place=place))
    return Questionnaire(checked_order(placed), tuple(notices))


def is_questionnaire(rows: Rows) -> bool:
    """Without codes, a sheet of questions that has answers beside them is more likely a document."""
    if not (layout := find_layout(rows, "")) or "code" in layout.columns:
        return layout is not None
    others = (
        cell for row in rows[layout.first_row :] for at, cell in enumerate(row) if at not in layout.columns.values()
    )
    return not layout.human_answers and all(len(cell.split()) < 3 for cell in others)


def checked_order(placed: Sequence[tuple[str, Question]]) -> tuple[Question, ...]:
    """The questions, once each is known to be unique and each variation to have its question."""
    seen: dict[tuple[str, int], str] = {}
    for place, question in placed:
        if (question.code, question.variation) in seen:
            earlier = seen[question.code, question.variation].rpartition(", ")[2]
            raise InputError(
                tr(
                    "{place}: the code {code} ({label}) is already used in {earlier}. Give it a code of its own, "
                    "or mark it v2 under variation.",
                    place=place,
                    code=question.code,
                    label=question.label,
                    earlier=earlier,
                )
            )
        seen[question.code, question.variation] = place
    for place, question in placed:
        if (question.code, MAIN) not in seen:
            raise InputError(
                tr(
                    "{place}: {code} has a {label} but no v1. Add it, or mend the code.",
                    place=place,
                    code=question.code,
                    label=question.label,
                )
            )
    return tuple(question for _, question in placed)


def write_questionnaire(questions: Sequence[Question], path: Path) -> None:
    companies = list(dict.fromkeys(company for question in questions for company, _ in question.human_answers))
    header = ["section", "code", "variation", "question", "kind", "drafted", "must_mention", "minimum", "maximum"]
    rows = [header + [f"human_answer: {company}".removesuffix(": ") for company in companies]]
    for each in questions:
        rule, human = each.rule, dict(each.human_answers)
        mentions = "; ".join(map(" | ".join, rule.must_mention)) if rule else ""
        # Exponent notation leaves no doubt whether a point marks decimals or thousands.
        limits = ["" if n is None else re.sub(r"\.\d{3}$", r"\g<0>e0", f"{n:.15g}") for n in _limits(each)]
        limits = [f"{limit} {rule.unit}".strip() if limit and rule else limit for limit in limits]
        cells = [each.section, each.code, each.label, each.text, each.kind, "yes" if each.drafted else "", mentions]
        rows.append(cells + limits + [human.get(company, "") for company in companies])
    write_csv(rows, path, for_excel=True)


def _limits(question: Question) -> tuple[float | None, float | None]:
    return (question.rule.minimum, question.rule.maximum) if question.rule else (None, None)


def _how_read(rows: Rows, layout: Layout, place: str) -> list[str]:
    """Said where the header is the user's own."""
    header = rows[layout.first_row - 1]
    unused = [header[at] for at in sorted(layout.known - {*layout.columns.values(), *layout.human_answers.values()})]
    if not layout.has_header or ("code" in layout.columns and not unused):
        return []
    read = ", ".join(f"{header[at]} = {name}" for name, at in layout.columns.items())
    values = {"place": place, "read": read, "unused": ", ".join(unused) or tr("none")}
    return [tr("{place}: the columns were read as {read}. Not used: {unused}.", **values)]


def _questions_in(rows: Rows, layout: Layout, file: str, notices: list[str]) -> Iterator[tuple[str, Question]]:
    section, count, numbered = "", 0, "code" not in layout.columns
    for number, row in enumerate(rows[layout.first_row :], layout.first_row + 1):
        if not any(row):
            continue
        place = tr("{file}, row {row}", file=file, row=number)
        cells = {"code": "", **{name: row[index] for name, index in layout.columns.items()}}
        section = cells.get("section") or section
        if _is_heading(cells):
            notices.append(
                tr(
                    "{place}: has no question and was left out ({value}).",
                    place=place,
                    value=next(filter(None, row))[:40],
                )
            )
            continue
        variation_mark = variation_number(cells.get("variation", "")) or MAIN
        if numbered:  # Of one width, since the score file is sorted as text.
            count += variation_mark == MAIN
            cells["code"] = f"Q{count:0{len(str(len(rows)))}}"
        _check_whole(row, cells, layout, place)
        written_out = _written_variation(cells, place)
        question = Question(
            code=str(cells["code"]),
            text=cells["question"],
            kind=_kind(cells.get("kind", ""), cells["question"], place),
            variation=variation_mark,
            section=str(section),
            rule=read_rule(cells, place),
            human_answers=tuple((name, str(row[i])) for name, i in layout.human_answers.items() if row[i]),
            drafted=plain_name(cells.get("drafted", "")) in listed("scorecards.ticked"),
            numbered=numbered,
        )
        yield place, question
        if written_out:
            variation = replace(question, text=written_out, kind=detect_kind(written_out), variation=MAIN + 1)
            yield place, replace(variation, rule=None, human_answers=())


def _is_heading(cells: dict[str, str]) -> bool:
    """A title, a total or a row of units, rather than a question with a part missing."""
    code = cells["code"]
    looks_like_code = any(map(str.isdigit, code)) and " " not in code
    asks = any("?" in cell for cell in cells.values())
    return not (cells["question"] or looks_like_code or asks or variation_number(cells.get("variation", "")))


def _check_whole(row: list[str], cells: dict[str, str], layout: Layout, place: str) -> None:
    for name, cell in cells.items():
        if cell == UNCALCULATED or re.fullmatch(r"#(REF!|N/A|VALUE!|NAME\?|DIV/0!|NUM!)", cell):
            raise InputError(
                tr(
                    "{place}: the {name} is a formula with no value ({cell}). Mend it in Excel and save.",
                    place=place,
                    name=name,
                    cell=cell,
                )
            )
    if not layout.has_header and not variation_number(cells["variation"]):
        raise InputError(
            tr(
                "{place}: v1 or v2 should stand in column {column}, not {cell!r}. Mend the mark, and put quotes "
                "round any cell that holds a comma.",
                place=place,
                column=layout.columns["variation"] + 1,
                cell=cells["variation"][:40],
            )
        )
    for name in ("question", "code"):
        if not cells[name]:
            raise InputError(tr("{place}: the {name} is empty. Fill it in, or delete the row.", place=place, name=name))
    question, after = cells["question"], layout.columns["question"] + 1
    if not any(map(str.isalpha, question)):
        raise InputError(
            tr(
                "{place}: {question!r} is not a question. Write it out, or delete the row.",
                place=place,
                question=question,
            )
        )
    rest = row[after] if after < len(row) and not question.endswith(("?", ".")) else ""
    spilled = any(cell for index, cell in enumerate(row) if index > max(layout.known))
    if rest and ((spilled and "?" in "".join(row[after:])) or (rest[0].islower() and rest.endswith("?"))):
        raise InputError(
            tr(
                "{place}: the question seems split at a comma, before {rest!r}. Put quotes round it.",
                place=place,
                rest=rest[:40],
            )
        )


def _written_variation(cells: dict[str, str], place: str) -> str:
    """The variation column holds either a mark (v2) or the variation's own words."""
    cell = cells.get("variation", "")
    if is_blank(cell) or variation_number(cell):
        return ""
    if " " not in cell and not cell.endswith("?"):
        raise InputError(
            tr(
                "{place}: the variation {cell!r} is neither v1, v2 nor a question. Write one of those.",
                place=place,
                cell=cell,
            )
        )
    return cell


def _kind(cell: str, question: str, place: str) -> Kind:
    if is_blank(cell) or plain_name(cell) == "auto":
        return detect_kind(question)
    if (kind := kind_named(cell)) is None:
        raise InputError(
            tr(
                "{place}: the kind {cell!r} is unknown. Write yes/no or open, or leave it empty.",
                place=place,
                cell=cell,
            )
        )
    return kind
