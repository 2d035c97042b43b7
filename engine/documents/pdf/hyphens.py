"""Joins lines, and decides from the document's own words whether a hyphen at a line's end is part of the word."""

import re
from collections import Counter
from collections.abc import Iterable

from citewell.engine.text.struck import has_struck, unmarked
from citewell.engine.text.wording import listed

_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
_BROKEN = re.compile(r"([^\W\d_]+)-\n([^\W\d_]+)")
_LAST_PART = re.compile(r"(-?)([^\W\d_]+)-$")
_FIRST_PART = re.compile(r"([^\W\d_]+)(-?)")


class Hyphens:
    def __init__(self, lines: Iterable[str]) -> None:
        """`lines` are in drawing order, so that most broken words have their halves side by side."""
        text = "\n".join(lines).lower()
        self._words = Counter(_WORD.findall(_BROKEN.sub(" ", text) if "-\n" in text else text))
        broken = _BROKEN.findall(text) if "-\n" in text else []
        mended = sum(left + right in self._words for left, right in broken)
        kept = sum(f"{left}-{right}" in self._words for left, right in broken)
        # Word processors and browsers break lines only at hyphens that the author typed.
        self._never_hyphenates = kept >= 3 and mended <= kept / 5
        self._often_hyphenates = mended >= 5 and mended > 2 * kept

    def join(self, lines: Iterable[str]) -> str:
        parts: list[str] = []
        for line in lines:
            if parts:
                parts[-1] = self.ending(parts[-1], line)
            parts.append(line)
        return "".join(parts)

    def ending(self, line: str, following: str) -> str:
        """The line as it should stand before the following one: with a space, its hyphen, or neither."""
        if line.endswith("-]") and has_struck(line):
            plain = self.ending(line[:-1], unmarked(following))
            return plain.rstrip() + "]" + " " * plain.endswith(" ")
        if line[-1] not in "-–—/" or len(line) < 2 or line[-2] == " ":
            return line + " "
        left, right = _LAST_PART.search(line[-40:]), _FIRST_PART.match(following)
        if not left or not right:
            return line
        start, end = left[2].lower(), right[1].lower()
        whole, hyphenated = self._words[start + end], self._words[f"{start}-{end}"]
        if whole or hyphenated:
            return line[:-1] if whole >= hyphenated else line
        if end in listed("pdf.hyphens.suspended_before"):
            return line + " "
        if (
            (right[1][0].isupper() != left[2][-1].isupper())
            or start in listed("pdf.hyphens.kept_after")
            or self._never_hyphenates
        ):
            return line
        is_ending = end in listed("pdf.hyphens.endings")
        two_words = min(len(start), len(end)) > 2 and not is_ending and self._words[start] and self._words[end]
        return line if two_words or ((left[1] or right[2]) and not self._often_hyphenates) else line[:-1]
