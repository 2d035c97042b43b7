"""Knows a sheet of tests by its header, in our words or people's own. It holds true answers, so no library takes it."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from functools import lru_cache

from citewell.engine.text.folding import fold
from citewell.engine.text.lexicon import is_in

HEADER_DEPTH = 50
QUESTION, TRUE_ANSWER, GIVEN_ANSWER, ID = "input_question", "input_answer", "output_answer", "test_id"
FILE, PAGE = "input_reference_doc_filename", "input_reference_doc_page"
LOOSE, PLAIN, QUALIFIED = 1, 2, 3
"""How surely a header names a column: "Customer's question", "Answer", "Expected answer"."""
_OURS = re.compile(
    r"testid|input(?:question|answer(?:length)?|isfollowupquestion|referencedoc(?:filename|page)|language)"
)
_OTHERS = (PAGE, FILE, "input_language", "input_is_followup_question", ID)
_LONGEST_HEADER = 60
_MOST_WORDS = 4


def squashed(header: str) -> str:
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", header).casefold())


def is_test_header(cells: Iterable[str]) -> bool:
    """A plain "Question, Answer" may well be a list of frequent questions, which is a document like any other."""
    texts = [cell[:100] for cell in cells]
    meanings = dict(sorted(filter(None, map(meaning_of, texts))))
    has_ours = len({name for text in texts if _OURS.fullmatch(name := squashed(text))}) >= 2
    return has_ours or (QUESTION in meanings and meanings.get(TRUE_ANSWER) == QUALIFIED)


def candidates(headers: Sequence[str]) -> dict[str, list[int]]:
    """For each of our columns, the places of the headers that name it best. Several mean that it is ambiguous."""
    meant = [(at, *meaning) for at, header in enumerate(headers) if (meaning := meaning_of(header))]
    best = dict(sorted((name, rank) for _, name, rank in meant))
    found = {name: [at for at, *meaning in meant if meaning == [name, rank]] for name, rank in best.items()}
    # Beside an expected answer, a plain answer is the chatbot's.
    plain = [at for at, name, rank in meant if name == TRUE_ANSWER and rank == PLAIN]
    if plain and best[TRUE_ANSWER] == QUALIFIED:
        found.setdefault(GIVEN_ANSWER, plain)
    return found


@lru_cache(maxsize=4096)
def meaning_of(header: str) -> tuple[str, int] | None:
    """Our column, and how surely."""
    if len(header) > _LONGEST_HEADER or header.rstrip().endswith("?"):
        return None
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", re.sub(r"\(.*?\)|['’]s\b", "", header))
    words = re.findall(r"[^\W\d_]+|#", fold(spaced))
    if len(words) > _MOST_WORDS:
        return None

    def has(group: str, among: Iterable[str] = words) -> bool:
        return any(is_in(word, f"sheets.headers.{group}", None) for word in among)

    whole = ["".join(words)]
    if has("true_answers", whole) or (has("true") and (has(TRUE_ANSWER) or has("replies"))):
        return TRUE_ANSWER, QUALIFIED if len(words) <= 3 and not has("about") else LOOSE
    for name in (QUESTION, TRUE_ANSWER, *_OTHERS):
        if has(name, whole):
            return name, PLAIN
    if has("given") and (len(words) == 1 or has(TRUE_ANSWER) or has("replies")) and not has("about"):
        return GIVEN_ANSWER, PLAIN
    for name in _OTHERS:
        # "Page no." and "Source page" are pages; "Page title" is none of ours.
        allowed = (name, "true", "labels", *{PAGE: (FILE, ID), ID: (QUESTION,)}.get(name, ()))
        if has(name) and all(any(has(group, [word]) for group in allowed) for word in words):
            return name, LOOSE
    if has("about") or min(map(len, words), default=0) < 2:
        return None
    if has(TRUE_ANSWER) or has("replies"):
        return TRUE_ANSWER, LOOSE
    return (QUESTION, LOOSE) if has(QUESTION) else None
