"""Running the code of an earlier step."""

import re

from citewell.engine.programs.program import EXECUTE_CODE, GENERATE_CODE, Program
from citewell.engine.programs.sandbox import CodeFailed, default_sandbox
from citewell.engine.programs.tools.base import Tool, ToolContext, ToolError

_LONE_DECIMAL = re.compile(r"-?\d{1,12}\.(?:0|\d{10,})")


class ExecuteCode(Tool):
    name = EXECUTE_CODE

    @property
    def description(self) -> str:  # type: ignore[override]
        libraries = "sympy, numpy and scipy" if default_sandbox().has_libraries else "re, datetime and statistics alone"
        return f"#n: runs the Python of step n, with math, {libraries}"

    def run(self, argument: str, context: ToolContext) -> str:
        code = code_meant(argument, context.program)
        if not code.strip():
            raise ToolError(f"there is no code to run. Write it in a [{GENERATE_CODE}] step first.")
        try:
            printed = default_sandbox().run(code).strip()
        except CodeFailed as error:
            raise ToolError(str(error)) from None
        if printed in ("", "None"):
            raise ToolError("the code printed no result. End it with print(...).")
        # 7.0 and 0.30000000000000004 are accidents of floating point.
        return f"{float(printed) + 0:.14g}" if _LONE_DECIMAL.fullmatch(printed) else printed


def code_meant(argument: str, program: Program) -> str:
    """The step that the argument names, or else the one before; failing that, the argument itself."""
    previous = program.steps[-1] if program.steps else None
    named = re.search(r"#(\d+)\b", argument)
    if named and 1 <= int(named[1]) <= len(program.steps):
        return program.resolved(named[0])
    if argument.strip() and not named and not (previous and previous.calls(GENERATE_CODE)):
        return argument
    return (previous.output or "") if previous else ""
