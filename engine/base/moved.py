"""The engine's modules still import from where version 0.1 had them. Add a line here when one moves."""

import importlib
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

ENGINE = "citewell.engine."
MOVED = {
    **{name: f"base.{name}" for name in ("caching", "database", "errors", "files", "jobs", "prompts")},
    **{name: f"base.{name}" for name in ("runtime", "settings", "store")},
    "answering": "evidence",
    "answering.confidence": "asking.confidence",
    "answering.denial": "text.negation",
    "answering.evidence": "evidence.gathering",
    "answering.lookup": "asking.routes.fact",
    "answering.prompts": "asking.prompts",
    "answering.questions": "text.questions",
    "answering.spans": "asking.signals",
    "answering.spelling": "evidence.spelling",
    "answering.table_rows": "evidence.table_rows",
    "answering.types": "evidence.types",
    "answering.yes_no": "asking.routes.verdict",
    "conversations": "asking.conversations",
    "documents.formats.delimited": "documents.formats.workbook",
    "documents.formats.grids": "documents.grids",
    "documents.sentences": "text.sentences",
    "dropped": "dropping.kinds",
    "language": "text.language text.folding text.refusals",
    "programs.questions": "asking.routes.program",
    "scorecards.kinds": "scorecards.questions",
    "scorecards.numbers": "scorecards.rules",
    "scorecards.verdicts": "scorecards.questions",
    "summaries.support": "evidence.claims",
    "tables": "spreadsheets.delimited",
    "validation.scoring": "judging",
    "validation.scoring.memo": "judging.scorer",
    **{f"validation.scoring.{name}": f"text.{name}" for name in ("dates", "lexicon", "quantities", "tokens", "values")},
    **{
        f"validation.scoring.{name}": f"judging.{name}"
        for name in (
            *("alignment", "columns", "comparison", "conflicts", "fitting", "focus", "formula", "guesses", "judge"),
            *("meaning", "pair", "reasons", "scorer", "sources", "steering", "weights"),
        )
    },
}
"""Each old module, and the modules that hold its names now, with spaces between."""


class Forwarder:
    """An import hook that makes each old module on demand."""

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        if not name.startswith(ENGINE) or (old := name.removeprefix(ENGINE)) not in MOVED:
            return None
        loader: Any = self
        return ModuleSpec(name, loader, is_package=any(other.startswith(f"{old}.") for other in MOVED))

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        for home in reversed(MOVED[module.__name__.removeprefix(ENGINE)].split()):
            for name, value in vars(importlib.import_module(ENGINE + home)).items():
                # A package's own submodules would hide the old ones of the same name.
                if not name.startswith("__") and not isinstance(value, ModuleType):
                    setattr(module, name, value)
