"""Plans a batch of questions around its pages: questions that need the same text share one reading of it."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass

from citewell.engine.evidence.finder import Finder, _Part
from citewell.engine.evidence.outline import Place
from citewell.engine.evidence.types import Section

Spot = tuple[int, Place]
"""A sentence: its document, and its place there."""

_LEAST_SHARED = 0.15
"""The share of its evidence that a question must have in common with a bundle. Other text only distracts."""


@dataclass
class Bundle:
    """Evidence that is read once, and the positions of the questions that read it."""

    spots: set[Spot]
    questions: list[int]


class SpotFinder(Finder):
    """Gives evidence sentence by sentence, so that several questions' can be merged in the documents' order."""

    @property
    def taken(self) -> set[Spot]:
        """What `first` and `more` have handed out."""
        return set(self._read)

    def pass_over(self, spots: Collection[Spot]) -> None:
        self._read.update(spots)

    def whole(self, document: int) -> list[Spot]:
        blocks = self.outline(document).blocks
        return [(document, (at, index)) for at, block in enumerate(blocks) for index in range(len(block.sentences))]

    def opening(self, document: int, size: int) -> list[Spot]:
        """Where a document says what it is, whose it is, and its date."""
        outline = self.outline(document)
        places = [place for _, place in self.whole(document) if outline.blocks[place[0]].kind != "contents"]
        return [(document, place) for place in self._within(outline, places[:size], size)]

    def length(self, spot: Spot) -> int:
        return self.outline(spot[0]).cost([spot[1]])

    def statements(self) -> list[Section]:
        """The rows of the financial statements that the question names. Code builds them, so they have no spots."""
        return self._from_statements()

    def sections_at(self, spots: Collection[Spot]) -> list[Section]:
        documents = sorted({document for document, _ in spots})
        return self._sections([_Part(each, [place for of, place in spots if of == each]) for each in documents])


def bundled(needs: Sequence[set[Spot]], cost: Callable[[Collection[Spot]], float], room: float) -> list[Bundle]:
    """Starts from a bundle for each need. While any two fit the room together, those that share most are merged."""

    def share(one: Bundle, other: Bundle) -> float:
        if cost(one.spots | other.spots) > room:
            return 0.0
        return cost(one.spots & other.spots) / max(min(cost(one.spots), cost(other.spots)), 1)

    bundles: list[Bundle] = []
    for position, need in enumerate(needs):
        new = Bundle(set(need), [position])
        while bundles and share(best := max(bundles, key=lambda each: share(each, new)), new) >= _LEAST_SHARED:
            bundles.remove(best)
            new = Bundle(best.spots | new.spots, sorted(best.questions + new.questions))
        bundles.append(new)
    return sorted(bundles, key=lambda each: each.questions)
