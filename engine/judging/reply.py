"""Takes what a chatbot says out of its reply: without its thoughts, its markdown and its list of sources."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

from citewell.engine.evidence.claims import unlisted
from citewell.engine.text.sentences import LIST_ITEM, ends_sentence, split_sentences
from citewell.engine.text.wording import pattern

_TAGS = r"think|thinking|thought|reasoning|scratchpad"
_THOUGHTS = re.compile(
    rf"""[<\[◁](?P<tag>{_TAGS})[>\]▷].*?(?:[<\[◁]/(?P=tag)[>\]▷]|\Z)
    | \A(?:(?![<\[◁](?:{_TAGS})[>\]▷]).)*?</(?:{_TAGS})>  # The chat template wrote the opening tag.
    | \A.*<\|channel\|>final<\|message\|>""",
    re.VERBOSE | re.IGNORECASE | re.DOTALL,
)
_FILE = r"(?:https?://\S+|\w\.(?:pdf|docx?|xlsx?|pptx?|odt|rtf|txt|md|csv|html?)\b)"
_CITATION = re.compile(
    r"""(?<=\S)\ ?(?: \[\^?(?:doc\ ?)?\d{1,2}(?:[,–-]\ ?\d{1,2})*\] | 【[^】]*】
    | [(\[][^()\[\]]*\w\.(?:pdf|docx?)\b[^()\[\]]*[)\]] )(?!\()""",
    re.VERBOSE | re.IGNORECASE,
)
_NAMES_A_FILE = re.compile(_FILE, re.IGNORECASE)
_FOOTNOTE = re.compile(r"\[\^?\d{1,2}\]:? ")
_RULE = re.compile(r"[-=*_|: ]{3,}|(?:```|~~~)\w*")
_MOST_WORDS_OF_A_SOURCE = 3


@dataclass(frozen=True)
class Statement:
    """A sentence, or an item of a list."""

    text: str
    opening: str = ""
    """The words that open its list, where it is only the end of their sentence."""
    is_lead_in: bool = False
    """A heading, or the words that open a list."""

    @property
    def whole(self) -> str:
        return f"{self.opening} {self.text}".strip()


def without_thoughts(reply: str) -> str:
    return _THOUGHTS.sub("", reply).strip()


def statements_in(reply: str) -> list[list[Statement]]:
    """Line by line."""
    lines = _without_sources(list(_table_rows_spelt_out(without_thoughts(reply).splitlines())))
    statements, opening = [], ""
    for number, line in enumerate(lines):
        is_item, is_last = _is_item(line, lines), number == len(lines) - 1
        sentences = split_sentences(_plain(unlisted(line) if is_item else line.lstrip("#> ")))
        if not sentences:
            continue
        # A full sentence stands by itself, even in a list.
        is_fragment = is_item and not (sentences[0][0].isupper() and ends_sentence(sentences[0]))
        said = [Statement(sentences[0], opening if is_fragment else ""), *map(Statement, sentences[1:])]
        if not is_last and (sentences[-1].endswith(":") or line.startswith("#")):
            said[-1], opening = Statement(sentences[-1], is_lead_in=True), f"{sentences[-1].rstrip(':')}:"
        elif not is_item:
            opening = ""
        statements.append(said)
    return statements


def text_of(lines: Sequence[Sequence[Statement]], kept: Sequence[Statement]) -> str:
    """Some of a reply's statements, each still on its line."""
    chosen = set(map(id, kept))
    return "\n".join(filter(None, (" ".join(each.text for each in line if id(each) in chosen) for line in lines)))


def _is_item(line: str, lines: list[str]) -> bool:
    """In "25. datumā" the number is an ordinal. It numbers an item only where a 1 and a 2 show a list."""
    is_numbered = all(any(other.startswith(start) for other in lines) for start in ("1. ", "2. "))
    may_be_ordinal = line[0].isdigit() and not line.split()[0].endswith(")")
    return is_numbered and unlisted(line) != line if may_be_ordinal else bool(LIST_ITEM.match(line))


def _table_rows_spelt_out(lines: list[str]) -> Iterator[str]:
    """The lines that hold text. A table's row becomes an item in which each cell follows its header."""
    header: list[str] = []
    for line, following in zip(map(str.strip, lines), [*lines[1:], ""], strict=False):
        cells = [cell.strip() for cell in line.strip("|").split("|")]
        if _RULE.fullmatch(line):
            continue
        if len(cells) > 1 and "|" in following and _RULE.fullmatch(following.strip()):
            header = cells
        elif len(cells) == len(header):
            yield "- " + ", ".join(f"{name}: {cell}".strip(": ") for name, cell in zip(header, cells, strict=True))
        elif line:
            header = []
            yield line


def _without_sources(lines: list[str]) -> list[str]:
    """Sources close a reply: under a label, as footnotes, or as lines that hold little but a file or an address."""
    label = re.compile(
        rf"(?:^|(?<=[.!?] ))[#*_( ]*{pattern('judging.source_labels').pattern}[*_]*(?::|$)", re.IGNORECASE
    )
    kept = list(lines)
    for number, line in enumerate(lines):
        if (found := label.search(line)) and (number or found.start()):
            later = [other for other in lines[number + 1 :] if not (_is_source(other) or unlisted(other) != other)]
            kept = [*lines[:number], *filter(None, [line[: found.start()].strip()]), *later]
            break
    while len(kept) > 1 and _is_source(kept[-1]) and (_FOOTNOTE.match(kept[-1]) or not kept[-2].endswith(":")):
        kept.pop()
    return kept


def _is_source(line: str) -> bool:
    words = re.findall(r"[^\W\d_]{2,}", _NAMES_A_FILE.sub("", line))
    return bool(
        _FOOTNOTE.match(unlisted(line)) or (_NAMES_A_FILE.search(line) and len(words) <= _MOST_WORDS_OF_A_SOURCE)
    )


def _plain(line: str) -> str:
    # Between digits, a star multiplies.
    [parsed] = _markdown().parseInline(re.sub(r"(?<=\d)\*(?=\d)", r"\\*", _CITATION.sub("", line)))
    return "".join(token.content for token in parsed.children if token.type in ("text", "code_inline"))


@cache
def _markdown() -> Any:
    from markdown_it import MarkdownIt

    return MarkdownIt("commonmark", {"html": False})
