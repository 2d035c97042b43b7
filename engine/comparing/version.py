"""One version of a document as a single text, cut into clauses, sentences and words."""

import bisect
import itertools
import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from citewell.engine.base.files import printable
from citewell.engine.comparing.labels import Labels, row_labels
from citewell.engine.documents.highlight import letters
from citewell.engine.documents.marks import Mark
from citewell.engine.documents.pdf.vocabulary import PAGE_NUMBER
from citewell.engine.documents.types import CELL_BREAK, Block, BlockKind, Document, Sentence
from citewell.engine.library.types import Source
from citewell.engine.text.struck import live

_NOT_COMPARED = ("margin", "contents", "comment")
_TOKEN = re.compile(
    r"""(?P<ignored>(?<=[^\W\d]|[.,;:)”])\[\d{1,3}\] | (?P<rule>[^\w\s])(?P=rule){2,} | [`●►▶➢◦▪])
    | (?P<word>\(\d+(?:[.,]\d+)*\) | \d+(?:[.,:]\d+)* | (?<![^\s($€£])[-−–](?=[\d$€£])
    | [^\W\d_]+(?:['’][^\W\d_]+)* | [%‰&§\#@])
    | (?P<other>\S)""",
    re.VERBOSE,
)
_PUNCTUATION = frozenset(".,;:!?()[]/|")
"""Hyphens, dashes and quotation marks are not among them: each format sets those in its own way."""
_DEFINED_TERM = re.compile(r"""["“„«][^"“”»]{2,50}["“”»]""")
_LONGEST_TITLE = 9
"""In words."""
_LONGEST_ROW_NAME = 40


@dataclass(frozen=True, slots=True)
class Word:
    key: str
    """What is compared: the word in lower case, with one kind of apostrophe and of minus."""
    start: int
    end: int
    punctuation: str | None
    """What stands before it. None at the start of a sentence, where layout decides that."""


@dataclass
class Unit:
    """A sentence, heading or table row. `start`, `body` and `end` are offsets in the version's text."""

    sentence: Sentence
    kind: BlockKind
    start: int
    body: int
    """After its label."""
    end: int
    words: range
    clause: int
    number: str = ""
    """Of its clause, as a reference would give it."""
    is_title: bool = False
    heading: str = ""
    topic: str = ""
    """The letters of the heading, without its number."""
    name: str = ""
    """The letters of a row's first cell, or of the term that it defines."""
    lead_in: int | None = None
    """For a list's item or a table's row: the unit that says what the list is of."""


class Version:
    """In `text`, a space follows each sentence and a line break each clause. Page furniture is left out."""

    def __init__(self, document: Document, path: str = "") -> None:
        self.document, self.path, self.file = document, path, printable(Path(path).name)
        self.words: list[Word] = []
        self.units: list[Unit] = []
        self.clauses: list[range] = []
        """The units of each."""
        self.text = self._read([block for block in document.blocks if block.kind not in _NOT_COMPARED])
        self._starts = [unit.start for unit in self.units]
        self._name_clauses()

    def words_of(self, units: range) -> range:
        return range(self.units[units[0]].words.start, self.units[units[-1]].words.stop)

    def keys(self, words: range) -> list[str]:
        return [word.key for word in self.words[words.start : words.stop]]

    def index_at(self, offset: int) -> int:
        return max(bisect.bisect_right(self._starts, offset) - 1, 0)

    def unit_at(self, offset: int) -> Unit:
        return self.units[self.index_at(offset)]

    def sources(self, units: Sequence[int]) -> tuple[Source, ...]:
        """One for each stretch of a page that the units fill."""
        stretches: list[tuple[int, int, int, str | None]] = []
        for sentence in (self.units[index].sentence for index in units):
            for span in sentence.spans:
                if stretches and stretches[-1][0] == span.page and 0 <= span.start - stretches[-1][2] <= 2:
                    _, start, _, place = stretches.pop()
                    stretches.append((span.page, start, span.end, place))
                else:
                    stretches.append((span.page, span.start, span.end, sentence.place))
        pages = self.document.pages
        return tuple(
            Source(self.file, number, page.text[start:end], self.path, page.label, place, page.estimated)
            for number, start, end, place in stretches
            for page in [pages[number - 1]]
        )

    def marks(self, start: int, end: int, is_deleted: bool) -> Iterator[Mark]:
        """A stretch of `text`, as the parts of sentences that each page shows."""
        for unit in self.units[self.index_at(start) : bisect.bisect_left(self._starts, end)]:
            parts = self._printed(unit.sentence)
            offset = unit.end - len(" ".join(part for _, part in parts))
            for page, part in parts:
                if start < offset + len(part) and offset < end:
                    yield Mark(page, part, max(start - offset, 0), min(end - offset, len(part)), is_deleted)
                offset += len(part) + 1

    def _printed(self, sentence: Sentence) -> list[tuple[int, str]]:
        """By page. `Sentence.text` would repeat a table's headers in each row."""
        texts = ((span.page, self.document.pages[span.page - 1].text[span.start : span.end]) for span in sentence.spans)
        return [(page, kept) for page, text in texts if (kept := live(text).replace("\n", " ").strip())]

    def _sentences(self, blocks: Sequence[Block]) -> Iterator[tuple[Block, Sentence, str]]:
        header, page = None, 0
        for block in blocks:
            for sentence in block.sentences:
                text = " ".join(part for _, part in self._printed(sentence))
                is_repeated_header = block.kind == "table" and text == header and sentence.page != page
                if block.kind not in ("table", "footnote"):
                    header = None
                elif header is None and block.kind == "table":
                    header = text
                page = sentence.page
                if text and not is_repeated_header and not self._is_page_number(sentence, text):
                    yield block, sentence, text

    def _is_page_number(self, sentence: Sentence, text: str) -> bool:
        """Only the reader of PDFs takes these out. A text file may have them typed in."""
        span, found = sentence.spans[0], PAGE_NUMBER.fullmatch(text)
        is_at_an_edge = span.start == 0 or span.end == len(self.document.pages[span.page - 1].text)
        return bool(found and is_at_an_edge and found[1] == str(span.page) and len(self.document.pages) > 1)

    def _read(self, blocks: Sequence[Block]) -> str:
        found = list(self._sentences(blocks))
        texts = [text for _, _, text in found]
        labels = Labels(texts)
        openings: list[tuple[int, str]] = []
        for is_table, group in itertools.groupby(found, lambda each: each[0].kind == "table"):
            rows = [text for _, _, text in group]
            openings += row_labels(rows) if is_table else map(labels.leading, rows, ["", *rows])
        parts: list[str] = []
        length, last_block, lone_label, lone_number = 0, None, "", ""
        for (block, sentence, text), (body, number), following in zip(found, openings, [*texts[1:], ""], strict=False):
            skipped = [(0, body), *(() if block.kind == "table" else labels.inside(text, following))]
            words = list(_words(text, skipped, length + len(lone_label)))
            if not words:  # A number on a line of its own belongs to the next sentence.
                lone_label, lone_number = (f"{text} ", number) if body else (lone_label, lone_number)
                continue
            if block is not last_block or block.kind == "table" or body or lone_label:
                self.clauses.append(range(len(self.units), len(self.units)))
                if parts:
                    parts[-1] = "\n"
            else:
                number = self.units[-1].number
            self.clauses[-1] = range(self.clauses[-1].start, len(self.units) + 1)
            start, end = length + len(lone_label), length + len(lone_label) + len(text)
            span, clause = range(len(self.words), len(self.words) + len(words)), len(self.clauses) - 1
            self.units.append(
                Unit(sentence, block.kind, length, start + body, end, span, clause, number or lone_number)
            )
            self.words += words
            parts += (lone_label + text, " ")
            length, last_block, lone_label, lone_number = end + 1, block, "", ""
        return "".join(parts[:-1]) + "\n"

    def _name_clauses(self) -> None:
        """A clause is named by its own title, or else by the title or heading that it stands under."""
        section = heading = topic = ""
        lead_in: int | None = None
        depth: int | None = None
        for clause in self.clauses:
            first = self.units[clause[0]]
            label, opening = self.text[first.start : first.body], self.text[first.body : first.end].rstrip(".:")
            has_title = first.number and first.kind == "body" and opening[0].isupper() and self._is_title(clause)
            first.is_title = first.kind == "heading" or bool(has_title)
            if first.is_title:
                heading, topic = label + opening, letters(opening)
                section = opening if first.kind == "heading" or "." not in first.number else section
            elif first.number and (term := _DEFINED_TERM.match(opening)):
                heading, topic = label + term[0], letters(term[0])
                first.name = topic
            elif first.number and first.kind == "body":
                heading, topic = f"{label}{section}".strip(), letters(section)
            if first.number and depth is None:
                depth = first.number.count(".")
            is_listed = first.kind == "table" or opening[:1].islower() or (bool(label) and not first.number)
            is_listed |= lead_in is not None and not self.units[lead_in].is_title and self._depth(first) == depth
            is_listed |= lead_in == clause[0] - 1 and not first.number
            lead_in = lead_in if is_listed and not first.is_title else None
            item = label.strip() if label.rstrip().endswith(")") and not first.is_title else ""
            if first.kind == "table":
                cell = opening.partition(CELL_BREAK)[0].strip("| ")
                item, first.name = f"({cell[:_LONGEST_ROW_NAME]})", letters(cell)
            for index in clause:
                unit = self.units[index]
                unit.heading, unit.topic, unit.lead_in = f"{heading} {item}".strip(), topic, lead_in
            last = self.units[clause[-1]]
            if last.is_title or self.text[last.end - 1] == ":":
                lead_in, depth = clause[-1], None

    def _is_title(self, clause: range) -> bool:
        """As in "4.2 Late payment. Interest is due…". A short sentence that stands alone is no title."""
        first = self.units[clause[0]]
        ending, keys = self.text[first.end - 1], self.text[first.body : first.end].split()
        is_in_title_case = all(word[0].isupper() for word in keys if len(word) > 4)
        is_phrase = len(keys) <= 3 and (len(clause) > 1 or ending not in ".;,:")
        return len(keys) <= _LONGEST_TITLE and (is_in_title_case or is_phrase) and not re.search(r"\d", "".join(keys))

    @staticmethod
    def _depth(unit: Unit) -> int:
        return unit.number.count(".") if unit.number else -1


def _words(text: str, skipped: Sequence[tuple[int, int]], offset: int) -> Iterator[Word]:
    for start, end in skipped:
        text = text[:start] + " " * (end - start) + text[end:]
    punctuation: str | None = None
    for found in _TOKEN.finditer(text):
        token = found[0]
        if found["word"] or (found["other"] and token != "|" and unicodedata.category(token).startswith("S")):
            key = token.casefold().replace("’", "'").replace("−", "-").replace("–", "-")
            yield Word(key, offset + found.start(), offset + found.end(), punctuation)
            punctuation = ""
        elif punctuation is not None and token in _PUNCTUATION:
            punctuation += token
