"""Settles what an edit means where code was made from a step's working and the two now disagree."""

from dataclasses import replace

from citewell.engine.programs.program import EXECUTE_CODE, GENERATE_CODE, Program
from citewell.engine.programs.tools import Toolbox, ToolContext
from citewell.engine.programs.tools.code import ExecuteCode
from citewell.engine.programs.working import code_from_working


def reconciled(program: Program) -> Program:
    """Code that still prints its recorded result was not touched, so it follows the edited working.

    Any other code is the person's, and stops naming the working so that it stays theirs.
    """
    for number, step in enumerate(program.steps, 1):
        working = program.resolved(step.input)
        if not (step.calls(GENERATE_CODE) and step.output and working != step.input):
            continue
        code = code_from_working(working, program.input)
        if code and code != step.output:
            settled = replace(step, output=code) if _runs_as_recorded(program, number) else replace(step, input="")
            program = program.with_step(number, settled)
    return program


def _runs_as_recorded(program: Program, number: int) -> bool:
    context = ToolContext(program.up_to(number))
    following = program.steps[number : number + 1]
    return any(step.calls(EXECUTE_CODE) and Toolbox([ExecuteCode()]).run(step, context) == step for step in following)
