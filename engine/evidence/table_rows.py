"""A table's row as the model reads it. Each digit is a token, so a row costs several times what prose does."""

import re

from citewell.engine.library.types import Query
from citewell.engine.text.folding import fold

_CELL_BREAK = " | "
_YEAR = re.compile(r"(?<![\d,.])(?:19|20)\d\d(?!\d)")
_SPLIT_YEAR = re.compile(r"(?:19|20)\d\d[/–-]\d\d(?![\d/–-])")  # 2021/22 may be called either.
_DIGIT_COST = 2
_LOOKS_AT_OTHER_YEARS = re.compile(
    r"\b(?:increas|decreas|chang|grow|grew|improv|declin|compar|trend|averag|prior|previous|preced|follow|next|earlier"
    r"|later|before|after|since|until|than|r[io]se|f[ae]ll|drop|high|low|pieaug|samazin|main[ai]j|izmain|salidz|videj"
    r"|last|pagaj|ieprieks|nakam|kops|pirms|pec|lidz|neka)"
)


def for_years_asked(row: str, query: Query) -> str:
    """Without the columns of years that the question does not ask about."""
    years = sorted(set(_YEAR.findall(query.in_full)))
    understood = query.language in ("en", "lv")
    if not years or not understood or (len(years) == 1 and _LOOKS_AT_OTHER_YEARS.search(fold(query.in_full))):
        return row
    label, *cells = row.split(_CELL_BREAK)
    dated = {cell: found for cell in cells if (found := _YEAR.findall(cell.rpartition(": ")[0]))}
    others = {cell for cell, found in dated.items() if not all(years[0] <= year <= years[-1] for year in found)}
    if len(others) == len(dated) or _SPLIT_YEAR.search(row):
        return row
    return _CELL_BREAK.join([label, *(cell for cell in cells if cell not in others)])


def reading_cost(row: str) -> int:
    """In characters of prose."""
    return len(row) + _DIGIT_COST * sum(map(str.isdigit, row))
