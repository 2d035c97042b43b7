"""Tick boxes in words, which a model reads more surely than the signs."""

import re

from citewell.engine.text.struck import MARK

TICKED = "[ticked]"
_WITHIN_A_MARK = str.maketrans({"☐": "(not ticked)", "☑": "(ticked)", "☒": "(ticked)"})
_BOX = re.compile("([☐☑☒])")


def spelled_ticks(text: str) -> str:
    """A semicolon parts the choices, lest a box be read with its neighbour's label."""
    if not _BOX.search(text):
        return text
    lines = []
    for line in MARK.sub(lambda mark: mark[0].translate(_WITHIN_A_MARK), text).split("\n"):
        first, *rest = _BOX.split(line)
        marks, labels = [" [not ticked] " if mark == "☐" else f" {TICKED} " for mark in rest[::2]], rest[1::2]
        if labels and re.search(r"\w", labels[-1]):
            first += ";".join(mark + label.rstrip(" \t,;") for mark, label in zip(marks, labels, strict=True))
        elif labels:
            before = [first, *(label.lstrip(" \t,;") for label in labels[:-1])]
            first = "; ".join(label + mark.rstrip() for label, mark in zip(before, marks, strict=True)) + labels[-1]
        lines.append(first)
    return "\n".join(lines)
