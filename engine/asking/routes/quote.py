"""The document's own sentences or steps, for a language that the model writes badly."""

from collections.abc import Sequence

from citewell.engine.asking import confidence
from citewell.engine.asking.asked import Asked
from citewell.engine.asking.signals import has_kind, lacks_code, text_language, weigh_evidence
from citewell.engine.evidence.claims import is_list_item
from citewell.engine.evidence.passages import gather_passages
from citewell.engine.evidence.types import Answer, Cited, Excerpt
from citewell.engine.text.language import content_stems, stems
from citewell.engine.text.sentences import ends_sentence, leans_on_previous

_KIND_BONUS = 3.0


def answer(asked: Asked, explains: bool = False) -> Answer:
    evidence = asked.evidence()
    if not evidence.excerpts or lacks_code(asked, evidence):
        return asked.refuse(route="quote")
    language = text_language(asked, evidence)
    known = set(content_stems(evidence.query, language))

    def offers_answer(sentence: str) -> bool:
        """Whether it holds something of the right kind that the question does not. Any first word has a capital."""
        pieces = sentence.split()[asked.expected == "name" :]
        return has_kind(" ".join(p for p in pieces if known.isdisjoint(stems(p, language))), asked.expected, language)

    best = max(evidence.excerpts, key=lambda excerpt: excerpt.score + _KIND_BONUS * offers_answer(excerpt.text))
    signals = {**weigh_evidence(asked, evidence), "right_kind": float(offers_answer(best.text))}
    chance = confidence.probability("span", signals)
    if chance < asked.settings.refusal_threshold:
        return asked.refuse(chance, route="quote")
    around = gather_passages(asked.search, asked.library, asked.settings.explanation_size, reads_on=True).excerpts
    sentences = [Cited(" ".join(each.text.split()), each.sources) for each in _thought(best, around, explains)]
    return asked.cite(sentences, chance, route="quote", signals=signals)


def _thought(best: Excerpt, around: Sequence[Excerpt], explains: bool) -> Sequence[Excerpt]:
    """The sentence with what it leans on, and the list that it opens. An explanation also gets what goes on from it."""
    at = next((position for position, each in enumerate(around) if each.source == best.source), None)
    if at is None or best.in_table:
        return [best]

    def is_item(position: int) -> bool:
        return is_list_item(around[position].text)

    def follows(position: int) -> bool:
        before, each = around[position - 1].source, around[position].source
        return (
            before.path == each.path
            and 0 <= each.page - before.page <= 1
            and around[position].heading == around[at].heading
        )

    start, end = at, at + 1
    while (
        start and follows(start) and ((explains and is_item(start)) or (start == at and leans_on_previous(best.text)))
    ):
        start -= 1
    while end < len(around) and follows(end):
        opens_list = not ends_sentence(best.text) or explains
        is_within_list = is_item(end) or (is_item(end - 1) and end + 1 < len(around) and is_item(end + 1))
        if not (opens_list and is_within_list) and not (explains and end == at + 1):
            break
        end += 1
    return around[start:end]
