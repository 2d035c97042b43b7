"""A run as a PDF or a web page. Its first page is all that a manager needs; the failed rows follow."""

import html
import textwrap
from collections.abc import Iterable, Sequence
from pathlib import Path

from citewell.engine.base.errors import InputError
from citewell.engine.base.files import write_atomically
from citewell.engine.base.outputs import check_outputs
from citewell.engine.documents.typesetting import STYLE, pdf_of
from citewell.engine.judging.reply import statements_in
from citewell.engine.spreadsheets.text import cell_text
from citewell.engine.text.language import own_name
from citewell.engine.validation import statistics, wording
from citewell.engine.validation.types import KindResult, RowResult, RunResult
from citewell.resources.messages import tr

_WORST_ROWS, _MOST_PARTS = 5, 6
_LONGEST_REPLY = 3000
_PAGE = """<!DOCTYPE html>
<meta charset="utf-8"><meta name="viewport" content="width=device-width"><title>{title}</title>
<style>{style} body {{ max-width: 46rem; margin: 2rem auto; padding: 0 1rem; zoom: 1.15 }}
section + section {{ break-before: page; margin-top: 3rem }}</style>
{sections}
"""


def check_report_path(path: str | Path) -> None:
    if Path(path).is_dir() or Path(path).suffix.lower() not in (".pdf", ".html"):
        raise InputError(tr("{path}: a report's name must end in .pdf or .html.", path=path))


def write_report(run: RunResult, path: str | Path) -> Path:
    """As a PDF or a web page, by the end of the file's name."""
    check_report_path(path := Path(path))
    check_outputs([path], [run.path])
    failed = sorted(
        (row for row in run.rows if row.is_correct is False), key=lambda row: (row.is_unsure, row.score or 0)
    )
    doubtful = [row for row in run.rows if row.is_correct and row.is_unsure]
    lists = (_listing(tr("Failed rows"), failed), _listing(tr("Passed, but unsure"), doubtful))
    parts = [_overview(run, failed), *filter(None, lists)]
    if path.suffix.lower() == ".pdf":
        write_atomically(path, pdf_of(path, parts))
    else:
        sections = "\n".join(f"<section>{part}</section>" for part in parts)
        write_atomically(path, _PAGE.format(title=_safe(run.sheet), style=STYLE, sections=sections))
    return path


def _overview(run: RunResult, failed: Sequence[RowResult]) -> str:
    facts = "  ·  ".join(filter(None, (Path(run.path).name, run.model, run.started[:16])))
    parts = [f"<h1>{_safe(run.sheet, 60)}</h1>", _paragraph(facts, "aside", 150)]
    if estimate := run.estimate:
        interval = tr("95% interval {low:.1f} to {high:.1f}", low=estimate.low, high=estimate.high)
        parts.append(f'<p><b style="font-size: 30pt">{estimate.mean:.1f}</b> / 100 &#160; {_safe(interval)}</p>')
    counts = {"right": run.correct, "scored": run.scored, "rows": len(run.rows)}
    unsure = tr("Unsure verdicts: {count}.", count=run.unsure) if run.unsure else ""
    parts.append(_paragraph(f"{tr('{right} right; {scored} of {rows} rows scored', **counts)}. {unsure}"))
    parts.append(f"<p><b>{_safe(wording.change(run) or tr('There is no earlier run to compare with.'))}</b></p>")
    parts.append(_paragraph(f"{wording.judging(run)} {wording.repetition(run)}", "aside", 300))
    languages = [(own_name(each.kind), each) for each in statistics.by_language(run.rows)]
    kinds = [(tr(wording.KIND_NAMES.get(each.kind, each.kind)), each) for each in run.kinds]
    parts += [_parts_table(tr("By language"), languages), _parts_table(tr("By kind"), kinds)]
    if failed:
        worst = [(_safe(row.case.question, 80), _safe(row.reason, 150)) for row in failed[:_WORST_ROWS]]
        parts += [f"<h2>{_safe(tr('The worst rows'))}</h2>", _table((tr("Question"), tr("Reason")), worst)]
    return "".join(parts)


def _parts_table(title: str, parts: Sequence[tuple[str, KindResult]]) -> str:
    """The lowest first. Those that the page has no room for are named in one line."""
    if not (
        scored := sorted(
            ((each.estimate.mean, name, each) for name, each in parts if each.estimate), key=lambda part: part[:2]
        )
    ):
        return ""
    header = (title, tr("Points"), tr("95% interval"), tr("Right"))
    rows = [
        (
            _safe(name, 40),
            f"{mean:.1f}",
            f"{each.estimate.low:.0f} – {each.estimate.high:.0f}",
            f"{each.correct} / {each.rows}",
        )
        for mean, name, each in scored[:_MOST_PARTS]
        if each.estimate
    ]
    rest = "; ".join(f"{name} {mean:.0f}" for mean, name, _ in scored[_MOST_PARTS:])
    return _table(header, rows) + (_paragraph(rest, "aside", 400) if rest else "")


def _listing(title: str, rows: Sequence[RowResult]) -> str:
    return f"<h1>{_safe(title)}</h1>{''.join(map(_row, rows))}" if rows else ""


def _row(row: RowResult) -> str:
    case = row.case
    reply = " ".join(statement.text for line in statements_in(row.answer) for statement in line)
    return (
        f"<h3>{_safe(f'{case.test_id}  ·  {case.question}', 400)}</h3>"
        + _paragraph(row.reason, "review")
        + _paragraph(f"{tr('True answer')}: {wording.expected(case)}", "aside")
        + (_paragraph(reply, "quote") if reply else "")
    )


def _table(header: Iterable[str], rows: Iterable[Iterable[str]]) -> str:
    """The rows' cells are HTML already."""
    head = "".join(f"<th>{_safe(title)}</th>" for title in header)
    body = "".join(f"<tr>{''.join(f'<td>{cell}</td>' for cell in cells)}</tr>" for cells in rows)
    return f'<table style="margin-top: 6pt"><tr>{head}</tr>{body}</table>'


def _paragraph(text: str, look: str = "", longest: int = _LONGEST_REPLY) -> str:
    return f'<p class="{look}">{_safe(text, longest)}</p>'


def _safe(text: str, longest: int = _LONGEST_REPLY) -> str:
    return html.escape(textwrap.shorten(cell_text(text), longest, placeholder=" …"))
