"""What a question wants of a table, judged from its wording."""

import re
from dataclasses import dataclass

from citewell.engine.library.tables.store import Tables
from citewell.engine.library.tables.types import Column, Kind, Table
from citewell.engine.text.folding import fold
from citewell.engine.text.language import stems
from citewell.engine.text.questions import asking_sentence
from citewell.engine.text.wording import pattern


def says(question: str, group: str, language: str) -> bool:
    return bool(pattern(f"tables.asks.{group}", language).search(fold(asking_sentence(question))))


def bare(header: str) -> str:
    """Without its remark in brackets."""
    return re.sub(r"\(.*\)", "", header)


@dataclass(frozen=True)
class Intent:
    question: str
    language: str
    tables: Tables
    table: Table

    def says(self, group: str) -> bool:
        return says(self.question, group, self.language)

    def after(self, group: str) -> str | None:
        """What follows the group's wording."""
        text = fold(asking_sentence(self.question))
        found = pattern(f"tables.asks.{group}", self.language).search(text)
        return text[found.end() :] if found else None

    def column(self, name: str) -> Column | None:
        return next((each for each in self.table.columns if each.name == name), None)

    def headed(self, wording: str, kind: Kind) -> list[Column]:
        """The columns whose whole header is in a list of tables.toml."""
        fits = pattern(f"tables.{wording}").fullmatch
        return [each for each in self.table.columns if each.kind == kind and fits(fold(each.header))]

    def _label(self, column: Column) -> str:
        """The "School" of "School name"."""
        name = pattern("tables.cues.name", self.language).pattern
        return re.sub(rf" {name}$", "", fold(column.header))

    def column_asked_for(self) -> Column | None:
        """As "Country" in "Which country has the fewest invoices?", or the one column of people for "Who…?"."""
        following = stems(self.after("which") or "", self.language)
        headers = {each: stems(self._label(each), self.language) for each in self.table.columns}

        def opening(text: list[str]) -> Column | None:
            named = [each for each, own in headers.items() if own and own == text[: len(own)]]
            return max(named, key=lambda each: len(headers[each]), default=None)

        found = opening(following)
        if not found and self.says("who"):
            people = self.headed("people_headers", "text")
            return people[0] if len(people) == 1 else None
        # "What stadium capacity…?" asks for the capacity.
        return found if found and found.kind == "text" and not opening(following[len(headers[found]) :]) else None
