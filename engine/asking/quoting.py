"""Answers in the document's own words, for a language that the model reads and writes badly."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from citewell.engine.asking.asked import Asked, Draft, Plan
from citewell.engine.asking.checking import own_words
from citewell.engine.asking.confidence import scaled
from citewell.engine.evidence.outline import continues_list
from citewell.engine.evidence.types import Excerpt, Section
from citewell.engine.library.reranking import relevance
from citewell.engine.text.language import content_stems, stems

_LONGEST_PARAGRAPH = 360
"""Characters. A paragraph up to this length is quoted whole, so that a rule keeps its exceptions."""
_WORDS_WEIGHT, _RANK_WEIGHT = 6.0, 0.7
"""In the reranker's logits: what holding every word of the question adds, and what each place in the search costs."""


@dataclass(frozen=True)
class _Quote:
    excerpts: Sequence[Excerpt]
    heading: str
    rank: int

    @property
    def text(self) -> str:
        return f"{self.heading}\n{' '.join(each.whole_text for each in self.excerpts)}"


def quote(asked: Asked, plan: Plan, sections: Sequence[Section], language: str) -> Draft:
    """The paragraph, row or sentence that the reranker and the question's words agree on. `language` is the text's."""
    query = plan.search.query
    quotes = [each for rank, section in enumerate(sections) for each in _quotes_in(section, rank)]
    texts, question = [each.text for each in quotes], f"{query.context} {plan.search.subject}".strip()
    if not quotes:
        return Draft()
    # Words cannot be compared across languages.
    wanted = set(content_stems(plan.search.subject, language)) if query.language == language else set()
    shares = [len(wanted.intersection(stems(text, language))) / max(len(wanted), 1) for text in texts]
    reranker = asked.library.reranker_for(query.language, texts)
    logits = relevance(reranker, question, texts) if reranker else [12 * share - 6 for share in shares]
    scores = [
        logit + _WORDS_WEIGHT * share - _RANK_WEIGHT * each.rank
        for each, logit, share in zip(quotes, logits, shares, strict=True)
    ]
    best = max(range(len(quotes)), key=scores.__getitem__)
    signals = {
        "quoted": 1.0,
        "quote_relevance": scaled(logits[best]),
        "quote_lead": scaled(
            scores[best]
            - max(
                (
                    each
                    for each, other in zip(scores, quotes, strict=True)
                    if not set(other.excerpts) & set(quotes[best].excerpts)
                ),
                default=scores[best] - 4,
            )
        ),
        "question_covered": shares[best] if wanted else 0.5,
    }
    sentences = [own_words(each) for each in quotes[best].excerpts]
    return Draft(sentences, signals, read=[excerpt.source for section in sections for excerpt in section.excerpts])


def _quotes_in(section: Section, rank: int) -> list[_Quote]:
    """A list goes with the words that open it. A long paragraph is offered two sentences at a time."""
    groups: list[list[Excerpt]] = []
    for paragraph in section.paragraphs:
        if groups and continues_list(paragraph[0].text) and len(paragraph[0].text) <= _LONGEST_PARAGRAPH // 2:
            groups[-1] += paragraph
        elif sum(len(each.text) for each in paragraph) <= _LONGEST_PARAGRAPH:
            groups.append(list(paragraph))
        else:
            groups += [list(pair) for pair in pairwise(paragraph)] or [list(paragraph)]
    # A page of questions and answers holds the asker's own words, which answer nothing.
    return [_Quote(group, group[0].heading, rank) for group in groups if not group[-1].text.endswith("?")]
