"""How well the evidence fits a question, known before anything is written."""

import re
from collections.abc import Sequence

from citewell.engine.asking.asked import Asked
from citewell.engine.evidence.types import Evidence
from citewell.engine.library.steering import words_naming
from citewell.engine.text.language import content_stems, detect_language, stem, stems, words
from citewell.engine.text.questions import Expectation, core_question
from citewell.engine.text.tokens import read_tokens

_LOGIT_SCALE = 8.0
_CODE = re.compile(r"\b[A-Z]{1,5}-?(?!(?:19|20)\d\d\b)(?<!FY)\d{2,}\b")
_YEAR_PREFIX = re.compile(r"\b[A-Z]{2} ?(?=(?:19|20)\d\d\b)")
"""FY2022 and 2022 are one name."""


def text_language(asked: Asked, evidence: Evidence) -> str:
    prose = " ".join(excerpt.text for excerpt in evidence.excerpts if not excerpt.in_table)
    return detect_language(prose, asked.library.language())


def weigh_evidence(asked: Asked, evidence: Evidence) -> dict[str, float]:
    language, hits = text_language(asked, evidence), evidence.hits[: asked.settings.passages_kept]
    around = " ".join(f"{hit.file} {' '.join(hit.passage.headings)} {hit.text}" for hit in hits).replace("_", " ")
    found = set(stems(_YEAR_PREFIX.sub("", around), language))
    question, comparable = _YEAR_PREFIX.sub("", core_question(asked.text, asked.language)), asked.language == language
    found |= {stem(word, language) for hit in hits for word in words_naming(hit.file, question, asked.language)}
    wordings = [evidence.query] if evidence.follows_up else [question, evidence.found_by or question]
    coverage = max(share(content_stems(wording, language), found) for wording in wordings)
    passage_logits = [hit.relevance for hit in hits if hit.relevance is not None]
    # Where the reranker was not asked, or words cannot be compared, each signal stands in for the other.
    by_passage = squash(max(passage_logits)) if passage_logits else coverage**2
    return {
        "passage_relevance": by_passage,
        "sentence_relevance": by_passage if evidence.follows_up else squash(evidence.best.relevance),
        "coverage": coverage if comparable else by_passage,
        "names_found": share(content_stems(names_in(question), language), found) if comparable else by_passage,
    }


def names_in(question: str) -> str:
    """Its numbers, and the words after the first that have a capital."""
    return " ".join(re.findall(r"(?<=\W)[A-ZĀ-Ž\d]\w+", question))


def lacks_code(asked: Asked, evidence: Evidence) -> bool:
    """Whether the question names a code, such as AR03, that no passage holds. Its neighbour's row looks as good."""
    held = "".join(words(" ".join(f"{hit.file} {hit.passage.headed_text}" for hit in evidence.hits)))
    return any("".join(words(code)) not in held for code in _CODE.findall(asked.typed))


def has_kind(text: str, expected: Expectation, language: str) -> bool:
    """Whether the text holds the kind of thing that was asked for."""
    if expected in ("number", "date"):
        return any(token.value for token in read_tokens(text, language))
    return expected != "name" or bool(re.search(r"(?<!\w)[A-ZĀ-Ž]", text))


def share(wanted: Sequence[str], found: set[str]) -> float:
    return sum(word in found for word in wanted) / len(wanted) if wanted else 1.0


def squash(logit: float) -> float:
    return min(max(logit / _LOGIT_SCALE / 2 + 0.5, 0.0), 1.0)
