"""The tools that a program's steps can call."""

from citewell.engine.programs.tools.base import Tool, ToolContext, ToolError
from citewell.engine.programs.tools.toolbox import Toolbox

__all__ = ["Tool", "ToolContext", "ToolError", "Toolbox"]
