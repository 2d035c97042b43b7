"""The three tools over a program's memory."""

import re

from citewell.engine.programs.tools.base import Tool, ToolContext, ToolError


class ListKeys(Tool):
    name = "list-keys"
    description = "lists the keys in memory"

    def run(self, argument: str, context: ToolContext) -> str:
        return ", ".join(context.memory.keys())


class Read(Tool):
    name = "read"
    description = "key: gives the text kept under a key"

    def run(self, argument: str, context: ToolContext) -> str:
        key = argument.strip()
        text = context.memory.read(key)
        if text is None:
            text = context.memory.read(key.strip("()\"'"))
        if text is None:
            keys = ", ".join(context.memory.keys())
            raise ToolError(
                f"nothing is kept under {key}. " + (f"The keys are: {keys}" if keys else "Memory is empty.")
            )
        return text


class Write(Tool):
    name = "write"
    description = "(key) text: keeps text under a key"

    def run(self, argument: str, context: ToolContext) -> str:
        call = re.fullmatch(r"\s*\(((?:[^()]|\([^()]*\))+)\)\s*(.*)", argument, re.DOTALL)
        if not call or not call[1].strip(", "):
            raise ToolError("put the key in round brackets: [write] (key) text")
        if not call[2].strip():
            raise ToolError(f"put the text to keep after the key: [write] ({call[1]}) text")
        context.memory.write(call[1], context.program.resolved(call[2].strip()))
        return ""
