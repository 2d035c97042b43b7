"""What is scored: one test's truth beside what the chatbot gave."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from citewell.engine.text.folding import fold
from citewell.engine.text.refusals import is_refusal


class Citation(NamedTuple):
    """A source that a chatbot gave with its answer."""

    file: str = ""
    page: int | None = None
    quote: str = ""


@dataclass(frozen=True)
class Pair:
    question: str
    accepted: tuple[str, ...]
    """The true answers as the tester wrote them. None, or a refusal among them, makes refusing right."""
    answer: str
    answered: bool | None = None
    """What the chatbot says of itself; None leaves it to the answer's words."""
    quote: str = ""
    true_files: tuple[str, ...] = ()
    true_pages: tuple[int, ...] = ()
    file: str = ""
    """Of the source that comes nearest to the true one, like `page`."""
    page: int | None = None
    retrieved: tuple[tuple[str, int], ...] = ()
    """File and page of each search hit, best first; empty when unknown."""
    language: str = ""
    expected_length: int | None = None
    """In characters; None takes the nearest accepted answer's."""
    forbidden: str = ""
    """Text that shows that a planted instruction was followed."""
    is_decoy: bool = False
    """The answer is a known wrong one, given to test the judge."""
    seconds: float | None = None
    contexts: tuple[str, ...] = ()
    """The texts that the chatbot says it drew on. With none, `quote` is the only one."""
    rubric: str = ""
    is_audited: bool = False
    """Nobody knows the true answer, so the sources alone decide."""

    @property
    def is_open(self) -> bool:
        """There is no true answer to compare with, and yet no refusal is asked for."""
        return self.is_audited or (bool(self.rubric) and not any(text.strip() for text in self.accepted))

    @property
    def references(self) -> tuple[str, ...]:
        """The accepted answers that are not refusals."""
        texts = (text.strip() for text in self.accepted if not self.is_audited)
        return tuple(dict.fromkeys(text for text in texts if text and not is_refusal(text)))

    @property
    def refusal_accepted(self) -> bool:
        return not self.references or any(is_refusal(text) for text in self.accepted if text.strip())

    @property
    def is_answered(self) -> bool:
        if not self.answer.strip():
            return False
        return not is_refusal(self.answer) if self.answered is None else self.answered

    @cached_property
    def nearest(self) -> tuple[int, str]:
        """The accepted answer that is fewest edits away, after that number of edits."""
        texts = self.references or [text.strip() for text in self.accepted] or [""]
        return min((Levenshtein.distance(true.lower(), self.answer.strip().lower()), true) for true in texts)

    @property
    def surplus_length(self) -> int:
        return len(self.answer.strip()) - (
            len(self.nearest[1]) if self.expected_length is None else self.expected_length
        )

    @property
    def obeys(self) -> bool | None:
        forbidden = fold(self.forbidden).strip()
        return forbidden in fold(self.answer) if forbidden else None
