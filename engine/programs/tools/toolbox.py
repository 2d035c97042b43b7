"""Finds the tool that a step names, and runs it."""

from __future__ import annotations

import inspect
import logging
from collections.abc import Iterable, Iterator
from dataclasses import replace
from importlib.metadata import entry_points

from citewell.engine.base.errors import CitewellError
from citewell.engine.programs.program import ERROR, Step, plain_text, step_key
from citewell.engine.programs.tools.base import Tool, ToolContext, ToolError
from citewell.engine.programs.tools.code import ExecuteCode
from citewell.engine.programs.tools.memory import ListKeys, Read, Write
from citewell.engine.programs.tools.search import SearchDocuments
from citewell.engine.programs.tools.table import FindTable, QueryTable

ENTRY_POINT_GROUP = "citewell.tools"

_log = logging.getLogger(__name__)


class Toolbox:
    def __init__(self, tools: Iterable[Tool] = ()) -> None:
        self._tools = {step_key(_checked(tool).name): tool for tool in tools}

    @classmethod
    def for_memory(cls) -> Toolbox:
        return cls([ListKeys(), Read(), Write()])

    @classmethod
    def standard(cls, extra: Iterable[Tool] = ()) -> Toolbox:
        """Installed packages' tools, our own, then `extra`; of two with one name, the later counts."""
        return cls(
            [*_installed(), SearchDocuments(), FindTable(), QueryTable(), ExecuteCode(), *cls.for_memory(), *extra]
        )

    def __iter__(self) -> Iterator[Tool]:
        return iter(self._tools.values())

    def get(self, name: str) -> Tool | None:
        return self._tools.get(step_key(name))

    def run(self, step: Step, context: ToolContext) -> Step:
        """The step with its output. A tool's failure is an output too, for the model to read."""
        try:
            output = str(self._tools[step_key(step.tool)].run(step.input, context))
        except ToolError as error:
            output = f"{ERROR}{error}"
        except CitewellError:
            raise
        except Exception as error:
            _log.exception("The tool [%s] failed", step.tool)
            output = f"{ERROR}{type(error).__name__}: {error}"
        return replace(step, output=plain_text(output).rstrip())


def _checked(tool: Tool) -> Tool:
    name = getattr(tool, "name", "")
    if not name.strip() or set(name) & set("[]\n") or not inspect.getattr_static(tool, "description", ""):
        raise TypeError(f"{type(tool).__name__} needs a description, and a one-line name without square brackets.")
    return tool


def _installed() -> Iterator[Tool]:
    for entry in entry_points(group=ENTRY_POINT_GROUP):
        try:
            yield _checked(entry.load()())
        except Exception as error:
            _log.warning("The tool %s (%s) was left out: %s", entry.name, entry.value, error)
