"""What a yes needs: each of the things that a question asks for, and the limit that it sets on a figure."""

from dataclasses import dataclass

from citewell.engine.asking.asked import Asked
from citewell.engine.base.prompts import few_shot
from citewell.engine.text.language import content_stems
from citewell.engine.text.limits import converted, measures_in
from citewell.engine.text.tokens import read_tokens
from citewell.engine.text.values import Quantity
from citewell.models.interface import Request

_ONE, _TWO = "One", "Two"
_SIDES = {"Above": 1, "Below": -1, "Same": 0}


@dataclass(frozen=True)
class Limit:
    figure: Quantity
    side: int | None
    """1 where a larger figure meets it too, -1 where a smaller one does, and None where that is not known."""

    def is_met_by(self, text: str, language: str) -> bool | None:
        """None where the text has no figure that converts to the limit's unit, or has one on each side of it."""
        values = [value for each in measures_in(text, language) if (value := converted(each, self.figure)) is not None]
        if self.figure.value in values:
            return True
        met = {(value - self.figure.value) * self.side > 0 for value in values} if self.side is not None else set()
        return met.pop() if len(met) == 1 else None


@dataclass(frozen=True)
class Condition:
    question: str
    limit: Limit | None = None


def conditions_of(asked: Asked, question: str, asks_model: bool) -> list[Condition]:
    parts = _parts(asked, question) if asks_model else [question]
    return [Condition(part, _limit(asked, part, asks_model)) for part in parts]


def _parts(asked: Asked, question: str) -> list[str]:
    grammar = f'root ::= "{_ONE}" | "{_TWO}\\n" part "\\n" part\npart ::= [^\\n?]+ "?"'
    reply = asked.generate(Request(few_shot("conditions", question=question), 20 + len(question), grammar=grammar))
    opening, *parts = [line.strip() for line in reply.text.strip().splitlines()] or [_ONE]
    own, stems = set(content_stems(question, asked.language)), [set(content_stems(p, asked.language)) for p in parts]
    # A true split shares the question's words out: it adds none, loses none, and leaves neither part with all.
    is_split = opening == _TWO and len(parts) == 2 and stems[0] | stems[1] == own and own not in stems
    return parts if is_split and reply.finish != "length" else [question]


def _limit(asked: Asked, question: str, asks_model: bool) -> Limit | None:
    """Only of a question with one figure that has a unit. Code cannot tell which figure answers which of two."""
    if len(figures := measures_in(question, asked.language)) != 1:
        return None
    if not asks_model:
        return Limit(figures[0], None)
    written = next((each.text for each in read_tokens(question, asked.language) if each.value == figures[0]), "")
    chances = asked.choose(few_shot("limit", question=question, figure=written), list(_SIDES))
    return Limit(figures[0], _SIDES[max(chances, key=chances.__getitem__)])
