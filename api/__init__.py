"""Citewell's jobs, under the names of their commands. Each loads on first use, so importing is instant."""

import importlib
from typing import TYPE_CHECKING

_MODULES = "conversations grids libraries models pages programs runs scorecards setup summaries tables workbook"
_NAMES = {
    "asking.api": "ask",
    "base.errors": "CitewellError",
    "base.jobs": "Job Progress",
    "base.settings": "Settings",
    "comparing.api": "compare",
    "comparing.export": "export_comparison",
    "documents.api": "read",
    "dropping.kinds": "classify_all",
    "evidence.types": "Answer Turn",
    "grid.api": "export_grid grid",
    "library.api": "add list search",
    "library.types": "Source",
    "programs.api": "solve",
    "scorecards.api": "score",
    "server.api": "Server",
    "summaries.api": "summarize",
    "tuning.api": "apply_settings tune",
    "upkeep.api": "clear_cache rebuild remove",
    "validation.api": "demo validate",
}
_HOMES = {name: f"{__name__}.engine.{home}" for home, names in _NAMES.items() for name in names.split()}

if TYPE_CHECKING:  # The same names; a test holds the two lists together.
    from citewell import conversations as conversations
    from citewell import grids as grids
    from citewell import libraries as libraries
    from citewell import models as models
    from citewell import pages as pages
    from citewell import programs as programs
    from citewell import runs as runs
    from citewell import scorecards as scorecards
    from citewell import setup as setup
    from citewell import summaries as summaries
    from citewell import tables as tables
    from citewell import workbook as workbook
    from citewell.engine.asking.api import ask as ask
    from citewell.engine.base.errors import CitewellError as CitewellError
    from citewell.engine.base.jobs import Job as Job
    from citewell.engine.base.jobs import Progress as Progress
    from citewell.engine.base.settings import Settings as Settings
    from citewell.engine.comparing.api import compare as compare
    from citewell.engine.comparing.export import export_comparison as export_comparison
    from citewell.engine.documents.api import read as read
    from citewell.engine.dropping.kinds import classify_all as classify_all
    from citewell.engine.evidence.types import Answer as Answer
    from citewell.engine.evidence.types import Turn as Turn
    from citewell.engine.grid.api import export_grid as export_grid
    from citewell.engine.grid.api import grid as grid
    from citewell.engine.library.api import add as add
    from citewell.engine.library.api import list as list
    from citewell.engine.library.api import search as search
    from citewell.engine.library.types import Source as Source
    from citewell.engine.programs.api import solve as solve
    from citewell.engine.scorecards.api import score as score
    from citewell.engine.server.api import Server as Server
    from citewell.engine.summaries.api import summarize as summarize
    from citewell.engine.tuning.api import apply_settings as apply_settings
    from citewell.engine.tuning.api import tune as tune
    from citewell.engine.upkeep.api import clear_cache as clear_cache
    from citewell.engine.upkeep.api import rebuild as rebuild
    from citewell.engine.upkeep.api import remove as remove
    from citewell.engine.validation.api import demo as demo
    from citewell.engine.validation.api import validate as validate
else:

    def __getattr__(name: str) -> object:
        if name in _MODULES.split():
            return importlib.import_module(f"{__name__}.{name}")
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(importlib.import_module(_HOMES[name]), name)

    def __dir__() -> tuple[str, ...]:
        return (*_MODULES.split(), *_HOMES)
