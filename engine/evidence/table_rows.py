"""A table's row as the model reads it. Each digit is a token, so a row costs several times what prose does."""

import re

from citewell.engine.documents.types import CELL_BREAK
from citewell.engine.library.types import Query
from citewell.engine.text.folding import fold
from citewell.engine.text.numbers import years_in
from citewell.engine.text.wording import entries, pattern

_SPLIT_YEAR = re.compile(r"(?:19|20)\d\d[/–-]\d\d(?![\d/–-])")  # 2021/22 may be called either.
_DIGIT_COST = 2


def for_years_asked(row: str, query: Query) -> str:
    """Without the columns of years that the question does not ask about."""
    years = sorted(set(years_in(query.in_full)))
    understood = query.language in entries("questions.other_years")
    looks_wider = re.search(rf"\b{pattern('questions.other_years', query.language).pattern}", fold(query.in_full))
    if not years or not understood or (len(years) == 1 and looks_wider):
        return row
    label, *cells = row.split(CELL_BREAK)
    dated = {cell: found for cell in cells if (found := years_in(cell.rpartition(": ")[0]))}
    others = {cell for cell, found in dated.items() if not all(years[0] <= year <= years[-1] for year in found)}
    if len(others) == len(dated) or _SPLIT_YEAR.search(row):
        return row
    return CELL_BREAK.join([label, *(cell for cell in cells if cell not in others)])


def reading_cost(row: str) -> int:
    """In characters of prose."""
    return len(row) + _DIGIT_COST * sum(map(str.isdigit, row))
