"""The plain SELECT statements over one table, as GBNF, for a model that has already slipped once."""

import json

from citewell.engine.library.tables.types import Table

_RULES = r"""
select ::= "SELECT " "DISTINCT "? list (" FROM " table clauses)?
clauses ::= (" WHERE " value)? (" GROUP BY " list)? (" HAVING " value)? order? (" LIMIT " whole (" OFFSET " whole)?)?
order ::= " ORDER BY " value (" DESC" | " ASC")?
list ::= value (", " value)*
value ::= term (" " operator " " term)*
term ::= column | "rowid" | "NULL" | "-"? whole ("." whole)? | "'" [^'\n]* "'" | call | "(" (select | list) ")"
call ::= ("COUNT" | "SUM" | "AVG" | "MIN" | "MAX" | "ABS" | "YEAR" | "MONTH") "(" ("*" | "DISTINCT "? value) ")"
operator ::= [-+*/=<>] | [!<>] "=" | "AND" | "OR" | "NOT "? ("IN" | "LIKE" | "BETWEEN") | "IS" " NOT"?
whole ::= [0-9]+
"""


def select_rules(table: Table) -> str:
    """They define `select`."""
    columns = " | ".join(json.dumps(column.name, ensure_ascii=False) for column in table.columns)
    return f"{_RULES}column ::= {columns}\ntable ::= {json.dumps(table.name, ensure_ascii=False)}\n"
