"""Asks the extractive reader whether the passage behind an answer holds one at all.

A language model answers a question that its passage nearly fits. The reader was trained to notice those. What it says
is one signal among the others, and it neither writes nor refuses.
"""

from collections.abc import Sequence

from citewell.engine.asking.asked import Asked
from citewell.engine.asking.confidence import scaled
from citewell.engine.evidence.types import Excerpt, Section

_MOST_BEFORE = 1400
"""Characters up to the end of the quote. The reader cuts a long text's end off."""


def second_opinion(
    asked: Asked, question: str, quoted: Excerpt, sections: Sequence[Section], language: str
) -> dict[str, float]:
    """No signal where it cannot judge: it reads English prose alone."""
    if quoted.in_table or not asked.language == language == "en" or not (reader := asked.library.reader):
        return {}
    section = next(each for each in sections if quoted in each.excerpts)
    start = max(section.text.index(quoted.text) + min(len(quoted.text) - _MOST_BEFORE, 0), 0)
    [found] = reader.extract([(question, f"{section.heading}. {section.text[start:]}")])
    return {"reader_sure": scaled(found.margin / 2)}  # Its margins are twice as wide as a language model's.
