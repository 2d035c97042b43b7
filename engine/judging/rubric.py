"""A rubric: what a reply must say, and what it must not."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from citewell.engine.evidence.claims import claims_of, entailment
from citewell.engine.judging.alignment import Alignment, Answer
from citewell.engine.judging.claims import StoredEntailer
from citewell.engine.judging.conflicts import negation_agrees
from citewell.engine.text.wording import pattern

_LONGEST_NAME = 4
"""In words. So short a point names a thing, and states nothing that could be entailed."""


@dataclass(frozen=True)
class Point:
    written: str
    is_required: bool
    """Otherwise it is forbidden."""
    content: str
    """Without its "must say that"."""


def points_in(rubric: str) -> list[Point]:
    """One for each line, sentence or part between semicolons. The items under "Must not:" are all forbidden."""
    must, must_not, saying = (
        pattern(f"judging.rubric.{name}", flags=re.IGNORECASE) for name in ("must", "must_not", "saying")
    )
    turn = re.compile(
        rf";\s+|,?\s+{pattern('judging.clause_joints').pattern}\s+(?={must.pattern}|{must_not.pattern})", re.IGNORECASE
    )
    points, by_default = [], True
    for sentence in claims_of(rubric):
        is_required = by_default
        for written in turn.split(sentence):
            forbids = must_not.match(written)
            if opening := forbids or must.match(written):
                is_required = not forbids
            rest = written[opening.end() :] if opening else written
            content = re.sub(rf"^[\s,:]*(?:{saying.pattern}\b[\s,:]*)*", "", rest, flags=re.IGNORECASE).strip(' .;"“”')
            if content:
                points.append(Point(written, is_required, content))
            else:
                by_default = is_required
    return points


def is_said(point: Point, statements: Sequence[str], language: str, entailer: StoredEntailer) -> float:
    """How surely a statement, or all together, entail the point. A name or a figure need only be there.

    A point is worded in general terms, so shared words and nearness, which the claim check counts, say nothing here.
    """
    premises = dict.fromkeys(filter(None, (*statements, " ".join(statements))))
    share = max((entailment(each, point.content, language, entailer).entailed for each in premises), default=0.0)
    is_named = len(point.content.split()) <= _LONGEST_NAME and any(
        (found := Alignment(point.content, Answer(text, "", language))).is_contained
        and negation_agrees(found) is not False
        for text in statements
    )
    return 1.0 if is_named else share
