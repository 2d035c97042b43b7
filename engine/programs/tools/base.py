"""What a tool is, and what it may use."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from citewell.engine.evidence.types import Excerpt
from citewell.engine.library.types import Source
from citewell.engine.programs.memory import Memory
from citewell.engine.programs.program import Program
from citewell.engine.programs.table_session import TableSession

Search = Callable[[str], Sequence[Excerpt]]


class ToolError(Exception):
    """A call that failed. The message becomes the step's output, so write it for the model."""


@dataclass
class ToolContext:
    program: Program = field(default_factory=lambda: Program(""))
    """The steps before this one."""
    memory: Memory = field(default_factory=Memory)
    search: Search | None = None
    """Finds the sentences of the user's documents that bear on a query; None without documents."""
    sources: list[Source] = field(default_factory=list)
    """A tool adds the evidence behind its output here."""
    tables: TableSession | None = None
    """Finds and queries the tables of the user's documents; None without documents."""


class Tool(ABC):
    """A subclass gives a name, a description and `run`. Costly set-up belongs in its first `run`."""

    name: str
    description: str

    def available(self, context: ToolContext) -> bool:
        """Whether the model is offered this tool."""
        return True

    @abstractmethod
    def run(self, argument: str, context: ToolContext) -> str:
        """The output for the text after the step's name. Raises `ToolError`."""
