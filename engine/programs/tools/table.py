"""Finding a table of the user's documents, and querying all its rows."""

from citewell.engine.library.tables.sandbox import QueryError
from citewell.engine.programs.program import FIND_TABLE, TABLE
from citewell.engine.programs.table_desk import TableDesk
from citewell.engine.programs.tools.base import Tool, ToolContext, ToolError


class TableTool(Tool):
    def available(self, context: ToolContext) -> bool:
        return context.tables is not None

    def _desk(self, context: ToolContext) -> TableDesk:
        if context.tables is None:
            raise ToolError("there are no documents with tables.")
        return context.tables


class FindTable(TableTool):
    name = FIND_TABLE
    description = "gives a table's columns, with examples of their values"

    def run(self, argument: str, context: ToolContext) -> str:
        desk, words = self._desk(context), argument.strip() or context.program.input
        if argument.strip() or not desk.current:
            desk.current = desk.find(words)
        if not (description := desk.describe(words)):
            raise ToolError("no table was found.")
        return description


class QueryTable(TableTool):
    name = TABLE
    description = "SELECT ...: runs a SQLite query that gives just what is asked; rowid is the order of the rows"

    def run(self, argument: str, context: ToolContext) -> str:
        try:
            result = self._desk(context).query(context.program.resolved(argument), context.program.input)
        except QueryError as error:
            raise ToolError(str(error)) from None
        if not result.text:
            raise ToolError("the result is empty. Try another query.")
        context.sources += result.sources
        return result.text
