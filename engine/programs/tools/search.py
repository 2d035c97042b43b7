"""Looking things up in the user's documents."""

from citewell.engine.programs.program import SEARCH
from citewell.engine.programs.tools.base import Tool, ToolContext, ToolError


class SearchDocuments(Tool):
    name = SEARCH
    description = "words: finds sentences in the user's documents"

    def available(self, context: ToolContext) -> bool:
        return context.search is not None

    def run(self, argument: str, context: ToolContext) -> str:
        if context.search is None:
            raise ToolError("there are no documents to search. Go on from what you know.")
        excerpts = context.search(context.program.resolved(argument).strip() or context.program.input)
        if not excerpts:
            raise ToolError("nothing was found. Try other words.")
        context.sources += [excerpt.source for excerpt in excerpts]
        return " ".join(excerpt.text for excerpt in excerpts)
