"""Struck-out text, which stands in a document's text as "The rent is [struck out: 640] 715 euros"."""

import re

from citewell.engine.text.sentences import sentence_bounds

OPENING = "[struck out: "
MARK = re.compile(r"\[struck out: ([^]]*)\]?")
_NEIGHBOURS = re.compile(r"\[struck out: [^]]*(?:\] *\[struck out: [^]]*)+")
_GAP = re.compile(r" *\0[ \0]*([.,;:!?](?!\w))?")
_STRETCH = re.compile(r"\S(?:[^\n\f]*\S)?")


def struck(text: str) -> str:
    """Marks each line of the text."""
    plain = unmarked(text).replace("[", "(").replace("]", ")").replace("|", "/")
    return _STRETCH.sub(lambda found: f"{OPENING}{found[0]}]", plain)


def has_struck(text: str) -> bool:
    return OPENING in text


def joined(text: str) -> str:
    """Makes one mark of neighbouring ones, and parts it from the words beside it."""
    if not has_struck(text):
        return text
    text = _NEIGHBOURS.sub(lambda found: re.sub(r"\]( *)\[struck out: ", r"\1", found[0]), text)
    return re.sub(r"(?<=\w)(?=\[struck out: )", " ", re.sub(r"(\[struck out: [^]]*\])(?=\w)", r"\1 ", text))


def masked(text: str) -> str:
    """As long as the text, with no place in a mark's opening at which to cut it."""
    return text.replace(OPENING, "(" * len(OPENING))


def is_inside(text: str, position: int) -> bool:
    """Whether a cut here would part a mark."""
    return text.rfind(OPENING, 0, position) > text.rfind("]", 0, position)


def by_sentence(text: str) -> str:
    """Gives each struck-out sentence a mark of its own."""
    return MARK.sub(lambda mark: " ".join(struck(mark[1][a:b]) for a, b in sentence_bounds(mark[1])), text)


def whole_sentence_bounds(text: str) -> list[tuple[int, int]]:
    """As `sentence_bounds`, but none ends inside a mark."""
    if not has_struck(text):
        return sentence_bounds(text)
    bounds: list[tuple[int, int]] = []
    for start, end in sentence_bounds(masked(text)):
        bounds.append((bounds.pop()[0] if bounds and is_inside(text, start) else start, end))
    return bounds


def live(text: str) -> str:
    """Without what is struck out. A row's struck cell goes with its column's name."""
    if not has_struck(text):
        return text
    cells = (MARK.sub("\0", cell) for cell in text.split(" | "))
    return " | ".join(_GAP.sub(lambda gap: gap[1] or " ", cell).strip() for cell in cells if not _is_gone(cell))


def _is_gone(cell: str) -> bool:
    """Only a label or a clause's number is left."""
    return "\0" in cell and bool(re.fullmatch(r"(?:[^\0]*: |\(?(?:[\d.]+|\w{1,3})[.)] )?\W*", cell))


def unmarked(text: str) -> str:
    """The words as they are printed, struck out or not."""
    return MARK.sub(r"\1", text)
