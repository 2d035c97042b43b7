"""The requests that have the model write each part of a program.

The markers (`Q2:`, `#2:`, `Ans:`) are ours, and each prompt extends the one before, so the model
evaluates only what is new. A grammar holds each step's line to a known name in brackets.
"""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from string import Template

from citewell.engine.base.prompts import load_prompts
from citewell.engine.programs.marking import options_in
from citewell.engine.programs.program import DEFAULT_TASK, END, GENERATE_CODE, THINK, Program, Step
from citewell.engine.programs.tools import Tool
from citewell.models.interface import Prompt, Request

_CALL_TOKENS, _OUTPUT_TOKENS, _CONCLUSION_TOKENS, _ANSWER_TOKENS = 120, 320, 60, 160
_LONGEST_OUTPUT_SHOWN = 1500
_RETRY_TEMPERATURE = 0.6
_OPENS_AS_CODE = 'root ::= " " [a-z_] .*'


def call_grammar(names: Iterable[str], may_end: bool) -> str:
    """GBNF for the rest of a `Qn:` line."""
    choices = " | ".join(json.dumps(name, ensure_ascii=False) for name in names)
    ending = f' | " [{END}]\\n"' if may_end else ""
    return f'root ::= " [" ({choices}) "]" (" " [^\\n]*)? "\\n"{ending}'


def answer_grammar(task_text: str) -> str:
    """GBNF for the rest of the `Ans:` line: one of the options, if there are any."""
    options = " | ".join(f'"{label}"' for label in options_in(task_text))
    return f'root ::= " " ({options})' if options else 'root ::= " " [^ \\n] [^\\n]* "\\n"?'


@dataclass(frozen=True)
class Prompter:
    demonstrations: Sequence[Program]
    tools: Sequence[Tool]

    def opening(self) -> Prompt:
        """What every task's prompt begins with."""
        return self._continuing(Program(""), "")

    def call(self, program: Program, grammar: str) -> Request:
        prompt = self._continuing(program, f"Q{len(program.steps) + 1}:")
        return Request(prompt, _CALL_TOKENS, ("\n",), grammar)

    def output(self, program: Program, step: Step, attempt: int = 0) -> Request:
        """Each attempt but the first reasons in its own way."""
        number = len(program.steps) + 1
        stop = (f"\nQ{number + 1}:", f"\n#{number}:", f"\n#{number + 1}:", "\nAns:", "\nInput:", "\n```\n")
        request = Request(self._continuing(program.then(step), f"#{number}:"), _OUTPUT_TOKENS, stop)
        if attempt and step.calls(THINK):
            return replace(request, temperature=_RETRY_TEMPERATURE, seed=attempt)
        if step.calls(GENERATE_CODE) and program.steps and program.steps[-1].failed:
            # Left greedy, a model writes its broken code again. Left free, it talks about the fix.
            return replace(request, temperature=_RETRY_TEMPERATURE, seed=number, grammar=_OPENS_AS_CODE)
        return request

    def conclusion(self, program: Program, step: Step, begun: str) -> Request:
        """The rest of the line that `begun`, the step's output so far, ends in."""
        prompt = self._continuing(program.then(step), f"#{len(program.steps) + 1}: {begun}")
        return Request(prompt, _CONCLUSION_TOKENS, ("\n",))

    def answer(self, program: Program) -> Request:
        prompt = self._continuing(program, f"Q{len(program.steps) + 1}: [{END}]\nAns:")
        return Request(prompt, _ANSWER_TOKENS, ("\n",), answer_grammar(program.input))

    def direct_answer(self, program: Program) -> Request:
        examples = [(_asked(shown, program), f"Ans: {shown.answer}") for shown in self.demonstrations]
        system = load_prompts("programs")["direct"]
        prompt = Prompt.of(_asked(program, program), system=system, examples=examples, prefill="Ans:")
        return Request(prompt, _ANSWER_TOKENS, ("\n",), answer_grammar(program.input))

    def _continuing(self, program: Program, marker: str) -> Prompt:
        tools = "\n".join(f"[{tool.name}] {tool.description}" for tool in self.tools)
        return Prompt.of(
            _asked(program, program),
            system=Template(load_prompts("programs")["tools"]).substitute(tools=tools),
            examples=[(_asked(shown, program), _clipped(shown).body) for shown in self.demonstrations],
            prefill=f"{_clipped(program).body}\n{marker}".lstrip(),
        )


def _asked(shown: Program, solving: Program) -> str:
    """Task lines are worth their tokens only when the new task has one of its own."""
    return shown.input if solving.task == DEFAULT_TASK else f"Task: {shown.task}\nInput: {shown.input}"


def _clipped(program: Program) -> Program:
    steps = (
        replace(step, output=f"{step.output[:_LONGEST_OUTPUT_SHOWN]} ...")
        if step.output and len(step.output) > _LONGEST_OUTPUT_SHOWN
        else step
        for step in program.steps
    )
    return replace(program, steps=tuple(steps))
