"""Self-consistency: a sum is reasoned out several times, and the commonest result is kept.

Wrong working goes wrong in many ways, but right working ends in one number.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from citewell.engine.programs.marking import number_of
from citewell.engine.programs.program import EXECUTE_CODE, GENERATE_CODE, THINK
from citewell.engine.programs.running import Run, Turns
from citewell.engine.programs.types import Solution
from citewell.engine.text.numbers import numbers_in

_DECISIVE_LEAD = 2
_ODD_RESULT_WEIGHT = 0.5


@dataclass(frozen=True)
class Vote:
    """`attempt` gives the run of that number, from 0."""

    attempt: Callable[[int], Run]
    most_attempts: int

    def turns(self) -> Turns[Solution]:
        first = yield from self.attempt(0).turns()
        if not _only_reasons(first) or (first.answer and number_of(first.answer) is None):
            return first
        made = [first]
        while (left := self.most_attempts - len(made)) > 0 and not _settled(made, left):
            made.append((yield from self.attempt(len(made)).turns()))
        camps = _camps(made)
        elected = _likeliest(camps[0]) if camps else first
        return replace(elected, attempts=tuple(each.answer for each in made)) if len(made) > 1 else first


def _only_reasons(solution: Solution) -> bool:
    """Code alone would come out the same again, and other tools may have effects that should not be repeated."""
    steps = solution.steps
    harmless = all(any(map(step.calls, (THINK, GENERATE_CODE, EXECUTE_CODE))) for step in steps)
    return harmless and any(step.calls(THINK) for step in steps)


def _settled(made: Sequence[Solution], left: int) -> bool:
    best, second, *_ = [*map(_weight, _camps(made)), 0, 0]
    return best - second >= _DECISIVE_LEAD or best - second > left


def _camps(made: Sequence[Solution]) -> list[list[Solution]]:
    """The attempts that ended in a number, grouped by that number, the strongest group first."""
    by_result: dict[float, list[Solution]] = defaultdict(list)
    for solution in made:
        if _only_reasons(solution) and (result := number_of(solution.answer)) is not None and not solution.reason:
            by_result[result].append(solution)
    return sorted(by_result.values(), key=lambda camp: (_weight(camp), _likeliest(camp).likelihood), reverse=True)


def _weight(camp: Sequence[Solution]) -> float:
    """A negative result or a fraction is suspect where the task has no such number."""
    result, given = number_of(camp[0].answer) or 0.0, numbers_in(camp[0].program.input)
    negative = result < 0 and all(number >= 0 for number in given)
    fraction = not result.is_integer() and all(number.is_integer() for number in given)
    return len(camp) * (_ODD_RESULT_WEIGHT if negative or fraction else 1)


def _likeliest(camp: Sequence[Solution]) -> Solution:
    return max(camp, key=lambda solution: solution.likelihood)
