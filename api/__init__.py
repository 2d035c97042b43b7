"""Citewell's jobs, under the names of their commands. Each loads on first use, so importing is instant."""

import importlib
from typing import Any

_HOMES = {
    "Answer": "engine.evidence.types",
    "CitewellError": "engine.base.errors",
    "Job": "engine.base.jobs",
    "Settings": "engine.base.settings",
    "Turn": "engine.evidence.types",
    "add": "engine.library.api",
    "ask": "engine.asking.api",
    "demo": "engine.validation.api",
    "list": "engine.library.api",
    "read": "engine.documents.api",
    "remove": "engine.library.api",
    "score": "engine.scorecards.api",
    "search": "engine.library.api",
    "solve": "engine.programs.api",
    "summarize": "engine.summaries.api",
    "tune": "engine.tuning.api",
    "validate": "engine.validation.api",
}


def __getattr__(name: str) -> Any:
    if name in ("models", "workbook"):
        return importlib.import_module(f"citewell.{name}")
    if name not in _HOMES:
        raise AttributeError(f"module 'citewell' has no attribute {name!r}")
    return getattr(importlib.import_module(f"citewell.{_HOMES[name]}"), name)
