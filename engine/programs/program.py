"""A program as typed steps, with the parser and printer of its text form.

    Task: Answer this physics question.
    Input: A 2 kg ball moves at 3 m/s. What is its momentum?
    Q1: [generate python code] momentum = mass * speed
    #1: print(2 * 3)
    Q2: [execute code] #1
    #2: 6
    Q3: [EOQ]
    Ans: 6 kg m/s

Any text may run over several lines. A further line that looks like one of the markers is written
with a backslash before it, so neither a document nor a tool's output can add a step.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from citewell.engine.base.errors import InputError
from citewell.engine.base.records import Record
from citewell.resources.messages import tr

DEFAULT_TASK = "Answer the question."
END = "EOQ"
ERROR = "Error: "
GENERATE_CODE = "generate python code"
EXECUTE_CODE = "execute code"
SEARCH = "search"
FIND_TABLE = "find table"
TABLE = "table"
THINK = "think step by step"

_MARKER = r"(?:Task|Input|Q\d+|#\d+|Ans):"
_OPENING = re.compile(rf"({_MARKER}) ?(.*)", re.DOTALL)
_LOOKALIKE = re.compile(rf"\n(?=\\*{_MARKER})")
_ESCAPED = re.compile(rf"\n\\(?=\\*{_MARKER})")
_CALL = re.compile(r"\s*\[([^\[\]\n]+)\] ?(.*)", re.DOTALL)
_REFERENCE = re.compile(r"(?<![\w#])#(\d+)\b")


def step_key(name: str) -> str:
    """What spellings of a step name share: `List_Keys` and `list-keys` are both "list keys"."""
    return " ".join(re.split(r"[\s_-]+", name.strip().lower()))


@dataclass(frozen=True)
class Step(Record):
    tool: str
    """The name in brackets: a tool's, or any other for the model to answer."""
    input: str = ""
    output: str | None = None
    """None until the step has run."""

    @property
    def failed(self) -> bool:
        return (self.output or "").startswith(ERROR)

    def calls(self, name: str) -> bool:
        return step_key(self.tool) == step_key(name)


@dataclass(frozen=True)
class Program:
    """`str(program)` prints it and `Program.parse` reads it back. Steps are numbered from 1."""

    input: str
    steps: tuple[Step, ...] = ()
    answer: str | None = None
    """None until the program has ended."""
    task: str = DEFAULT_TASK

    @classmethod
    def parse(cls, text: str, origin: str = "The program") -> Program:
        programs = parse_programs(text, origin)
        if len(programs) != 1:
            raise InputError(
                tr(
                    "{origin}: holds {count} programs. Give one, starting with Task: or Input:.",
                    origin=origin,
                    count=len(programs),
                )
            )
        return programs[0]

    def __str__(self) -> str:
        return "\n".join(filter(None, (_line("Task", self.task), _line("Input", self.input), self.body)))

    @property
    def body(self) -> str:
        """The steps and the answer as text."""
        lines = []
        for number, step in enumerate(self.steps, 1):
            lines.append(_line(f"Q{number}", f"[{step.tool}] {step.input}"))
            if step.output is not None:
                lines.append(_line(f"#{number}", step.output))
        if self.answer is not None:
            lines += [f"Q{len(self.steps) + 1}: [{END}]", _line("Ans", self.answer)]
        return "\n".join(lines)

    def resolved(self, text: str) -> str:
        """The output that `text` names if it is a reference such as `#2`, or else `text`."""
        reference = _REFERENCE.fullmatch(text.strip())
        if reference and 1 <= int(reference[1]) <= len(self.steps):
            return self.steps[int(reference[1]) - 1].output or ""
        return text

    def then(self, step: Step) -> Program:
        return replace(self, steps=(*self.steps, step), answer=None)

    def up_to(self, number: int) -> Program:
        """The first `number` steps, ready to be run on."""
        return replace(self, steps=self.steps[:number], answer=None)

    def with_step(self, number: int, step: Step) -> Program:
        """With `step` in the place of step `number`."""
        return replace(self, steps=(*self.steps[: number - 1], step, *self.steps[number:]), answer=None)

    def with_new_step(self, number: int, step: Step) -> Program:
        """With `step` put in as step `number`; references to later steps follow them."""
        moved = _renumbered(self.steps, {old: old + 1 for old in range(number, len(self.steps) + 1)})
        return replace(self, steps=(*moved[: number - 1], step, *moved[number - 1 :]), answer=None)

    def without_step(self, number: int) -> Program:
        """A reference to the step that goes then names the one before it."""
        moved = _renumbered(self.steps, {old: old - 1 for old in range(max(number, 2), len(self.steps) + 1)})
        return replace(self, steps=(*moved[: number - 1], *moved[number:]), answer=None)


def plain_text(text: str) -> str:
    """Without the invisible differences that editors and pasting bring."""
    return re.sub("[\ufeff\0]", "", re.sub("\r\n?", "\n", text)).replace("\xa0", " ").encode(errors="replace").decode()


def looks_like_program(text: str) -> bool:
    return text.lstrip().startswith(("Task:", "Input:"))


def parse_programs(text: str, origin: str = "The program") -> list[Program]:
    """Every program in `text`. Steps count in the order written, whatever their numbers."""
    drafts: list[_Draft] = []
    for line_number, marker, content in _entries(text, origin):
        if not drafts or marker == "Task" or (marker == "Input" and drafts[-1].input is not None):
            drafts.append(_Draft(drafts[-1].task if drafts else DEFAULT_TASK))
        try:
            drafts[-1].take(marker, content)
        except ValueError as error:
            raise InputError(
                tr("{origin}, line {line_number}: {error}", origin=origin, line_number=line_number, error=error)
            ) from None
    return [draft.finished() for draft in drafts]


class _Draft:
    """A program while it is being read."""

    def __init__(self, task: str) -> None:
        self.task = task
        self.input: str | None = None
        self.steps: list[Step] = []
        self.answer: str | None = None
        self._places: dict[int, int] = {}
        self._ended = False

    def take(self, marker: str, content: str) -> None:
        if marker == "Task":
            self.task = content
        elif marker == "Input":
            self.input = content
        elif self.answer is not None or (self._ended and marker != "Ans"):
            raise ValueError(
                tr(
                    "{marker}: comes after the end. Move it above [{end}], or delete [{end}] and Ans:.",
                    marker=marker,
                    end=END,
                )
            )
        elif marker == "Ans":
            self.answer = _moved(content, self._places)
        elif marker.startswith("Q"):
            self._take_step(marker, content)
        elif self.steps and self.steps[-1].output is None:
            self.steps[-1] = replace(self.steps[-1], output=content)
        else:
            raise ValueError(
                tr("{marker}: is the output of no step. Put a line like Q1: [search] words above it.", marker=marker)
            )

    def _take_step(self, marker: str, content: str) -> None:
        call = _CALL.fullmatch(content)
        if not call or not call[1].strip():
            raise ValueError(
                tr("{marker}: names no step. Write it like {marker}: [search] words to look for.", marker=marker)
            )
        if step_key(call[1]) == step_key(END):
            self._ended = True
            return
        self.steps.append(Step(call[1].strip(), _moved(call[2], self._places)))
        self._places[int(marker[1:])] = len(self.steps)

    def finished(self) -> Program:
        if self.input is None:  # A lone Task: line is the whole question.
            return Program(self.task, tuple(self.steps), self.answer)
        return Program(self.input, tuple(self.steps), self.answer, self.task)


def _entries(text: str, origin: str) -> Iterator[tuple[int, str, str]]:
    """(line number, marker, text) for each marker line with the lines that continue it."""
    line_number = 1
    for block in re.split(rf"\n(?={_MARKER})", plain_text(text)):
        if entry := _OPENING.fullmatch(block):
            yield line_number, entry[1][:-1], _ESCAPED.sub("\n", entry[2]).rstrip()
        elif block.strip():
            raise InputError(
                tr(
                    "{origin}, line 1: a program starts with Task: or Input:, not {block!r}.",
                    origin=origin,
                    block=block.strip()[:40],
                )
            )
        line_number += block.count("\n") + 1


def _line(marker: str, text: str) -> str:
    return f"{marker}:" + (" " + _LOOKALIKE.sub(r"\n\\", text)).rstrip()


def _moved(text: str, places: Mapping[int, int]) -> str:
    return _REFERENCE.sub(lambda found: f"#{places.get(int(found[1]), found[1])}", text)


def _renumbered(steps: Sequence[Step], places: Mapping[int, int]) -> tuple[Step, ...]:
    return tuple(replace(step, input=_moved(step.input, places)) for step in steps)
