"""Sentence boundaries, and the joining of hard-wrapped lines."""

import re
from collections.abc import Iterator
from functools import cache

from citewell.engine.text.folding import fold
from citewell.engine.text.lexicon import look_up
from citewell.engine.text.wording import entries, listed

_END = re.compile(r"""([.!?…])["'”’»)\]]*(?:\[\d{1,3}\]|[⁰¹²³⁴⁵⁶⁷⁸⁹])*[ ]+(?=["'“‘„«(\[]*(\S+))|[。！？]""")
_DOTTED = re.compile(r"(?:[^\W\d_]{1,2}\.)+[^\W\d_]")
_ENUMERATOR = re.compile(r"(?:[^\W\d_]+ )?(?:\d{1,3}[A-Z]?(?:\.\d{1,3})*|[IVX]+)|[ivx]+|[a-z]")
_ORDINAL = re.compile(r"\d{1,2}|[IVX]+")
_FINISHED = re.compile(r"""[.!?…]["'”’»)\]]*$""")
LIST_ITEM = re.compile(
    r"[•◦▪■●○‣⁃►▶➢✓❖□]|(?:[-*+–·]|\(?\d{1,2}\)|\d{1,2}(?:\.\d{1,2})*\.(?= [^a-zāčēģīķļņšūž])|"
    r"\(?(?:[a-z]|[ivx]{1,4})\)) "
)
CLAUSE_START = re.compile(
    r"""(?:\d{1,2}(?:\.\d{1,2})+\.?|[A-Za-z]\.|[ivx]{2,4}\.|\([A-Z]{1,4}\)) (?=["“„\[(]?[^\W\d_])"""
    r"""|\d{1,2}\.(?=[A-Z][a-z])"""
)
"""Labels that a sentence may also hold, as in "2.5 million", so they count only where a new one can begin."""
_CLOSED = re.compile(r"""[.!?:;]["'”’»)\]]*$|; [^\W\d_]{2,4}$""")
_WIDEST_WRAP = 135


def split_sentences(text: str) -> list[str]:
    """The sentences of any plain text, with white space normalised."""
    return [paragraph[start:end] for paragraph in paragraphs(text) for start, end in sentence_bounds(paragraph)]


def paragraphs(text: str) -> Iterator[str]:
    """Paragraphs with wrapped lines joined. The line breaks that are left were meant."""
    for chunk in re.split(r"\n(?:[^\S\n]*\n)+", text.replace("\r\n", "\n").replace("\r", "\n")):
        if lines := [" ".join(words) for line in chunk.split("\n") if (words := line.split())]:
            yield unwrap(lines)


def unwrap(lines: list[str]) -> str:
    width = max(map(len, lines))
    joined = [lines[0]]
    for line, following in zip(lines, lines[1:], strict=False):  # noqa: RUF007
        full = 45 <= width <= _WIDEST_WRAP and len(line) + len(following.partition(" ")[0]) >= 0.9 * width
        record = re.match(r"[^\W\d][\w ]{0,24}[:=] ", following) and not following[0].islower()
        runs_on = following[0].islower() or line.endswith(",") or (full and not record)
        if LIST_ITEM.match(following) or not runs_on or _closes(line, following) or opens_clause(line, following):
            joined.append("\n")
        elif not re.search(r"[^\W\d_]-$", line[-2:]):
            joined.append(" ")
        joined.append(following)
    return "".join(joined)


def opens_clause(line: str, following: str) -> bool:
    """Whether the following line begins with the label of a new clause."""
    return bool(CLAUSE_START.match(following) and _CLOSED.search(line[-8:]))


def _closes(line: str, following: str) -> bool:
    if not _FINISHED.search(line[-6:]):
        return False
    tail = line[-80:]
    probe = f"{tail} {following[:40]}"
    return any(end == len(tail) for _, end in sentence_bounds(probe))


def ends_sentence(text: str) -> bool:
    return bool(_FINISHED.search(text[-6:]))


def sentence_bounds(text: str) -> list[tuple[int, int]]:
    """The (start, end) of each sentence in cleaned text, where a line break always ends one."""
    bounds = []
    offset = 0
    for line in text.split("\n"):
        start = len(line) - len(line.lstrip())
        caseless, dots_ordinals = line.islower(), not _ordinal_letters().isdisjoint(line)
        for match in _END.finditer(line):
            if _is_boundary(line, start, match, caseless, dots_ordinals):
                bounds.append((offset + start, offset + match.start() + len(match[0].rstrip())))
                start = match.end()
        if start < (end := len(line.rstrip())):
            bounds.append((offset + start, offset + end))
        offset += len(line) + 1
    return [(start, end) for start, end in bounds if start < end]


def _is_boundary(line: str, start: int, match: re.Match[str], caseless: bool, dots_ordinals: bool) -> bool:
    mark, following = match.groups()
    if mark is None:
        return True
    before = line[max(start, match.start() - 30) : match.start()]
    first = following[0]
    if not before.strip(". ") or first in ".,;:)]":
        return False
    # Tokenised text, as in "it works . we show", is often all in lower case.
    spaced = before.endswith(" ")
    if first.islower() and not (caseless or spaced or re.match(r"[a-z][A-Z]", following)):
        return False
    if mark != ".":
        return True
    word = before.split()[-1].lstrip("\"'“‘„«([")
    opens = following.istitle() and following.rstrip(",").lower() in _words("openers")
    if word.lower() in _words("leading"):
        return False
    if word.lower() in _words("numbering"):
        return first.isupper() and (opens or word.islower())
    if _DOTTED.fullmatch(word) or (len(word) == 1 and word.isalpha() and not spaced):
        return opens
    if not spaced and match.start() - start <= 16 and _ENUMERATOR.fullmatch(before):
        return False
    if word[-1:].isdigit() and not spaced and (first.islower() or (dots_ordinals and first.isdigit())):
        return False
    is_day = word.isdigit() and look_up(fold(following.rstrip(".,")), "months")
    return opens or not ((dots_ordinals or is_day) and _ORDINAL.fullmatch(word))


def leans_on_previous(sentence: str) -> bool:
    return re.split(r"\W", fold(sentence), maxsplit=1)[0] in listed("sentences.leaning")


@cache
def _words(group: str) -> frozenset[str]:
    """With their diacritics, which here tell a word from an abbreviation."""
    return frozenset(" ".join(entries(f"sentences.{group}").values()).split())


@cache
def _ordinal_letters() -> frozenset[str]:
    return frozenset("".join(_words("ordinal_letters")))
