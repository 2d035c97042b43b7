"""Finding a table of the user's documents, and querying all its rows."""

from citewell.engine.programs.program import FIND_TABLE, TABLE
from citewell.engine.programs.table_session import TableSession
from citewell.engine.programs.tools.base import Tool, ToolContext, ToolError
from citewell.engine.tables.sandbox import QueryError
from citewell.engine.text.language import detect_language


class TableTool(Tool):
    def available(self, context: ToolContext) -> bool:
        return context.tables is not None

    def _session(self, context: ToolContext) -> TableSession:
        if context.tables is None:
            raise ToolError("there are no documents with tables.")
        return context.tables


class FindTable(TableTool):
    name = FIND_TABLE
    description = "gives the columns of some tables, with examples of their values"

    def run(self, argument: str, context: ToolContext) -> str:
        session, words = self._session(context), argument.strip() or context.program.input
        if argument.strip() or not session.shown:
            session.shown = session.find(words)
        if not (description := session.describe(words)):
            raise ToolError("no table was found.")
        return description


class QueryTable(TableTool):
    name = TABLE
    description = "SELECT ...: runs a SQLite query that gives just what is asked; rowid is the order of the rows"

    def run(self, argument: str, context: ToolContext) -> str:
        """The result is the first line, and the notes follow it."""
        sql, language = context.program.resolved(argument), detect_language(context.program.input)
        try:
            result = self._session(context).query(sql, language)
        except QueryError as error:
            raise ToolError(str(error)) from None
        if not result.text:
            raise ToolError("the result is empty. Try another query.")
        context.sources += result.sources
        return "\n".join([result.text, *result.notes])
