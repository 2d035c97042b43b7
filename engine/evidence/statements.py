"""Evidence from a report's financial statements, for the accounting terms that a question uses.

Search finds the discussion of a figure sooner than the statement that holds it, and never the inputs of a ratio.
"""

from collections.abc import Sequence

from citewell.engine.documents.types import Block
from citewell.engine.evidence.excerpts import excerpt_of
from citewell.engine.evidence.types import Excerpt, Section
from citewell.engine.library.accounts import Worked, work_out
from citewell.engine.library.library import Library
from citewell.engine.library.statements import Statements
from citewell.engine.text.accounts import is_kind
from citewell.engine.text.wording import entry

_MOST_FIGURES, _MOST_YEARS = 4, 3


def statement_sections(
    figures: Sequence[str], asked: Sequence[int], statements: Statements, document: int, library: Library
) -> list[Section]:
    """A row for each figure, with its value in the years asked about and the one before. Code works ratios out."""
    known = [year for year in statements.years if year in asked] if asked else statements.years[-1:]
    years = [year for year in statements.years if known and known[0] - 1 <= year <= known[-1]][-_MOST_YEARS:]
    rows = []
    for figure in figures[:_MOST_FIGURES]:
        values = {year: worked for year in reversed(years) if (worked := work_out(figure, statements, year))}
        if values:
            rows.append((_row(figure, values, document, library),))
    return [Section("Financial statements of the whole company", tuple(rows))] if rows else []


def _row(figure: str, values: dict[int, Worked], document: int, library: Library) -> Excerpt:
    latest = next(iter(values.values()))
    name = latest.lines[0].label
    if len(latest.lines) > 1:
        name = f"{figure.replace('_', ' ').capitalize()} ({latest.working.format(*(x.label for x in latest.lines))})"
    text = " | ".join([name, *(f"{year}: {_shown(figure, worked)}" for year, worked in values.items())])
    inputs = [
        excerpt_of(row.text, row, Block("table", line.headings, line.rows), document, library).source
        for line in latest.lines
        for row in line.rows
    ]
    inputs = list(dict.fromkeys(inputs))
    return Excerpt(text, inputs[0], further=tuple(inputs[1:]), in_table=True)


def _shown(figure: str, worked: Worked) -> str:
    if worked.is_ratio:
        return f"{100 * worked.value:.1f}%" if is_kind(figure, "percent") else f"{worked.value:.2f}"
    line = worked.lines[0]
    scale = {float(size): name for size, name in entry("accounts.scales", "en").items()}.get(line.scale, "")
    digits = f"{abs(worked.value) / line.scale:,.3f}".rstrip("0").rstrip(".")
    return f"{'-' * (worked.value < 0)}{line.currency}{' ' * line.currency.isalpha()}{digits} {scale}".strip()
