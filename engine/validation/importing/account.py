"""How a file was read and what was left over, so that an import never loses anything in silence."""

from dataclasses import dataclass, field
from typing import Any

from citewell.resources.messages import tr

Raw = dict[str, Any]
"""A row's cells, by column name."""
QUESTION, ANSWER, FOLLOWUP = "input_question", "input_answer", "input_is_followup_question"
_MOST_SHOWN, _LONGEST_SHOWN = 5, 60


@dataclass
class Account:
    ways: list[str] = field(default_factory=list)
    left_over: list[str] = field(default_factory=list)
    """The lines, rows or sheets that went into no test."""

    def notes(self) -> list[str]:
        shown = ", ".join(f"“{' '.join(text.split())[:_LONGEST_SHOWN]}”" for text in self.left_over[:_MOST_SHOWN])
        shown += ", …" * (len(self.left_over) > _MOST_SHOWN)
        left = tr("Left over ({count}): {texts}.", count=len(self.left_over), texts=shown)
        return [*dict.fromkeys(self.ways), *[left] * bool(self.left_over)]
