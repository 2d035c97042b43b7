"""Takes out the page numbers, headers and footers that stand in the middle of a page.

A document that was printed again from a web page or a text file keeps those of its first printing,
wherever they now fall. They would cut its sentences in two.
"""

from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import pairwise

from citewell.engine.documents.pdf.geometry import Line, Sheet, lines_of, text_of
from citewell.engine.documents.pdf.vocabulary import NAMED_PAGE, PAGE_NUMBER
from citewell.engine.text.sentences import ends_sentence

_CLEAR = 1.7
"""The step between lines, in sizes, that parts two blocks."""
_TALLEST, _MOST_TOGETHER = 4, 5


@dataclass(eq=False)
class _Block:
    sheet: Sheet
    lines: list[Line]

    def __post_init__(self) -> None:
        self.text = " ".join(map(text_of, self.lines[:_TALLEST])) if len(self.lines) <= _TALLEST else ""
        number = PAGE_NUMBER.fullmatch(self.text)
        self.number = int(number[1]) if number and number[1].isdecimal() and len(number[1]) < 4 else None
        self.key = NAMED_PAGE.sub("", self.text)


def strip_old_furniture(sheets: list[Sheet]) -> None:
    blocks = [block for sheet in sheets for block in _blocks(sheet)]
    numbers = _counting([block for block in blocks if block.number is not None])
    counts = Counter(block.key for block in blocks)
    repeated = {block for block in blocks if block.number is None and len(block.key) > 8 and counts[block.key] > 1}
    # What repeats is furniture if it stands in the middle of a sentence at least once.
    cutting = {block for run in _interruptions(blocks, numbers | repeated) for block in run}
    proven = {block.key for block in cutting & repeated}
    for index, block in enumerate(blocks):
        is_title = index < _MOST_TOGETHER and block.sheet is sheets[0] and block not in cutting
        if block in numbers or (block in repeated and block.key in proven and not is_title):
            gone = {fragment for line in block.lines for fragment in line}
            block.sheet.fragments = [fragment for fragment in block.sheet.fragments if fragment not in gone]
            block.sheet.breaks.append(block.lines[0][0].y)
            if block.number is None:
                block.sheet.margins.append((block.key, True))


def _blocks(sheet: Sheet) -> list[_Block]:
    groups: list[list[Line]] = []
    for above, line in pairwise([[], *lines_of(sheet.fragments)]):
        if not above or line[0].y - above[0].y > _CLEAR * line[0].size or _is_number(line) or _is_number(above):
            groups.append([])
        groups[-1].append(line)
    return [_Block(sheet, lines) for lines in groups]


def _is_number(line: Line) -> bool:
    return len(line) == 1 and len(line[0].text) < 16 and bool(PAGE_NUMBER.fullmatch(line[0].text))


def _counting(blocks: list[_Block]) -> set[_Block]:
    """The lone numbers that count up through the document in one place across the page, far from each other."""
    places = defaultdict(list)
    order = {block: index for index, block in enumerate(blocks)}
    for block in blocks:
        own = block.lines[0][0]
        prose = [f for f in block.sheet.fragments if len(f.text) > 45]
        if prose and own.size <= 1.3 * prose[0].size:
            places[round(own.middle / 60)].append(block)
    found: set[_Block] = set()
    for place in places:
        near = sorted(places[place] + places.get(place + 1, []), key=order.__getitem__)
        steps = [(a, b) for a, b in pairwise(near) if a.number is not None and b.number in (a.number + 1, a.number + 2)]
        apart = [(a, b) for a, b in steps if a.sheet is not b.sheet or b.lines[0][0].y - a.lines[0][0].y > 150]
        needed = 2 if all(block.text.isdecimal() for block in near) else 1  # "- 2 -" is hardly anything else.
        if len(apart) >= max(needed, 0.7 * len(steps), 0.4 * len(near)):
            found.update(block for pair in steps for block in pair)
    return found


def _interruptions(blocks: list[_Block], doubtful: set[_Block]) -> list[list[_Block]]:
    """The runs of doubtful blocks that have the two halves of a sentence around them."""
    sure = [index for index, block in enumerate(blocks) if block not in doubtful]
    runs = []
    for before, after in pairwise(sure):
        above, below = blocks[before].lines[-1], blocks[after].lines[0]
        is_prose = (
            len(above) == len(below) == 1 and len(text_of(blocks[before].lines[0])) > 45 and len(below[0].text) > 30
        )
        if is_prose and 1 < after - before <= _MOST_TOGETHER + 1:
            unfinished = not ends_sentence(above[0].text) and above[0].text[-1] not in ":;"
            if unfinished and below[0].text.partition(" ")[0].isalpha() and below[0].text[0].islower():
                runs.append(blocks[before + 1 : after])
    return runs
