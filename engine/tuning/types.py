"""What a search over the settings gives back."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any, Literal

from pydantic import computed_field

from citewell.engine.base.records import Record
from citewell.engine.base.settings import Settings

Stage = Literal["retrieval", "answers"]
Verdict = Literal["real gain", "no real gain", "worse"]


@dataclass(frozen=True)
class Trial(Record):
    """One set of settings, scored on the search rows. Scores of different stages are not comparable."""

    number: int
    stage: Stage
    values: dict[str, Any]
    """The settings that the search varies."""
    score: float
    """From 0 to 100."""
    seconds_per_answer: float
    reused: bool = False
    """Finished in an earlier run."""


@dataclass(frozen=True)
class Contender(Record):
    settings: Settings | dict[str, Any]
    """Citewell's settings, or the parameters of the chatbot that was tuned."""
    score: float
    """On the rows that the search never saw."""
    search_score: float

    @property
    def values(self) -> dict[str, Any]:
        return self.settings.to_dict() if isinstance(self.settings, Settings) else self.settings


@dataclass(frozen=True)
class Tuning(Record):
    best: Contender
    baseline: Contender
    gain: float
    interval: tuple[float, float]
    """The 95% interval of the gain on the unseen rows."""
    verdict: Verdict
    trials: tuple[Trial, ...]
    importance: dict[str, float]
    """Each setting's share of the differences between trials, the largest first."""
    search_rows: int
    unseen_rows: int
    sheet: str = ""
    workbook: str = ""
    """The file that holds the trials sheet."""
    plot: str = ""
    """A PNG of score against seconds per answer."""
    settings_file: str = ""
    seconds: float = 0.0
    notes: tuple[str, ...] = field(default=())

    @computed_field  # type: ignore[prop-decorator]
    @property
    def changes(self) -> dict[str, Any]:
        """The best settings' departures from the baseline."""
        before = self.baseline.values
        return {name: value for name, value in self.best.values.items() if value != before[name]}
