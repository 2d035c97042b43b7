"""The SELECT statements that a model may write over a schema, as GBNF. Only real tables and columns can stand in them.

A filter's value is free. Held to the real ones, a model would put Riga for a Tartu that is not there.
"""

from citewell.engine.base.prompts import one_of
from citewell.engine.tables.compiling import routes
from citewell.engine.tables.schema import Schema

_RULES = r"""
query ::= select ((" INTERSECT " | " EXCEPT " | " UNION ") select)?
select ::= "SELECT " "DISTINCT "? ("*" | totals) (" FROM " (source | "(" query ")") clauses)?
clauses ::= (" WHERE " cell)? (" GROUP BY " groups (" HAVING " total)?)? order? (" LIMIT " whole (" OFFSET " whole)?)?
groups ::= cell (", " cell)? (", " cell)?
order ::= " ORDER BY " key (", " key)?
key ::= total (" DESC" | " ASC")? " NULLS LAST"?
aggregate ::= "COUNT(*)" | ("COUNT" | "SUM" | "AVG" | "MEDIAN" | "MIN" | "MAX") "(" "DISTINCT "? cell ")"
plain ::= column | "rowid" | "NULL" | "-"? whole ("." whole)? | "'" ([^'\n] | "''")* "'" | "(" query ")"
function ::= "ABS" | "LENGTH" | "YEAR" | "QUARTER" | "MONTH" | "DAY" | "strftime" | "julianday" | "date"
operator ::= [-+*/=<>] | [!<>] "=" | "AND" | "OR" | "NOT "? ("IN" | "LIKE" | "BETWEEN") | "IS" " NOT"?
whole ::= [0-9]+
"""
_EXPRESSION = """\
{0}s ::= {0} (", " {0})*
{0} ::= "NOT "? {0}-term (" " operator " " {0}-term)*
{0}-term ::= plain | function? "(" {0}s ")" | "CASE" (" WHEN " {0} " THEN " {0})+ (" ELSE " {0})? " END"{1}
"""
"""A `cell` is worked out from one row. A `total` may add rows up."""


def query_rules(schema: Schema) -> str:
    """They define `query`."""
    columns = (
        f"{one_of([f'{table.name}.'])}? {one_of(column.name for column in table.columns)}" for table in schema.tables
    )
    join = ' (" JOIN " table " ON " column " = " column)?' * _needs_join(schema)
    return "".join(
        [
            _RULES,
            _EXPRESSION.format("cell", ""),
            _EXPRESSION.format("total", " | aggregate"),
            f"source ::= table{join}\n",
            f"column ::= {' | '.join(columns)}\n",
            f"table ::= {one_of(table.name for table in schema.tables)}\n",
        ]
    )


def _needs_join(schema: Schema) -> bool:
    """Small models join badly, so they may only where no key links two tables, or where two keys do."""
    first, *others = (table.name for table in schema.tables)
    has_two_keys = len({(key.table, key.target) for key in schema.keys}) < len(schema.keys)
    return has_two_keys or not all(routes(schema, [first], [other]) for other in others)
