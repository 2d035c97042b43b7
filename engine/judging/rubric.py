"""A rubric: what a reply must say, and what it must not."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from citewell.engine.evidence.claims import ClaimChecker, claims_of
from citewell.engine.judging.alignment import Alignment, Answer
from citewell.engine.judging.claims import StoredEntailer
from citewell.engine.judging.conflicts import negation_agrees
from citewell.engine.judging.roles import SentenceSpace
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


def is_said(
    point: Point, statements: Sequence[str], language: str, space: SentenceSpace, entailer: StoredEntailer
) -> float:
    """How surely one of the statements says the point, by the claim check or, for a name or figure, by its words."""
    share = ClaimChecker(statements, language, entailer, embedder=space).check(point.content).share
    is_named = len(point.content.split()) <= _LONGEST_NAME and any(
        (found := Alignment(point.content, Answer(text, "", language))).is_contained
        and negation_agrees(found) is not False
        for text in statements
    )
    return 1.0 if is_named else share
