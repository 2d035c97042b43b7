"""A query's result as people read it: with the table's own headers, spellings and units."""

from dataclasses import dataclass, field

from sqlglot import exp

from citewell.engine.library.tables.store import Tables
from citewell.engine.library.tables.types import Table, Value
from citewell.engine.text.folding import fold
from citewell.engine.text.language import yes_and_no
from citewell.engine.text.wording import entry
from citewell.resources.messages import tr_in

Covered = dict[Table, list[int]]
"""The numbers of the rows behind a result."""

PERCENT = "in_percent"
"""The name that marks a result as one."""

_MOST_LOOKED_UP = 200
_GROUPED_FROM = 100_000
_STATISTICS = exp.Sum | exp.Avg | exp.Median | exp.Min | exp.Max
_KEEP_THE_UNIT = _STATISTICS | exp.Alias | exp.Round | exp.Abs | exp.Paren | exp.Subquery | exp.Filter


@dataclass
class ResultColumn:
    header: str
    is_truth: bool
    unit: str = ""
    is_copied: bool = False
    texts: dict[Value, str] = field(default_factory=dict)
    """How the rows behind the result write its values."""

    def shown(self, value: Value, language: str) -> str:
        if self.is_truth and value is not None:
            return yes_and_no(language)[not value]
        text, unit = self.texts.get(value, str(value or "")), self.unit
        if value not in self.texts and isinstance(value, int | float):
            rounded = value if self.is_copied else round(value, 2) if abs(value) >= 100 else float(f"{value:.5g}")
            mark = entry("language.decimal_mark", language)
            text = f"{rounded:_.15g}" if abs(rounded) >= _GROUPED_FROM and not self.is_copied else f"{rounded:.15g}"
            text = text.replace(".", mark).replace("_", "," if mark == "." else " ")
        if not unit or not text[-1:].isdigit() or fold(unit) in fold(text):
            return text
        if unit in "$£¥":
            return f"-{unit}{text[1:]}" if text.startswith("-") else f"{unit}{text}"
        return f"{text}{unit}" if unit == "%" else f"{text} {unit}"


def result_columns(tables: Tables, query: exp.Query, covered: Covered, width: int) -> list[ResultColumn]:
    places = {column.name: (table, at) for table in covered for at, column in enumerate(table.columns)}
    selected = [each for node in query.selects for each in (map(exp.column, places) if node.is_star else [node])]
    if width not in (0, len(selected)):  # A star over a subquery or a join.
        selected = [exp.column(str(number)) for number in range(1, width + 1)]
    columns: list[ResultColumn] = []
    for node in selected:
        is_truth = isinstance(node.unalias().unnest(), exp.Predicate | exp.Connector | exp.Not)
        column, names = ResultColumn(node.output_name or node.sql(), is_truth), _unit_givers(node)
        if len(names) == 1 and (place := places.get(names.pop())):
            table, at = place
            column.unit = table.columns[at].unit
            column.header = table.columns[at].header if isinstance(node, exp.Column) else column.header
            column.is_copied = isinstance(node.unalias(), exp.Column | exp.Min | exp.Max)
            column.texts = _texts(tables, table, at, covered[table]) if column.is_copied else {}
        if node.alias == PERCENT:
            column.header, column.unit = "%", "%"
        if any(other.header == column.header for other in columns):
            column.header += f" {len(columns) + 1}"
        columns.append(column)
    return columns


def notes_on_unread_cells(tables: Tables, query: exp.Query, table: Table, language: str) -> list[str]:
    names, notes = {column.name for column in query.find_all(exp.Column)}, []
    for at, column in enumerate(table.columns):
        if column.name in names and column.kind != "text":
            sql = f"SELECT count(*), x{at} FROM t{table.id} WHERE c{at} IS NULL AND x{at} NOT NULL AND NOT is_total"
            count, example = tables.db.execute(sql).fetchone()
            if count:
                values = {"column": column.header, "count": count, "text": example[:40]}
                notes += [tr_in(language, "Cells of {column} that count as empty: {count}, such as {text}.", **values)]
    return notes


def _texts(tables: Tables, table: Table, at: int, numbers: list[int]) -> dict[Value, str]:
    among = ",".join(map(str, numbers[:_MOST_LOOKED_UP]))
    rows = tables.db.execute(f"SELECT c{at}, x{at} FROM t{table.id} WHERE x{at} NOT NULL AND number IN ({among})")
    return {value: text for value, text in rows if value is not None or len(numbers) == 1}


def _unit_givers(node: exp.Expr) -> set[str]:
    """The columns whose unit a value is in. The empty name stands for a value that has lost it, as a count has."""
    if isinstance(node, exp.Column):
        return {node.name}
    if isinstance(node, exp.Select):
        return _unit_givers(node.expressions[0])
    if isinstance(node, exp.Add | exp.Sub):
        return _unit_givers(node.this) | _unit_givers(node.expression)
    return _unit_givers(node.this) if isinstance(node, _KEEP_THE_UNIT) else {""}
