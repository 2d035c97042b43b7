"""Groups the lines of a flow into paragraphs."""

import dataclasses
import re
from collections import Counter
from dataclasses import dataclass, field
from itertools import pairwise

from citewell.engine.documents.pdf.geometry import Fragment, Line, same_size
from citewell.engine.documents.pdf.vocabulary import COUNTED, SIGNAL_WORD, UNFINISHED
from citewell.engine.documents.types import BlockKind
from citewell.engine.text.sentences import CLAUSE_START, LIST_ITEM, ends_sentence, opens_clause

_OPTIONS = ("[ticked] ", "[not ticked] ")
_LETTER = re.compile(r"\((?:[a-z]|[ivx]{1,4}|\d)\) ")
NOTE_MARK = re.compile(
    r"\[(?:\d{1,3}|[a-z*†‡])\] ?\S|[¹²³⁴⁵⁶⁷⁸⁹*†‡]|\((?:\d|[a-z])\) ?\S|\d{1,3}\)? ?[A-ZĀ-Ž]|\d{1,2} ?(?:http|www)"
)


@dataclass(eq=False)
class Paragraph:
    page: int
    flow: int
    lines: list[Fragment]
    right: float = 0
    """The right edge of the text around it."""
    space_above: float = 9
    """In multiples of its size."""
    kind: BlockKind = "body"
    level: float = 0
    is_card: bool = False
    """It stands beside others of its kind, so it heads nothing and goes on nowhere."""
    sequels: list["Paragraph"] = field(default_factory=list)
    """Its continuations in later columns and pages."""

    @property
    def size(self) -> float:
        return max(self.lines[:3], key=lambda line: len(line.text)).size

    @property
    def text(self) -> str:
        return " ".join(line.text for line in self.lines)

    def is_full_before(self, following: Fragment) -> bool:
        return _is_full(self.lines[-1], following, self.right)


def merged(line: Line) -> Fragment:
    whole = dataclasses.replace(line[0]) if len(line) > 1 else line[0]
    for fragment in line[1:]:
        bold = whole.bold and fragment.bold
        whole.absorb(fragment)
        whole.bold = bold or (whole.bold and len(line[0].text) < 8)
    return whole


def usual_leading(flows: list[list[Line]]) -> float:
    """The step between the lines of a paragraph, in multiples of their size."""
    steps = Counter(
        round((below[0].y - above[0].y) / below[0].size, 1)
        for flow in flows
        for above, below in pairwise(flow)
        if len(below) == 1 and below[0].text[0].islower() and len(above[0].text) > 25
    )
    return min(steps.most_common(1)[0][0], 2.6) if steps else 1.3


def paragraphs_of(lines: list[Line], page: int, flow: int, leading: float, flow_right: float) -> list[Paragraph]:
    asides = _asides(lines)
    whole = [merged(rest) for line in lines if (rest := [fragment for fragment in line if fragment not in asides])]
    blocks: list[list[Fragment]] = []
    for line in whole:
        if blocks and _same_block(blocks[-1], line, leading):
            blocks[-1].append(line)
        else:
            blocks.append([line])
    paragraphs: list[Paragraph] = []
    for block in blocks:
        # A block may be narrower than its flow, but only wrapped lines show that.
        wrapped = any(line.text[0].islower() for line in block[1:])
        right = max(line.x1 for line in block) if wrapped else flow_right
        if not wrapped and len(block) > 1 and all(len(line.text) < 45 and not line.bold for line in block):
            right += 0 if block[0].size > 13 else 100  # An address or a list, however narrow its column.
        for index, line in enumerate(block):
            if index and (
                _is_inline_item(paragraphs[-1].lines, line, right)
                or not _starts_paragraph(paragraphs[-1].lines, line, right)
            ):
                paragraphs[-1].lines.append(line)
            else:
                space = (line.y - paragraphs[-1].lines[-1].y) / line.size - leading if paragraphs else 9
                paragraphs.append(Paragraph(page, flow, [line], right, space))
    return paragraphs + [Paragraph(page, flow, [aside], aside.x1, kind="caption") for aside in asides]


def _asides(lines: list[Line]) -> list[Fragment]:
    """Labels in the margin of running text."""
    found = []
    for index, line in enumerate(lines[:-1]):
        label, below = line[-1], lines[index + 1]
        before = line[-2] if len(line) > 1 else lines[index - 1][-1] if index else None
        clear = (
            before is not None and label.x0 > max(before.x1, below[-1].x1) + 2 * label.size and before.x0 < below[0].x1
        )
        interrupts = below[0].text[0].islower() and (label.font, label.size) != (below[0].font, below[0].size)
        if clear and (interrupts or SIGNAL_WORD.fullmatch(label.text)):
            found.append(label)
    return found


def _same_block(block: list[Fragment], line: Fragment, leading: float) -> bool:
    above = block[-1]
    step = (line.y - above.y) / line.size
    runs_on = line.text[0].islower() and not ends_sentence(above.text) and not is_labelled(line.text)
    if not same_size(above.size, line.size):
        if not line.font and len(above.text) > 60 and not ends_sentence(above.text):  # OCR only guesses sizes.
            return line.y - above.y < 1.5 * max(above.size, line.size) and line.size < 1.5 * above.size
        return runs_on and step < 1.5 and 0.85 < above.size / line.size < 1.18
    # A bold reference or a raised letter does not end a long line that stops in mid-sentence.
    midway = len(above.text) > 40 and above.text[-1].isalpha() and not above.bold
    if (
        above.bold != line.bold
        and not (runs_on or (midway and _breaks_off(above.text)))
        and (ends_sentence(above.text) or len(block) == 1 or line.bold)
    ):
        return False
    own = (above.y - block[-2].y) / line.size if len(block) > 1 else leading
    slack = 0.5 if midway and len(above.text) > 70 and not line.bold and not is_labelled(line.text) else 0.25
    return step <= max(own, 1.1) + slack or (runs_on and step < 2.6)


def is_labelled(text: str) -> bool:
    """As a list's item or a clause is."""
    found = CLAUSE_START.match(text)
    return bool(LIST_ITEM.match(text) or (found and (not text[found.end()].islower() or found[0].count(".") > 1)))


def _breaks_off(text: str) -> bool:
    return bool(UNFINISHED.search(text) or COUNTED.search(text[-12:]))


def _is_inline_item(lines: list[Fragment], line: Fragment, right: float) -> bool:
    """An item of a list inside a sentence, "(a) this; (b) that", which happens to begin a line."""
    if not _LETTER.match(line.text) or line.x0 > lines[-1].x0 + 1 or not _is_full(lines[-1], line, right):
        return False
    inline = any(re.search(rf"[;:,] (?:\w+ )?{_LETTER.pattern}", other.text) for other in (*lines, line))
    return inline and not ends_sentence(lines[-1].text)


def _is_full(line: Fragment, following: Fragment, right: float) -> bool:
    """The following line's first word would not have fitted."""
    word = len(following.text.partition(" ")[0]) + 1
    return line.x1 + word * (following.x1 - following.x0) / len(following.text) * 1.2 > right - 2 * line.size


def _starts_paragraph(lines: list[Fragment], line: Fragment, right: float) -> bool:
    if line.text.startswith(_OPTIONS):
        return True
    above = lines[-1]
    finished = ends_sentence(above.text) or above.text.endswith((":", ";", "]"))
    full = _is_full(above, line, right)
    item = LIST_ITEM.match(line.text) or line.text.startswith("> ")
    # A wrapped line may begin with a dash or "(1)" too.
    could_wrap = full and not finished and (line.text[0] in "(–-" or line.text[0].isalnum())
    if item and not (could_wrap and (not LIST_ITEM.match(lines[0].text) or line.x0 > lines[0].x0 + 1)):
        return True
    if opens_clause(above.text, line.text) or (not full and is_labelled(line.text) and not _breaks_off(above.text)):
        return True
    if (
        line.text[0].islower()
        or line.text[0] == "&"
        or above.text.endswith((",", "-"))
        or (len(above.text) > 30 and _breaks_off(above.text))
    ):
        return False
    if finished and line.x0 > above.x0 + 0.6 * line.size and not LIST_ITEM.match(above.text):
        return True
    if line.text[0] == "[" == lines[0].text[0] and (finished or NOTE_MARK.match(line.text)):
        return True
    if above.italic != line.italic and len(lines) == 1 and not full:
        return True
    # One overlong line makes the others seem short.
    longest = max(len(other.text) for other in lines)
    if not finished and above.text[-1].isalpha() and len(above.text) >= max(55, 0.72 * longest) and len(lines) > 1:
        return False
    # The lines of a title are short and still belong together.
    display = above.bold and line.bold and len(lines) < 3 and not line.text.startswith("(")
    return not full and not (
        display and (abs(above.middle - line.middle) < line.size or above.x1 - above.x0 > 0.6 * (right - above.x0))
    )
