"""The plain SELECT statements over a schema, as GBNF, for a model that has already slipped once."""

import json
from collections.abc import Iterable

from citewell.engine.tables.schema import Schema

_RULES = r"""
select ::= "SELECT " "DISTINCT "? list (" FROM " table (" JOIN " table " ON " column " = " column)* clauses)?
clauses ::= (" WHERE " value)? (" GROUP BY " list)? (" HAVING " value)? order? (" LIMIT " whole (" OFFSET " whole)?)?
order ::= " ORDER BY " value (" DESC" | " ASC")? " NULLS LAST"?
list ::= value (", " value)*
value ::= term (" " operator " " term)*
term ::= column | "rowid" | "NULL" | "-"? whole ("." whole)? | "'" [^'\n]* "'" | call | "(" (select | list) ")"
call ::= function "(" ("*" | "DISTINCT "? value) ")"
function ::= "COUNT" | "SUM" | "AVG" | "MEDIAN" | "MIN" | "MAX" | "ABS" | "YEAR" | "QUARTER" | "MONTH" | "julianday"
operator ::= [-+*/=<>] | [!<>] "=" | "AND" | "OR" | "NOT "? ("IN" | "LIKE" | "BETWEEN") | "IS" " NOT"?
column ::= (table ".")? name
whole ::= [0-9]+
"""


def select_rules(schema: Schema) -> str:
    """They define `select`."""
    names = _choices(column.name for table in schema.tables for column in table.columns)
    return f"{_RULES}name ::= {names}\ntable ::= {_choices(table.name for table in schema.tables)}\n"


def _choices(names: Iterable[str]) -> str:
    return " | ".join(json.dumps(name, ensure_ascii=False) for name in dict.fromkeys(names))
