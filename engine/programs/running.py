"""The tool loop for one program.

A run is a generator that yields each request to the model and is sent the reply, so that one driver
can advance many programs together.
"""

import math
import re
from collections.abc import Callable, Generator, Sequence
from dataclasses import replace
from statistics import fmean
from typing import TypeVar

from citewell.engine.base.errors import PromptTooLong
from citewell.engine.base.prompts import load_prompts
from citewell.engine.programs.long_sums import code_for_long_sum
from citewell.engine.programs.marking import option_meant, options_in
from citewell.engine.programs.program import (
    DEFAULT_TASK,
    END,
    EXECUTE_CODE,
    GENERATE_CODE,
    TABLE,
    THINK,
    Program,
    Step,
    plain_text,
    step_key,
)
from citewell.engine.programs.prompting import Prompter, call_grammar
from citewell.engine.programs.task_library import Demonstrations, last_line_opening
from citewell.engine.programs.tools import Toolbox, ToolContext
from citewell.engine.programs.types import Mode, Solution
from citewell.engine.programs.working import code_from_working
from citewell.engine.tables.grammar import query_rules
from citewell.engine.text.refusals import is_refusal
from citewell.models.interface import Generation, Request
from citewell.resources.messages import tr

_T = TypeVar("_T")
Turns = Generator[Request, Generation, _T]

_MOST_REPAIRS = 2


class Run:
    """`recheck` runs the given program's code again, since a person may have changed it.

    Without `concludes`, only a tool's output is an answer. A program that `is_hopeless` ends there, with none.
    """

    def __init__(
        self,
        program: Program,
        demonstrations: Demonstrations,
        toolbox: Toolbox,
        context: ToolContext,
        *,
        max_steps: int,
        mode: Mode = "tools",
        recheck: bool = False,
        on_step: Callable[[Program], None] | None = None,
        attempt: int = 0,
        concludes: bool = True,
        is_hopeless: Callable[[Program], bool] = lambda _: False,
    ) -> None:
        self._given, self._program = program, program.up_to(0)
        self._demonstrations = demonstrations
        self._shown = list(demonstrations.programs)
        self._toolbox, self._context = toolbox, context
        self._offered = [tool for tool in toolbox if tool.available(context)]
        self._max_steps, self._mode, self._recheck, self._on_step = max_steps, mode, recheck, on_step
        self._attempt, self._concludes, self._is_hopeless = attempt, concludes, is_hopeless
        self._logprobs: list[float] = []
        self._reason = ""

    def turns(self) -> Turns[Solution]:
        try:
            answer = yield from self._solve()
        except PromptTooLong:
            answer = ""
            self._reason = tr(
                "The task and its steps do not fit the model's context. Shorten it or raise context_size."
            )
        return Solution(
            replace(self._program, answer=answer),
            self._reason or ("" if answer else tr("The model gave no answer.")),
            tuple(dict.fromkeys(self._context.sources)),
            self._demonstrations.names,
            math.exp(fmean(self._logprobs or [0])),
        )

    def _solve(self) -> Turns[str]:
        if self._mode == "direct":
            return (yield from self._ask(lambda prompter: prompter.direct_answer(self._program)))
        yield from self._take_given_steps()
        if self._given.answer and self._program.steps == self._given.steps:
            return self._program.resolved(self._given.answer)
        yield from self._add_steps()
        if self._is_hopeless(self._program):
            return ""
        if (implied := self._implied_answer()) or not self._concludes:
            return implied or ""
        answer = yield from self._ask(lambda prompter: prompter.answer(self._program))
        return self._program.resolved(answer)

    def _take_given_steps(self) -> Turns[None]:
        outdated = False
        for given in self._given.steps:
            rerun = outdated or (self._recheck and given.calls(EXECUTE_CODE))
            # Written code is kept whatever changed before it, as it may be a person's.
            if given.output is None or (rerun and not given.calls(GENERATE_CODE)):
                step = yield from self._perform(replace(given, output=None))
                outdated = outdated or (given.output is not None and step.output != given.output)
                self._append(step)
            else:
                self._append(given)

    def _add_steps(self) -> Turns[None]:
        last_allowed = len(self._program.steps) + self._max_steps
        while step := (yield from self._next_call()):
            if len(self._program.steps) >= last_allowed:
                self._reason = tr("Stopped at the limit of {_max_steps} steps.", _max_steps=self._max_steps)
                return
            if self._repeats(step):
                self._reason = tr("Cut short: the model repeated a [{tool}] step.", tool=step.tool)
                return
            self._append((yield from self._perform(step)))
        if self._program.steps and self._program.steps[-1].failed:
            self._reason = tr("The last step failed, so the answer is the model's guess.")

    def _next_call(self) -> Turns[Step | None]:
        """The next step, not yet run; None at the end."""
        steps = self._program.steps
        if steps and steps[-1].calls(GENERATE_CODE):
            return Step(EXECUTE_CODE, f"#{len(steps)}")
        if steps and steps[-1].calls(EXECUTE_CODE) and steps[-1].failed:
            gave_up = sum(step.failed and step.calls(EXECUTE_CODE) for step in steps) > _MOST_REPAIRS
            return None if gave_up else Step(GENERATE_CODE, load_prompts("programs")["repair"])
        if self._implied_answer() or self._is_hopeless(self._program):
            return None
        agreed = self._agreed_calls()
        if len(agreed) > len(steps) and all(map(Step.calls, steps, (call.tool for call in agreed))):
            return agreed[len(steps)]
        grammar = self._second_query() or call_grammar(self._step_names(), may_end=bool(steps))
        line = yield from self._ask(lambda prompter: prompter.call(self._program, grammar))
        call = re.match(r"\[([^\[\]]*\w[^\[\]]*)\](.*)", line)
        return Step(call[1].strip(), call[2].strip()) if call and step_key(call[1]) != step_key(END) else None

    def _second_query(self) -> str:
        """Its grammar, after a slip. Left to itself, a small model gives up or makes the same slip again."""
        steps, session = self._program.steps, self._context.tables
        is_first = sum(step.calls(TABLE) for step in steps) == 1 and steps[-1].calls(TABLE)
        if is_first and steps[-1].failed and session and session.shown and not session.may_lack_it:
            return f'root ::= " [{TABLE}] " query "\\n"{query_rules(session.shown)}'
        return ""

    def _agreed_calls(self) -> list[Step]:
        """The opening calls that all the demonstrations make word for word, which the model need not write."""
        if not all(type(tool).__module__.startswith("citewell.") for tool in self._offered):
            return []  # The demonstrations could not have known of an added tool.
        agreed = []
        for column in zip(*(shown.steps for shown in self._shown), strict=False):
            calls = {replace(step, output=None) for step in column}
            if len(calls) > 1 or len(column) < 2:
                break
            agreed.append(calls.pop())
        return agreed

    def _implied_answer(self) -> str | None:
        """What the code or the query gave, where every demonstration takes that as its answer."""
        answered = [shown for shown in self._shown if not is_refusal(shown.answer or "")]
        follows = answered and all(_printed_answer(shown) == shown.answer for shown in answered)
        return _printed_answer(self._program) if follows else None

    def _step_names(self) -> list[str]:
        shown = [step.tool for program in (*self._shown, self._program) for step in program.steps]
        for_the_model = [name for name in shown if not self._toolbox.get(name)]
        return list(dict.fromkeys([*(tool.name for tool in self._offered), GENERATE_CODE, THINK, *for_the_model]))

    def _repeats(self, step: Step) -> bool:
        """Whether the same call was made before, with no change to the memory since."""
        if step.calls(GENERATE_CODE):  # Its code decides, when that is about to run.
            return False
        for earlier in reversed(self._program.steps):
            if earlier.calls(step.tool) and self._meaning(earlier) == self._meaning(step):
                return True
            if earlier.calls("write"):
                return False
        return False

    def _meaning(self, step: Step) -> list[str]:
        return self._program.resolved(step.input).split()

    def _perform(self, step: Step) -> Turns[Step]:
        if self._mode == "tools" and self._toolbox.get(step.tool):
            self._context.program = self._program
            return self._toolbox.run(step, self._context)
        output = self._code_at_hand(step) if step.calls(GENERATE_CODE) else None
        if output is None:
            output = yield from self._ask(lambda prompter: prompter.output(self._program, step, self._attempt))
        if step.calls(THINK):
            output = yield from self._concluded(step, output)
        return replace(step, output=output)

    def _concluded(self, step: Step, working: str) -> Turns[str]:
        """A small model may stop a step short of the result, so it is held to the demonstrations' last line."""
        word = self._demonstrations.concluding_word()
        if not word or not working or last_line_opening(working) == word:
            return working
        begun = f"{working}\n{word}"
        rest = yield from self._ask(lambda prompter: prompter.conclusion(self._program, step, begun))
        return f"{begun} {rest.removeprefix(', ')}" if rest else working

    def _code_at_hand(self, step: Step) -> str | None:
        """Code for sums that are already written out, in the step that this one names or in the task."""
        if (working := self._program.resolved(step.input)) != step.input:
            return code_from_working(working, self._program.input)
        instructed = step.input or self._program.steps or self._program.task != DEFAULT_TASK
        return None if instructed or self._demonstrations.taught else code_for_long_sum(self._program.input)

    def _ask(self, request: Callable[[Prompter], Request]) -> Turns[str]:
        """The model's reply. Demonstrations make way, the first ones first, when the context is full."""
        while True:
            try:
                reply = yield request(Prompter(self._shown, self._offered))
            except PromptTooLong:
                if not self._shown:
                    raise
                del self._shown[0]
            else:
                self._logprobs += reply.logprobs
                return plain_text(reply.text).strip()

    def _append(self, step: Step) -> None:
        self._program = self._program.then(step)
        if self._on_step:
            self._on_step(self._program)


def _printed_answer(program: Program) -> str | None:
    steps: Sequence[Step] = program.steps
    if not steps or not any(map(steps[-1].calls, (EXECUTE_CODE, TABLE))) or steps[-1].failed or not steps[-1].output:
        return None
    options = options_in(program.input)
    output = steps[-1].output.partition("\n")[0] if steps[-1].calls(TABLE) else steps[-1].output  # Notes follow.
    return option_meant(output, options) if options else output
