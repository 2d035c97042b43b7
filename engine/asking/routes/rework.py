"""The last answer again: shorter, as a list, in another language or in other words. It keeps its sources."""

import dataclasses
from collections.abc import Sequence

from citewell.engine.asking.asked import Asked, Draft, Outcome
from citewell.engine.asking.prompts import rework_request
from citewell.engine.asking.writing import check_reply
from citewell.engine.evidence.claims import ENOUGH_SUPPORT, claims_of, entailment, unlisted
from citewell.engine.evidence.figures import invented_figures
from citewell.engine.evidence.passages import gather_passages
from citewell.engine.evidence.types import Answer, Cited, Excerpt, Turn
from citewell.engine.text.language import detect_language, language_called, language_name, own_name
from citewell.models.interface import Generation
from citewell.resources.messages import tr_in

_SHORTER = 0.7
_CONFIDENCE = 0.8
"""Each sentence is checked again, but the answer that it reworks may have been wrong."""


def answer(asked: Asked) -> Outcome:
    if not asked.history or not asked.history[-1].answer:
        return None
    last = asked.history[-1]
    language = detect_language(last.answer, asked.language)
    if not (sentences := list(last.sentences) or _found_again(last, language, asked)):
        return asked.refuse()
    if wanted := language_called(asked.typed):
        return _translated(sentences, wanted, asked) if wanted != language else None
    if asked.form == "list" and len(sentences) > 1:
        items = [Cited(f"- {unlisted(each.text)}", each.sources) for each in sentences]
        return asked.cite(items, _CONFIDENCE)
    words = len(last.answer.split())

    def finish(reply: Generation) -> Answer:
        checked = check_reply(reply, _excerpts(sentences), language, asked.entailer)
        sources = {each.sources[0]: each.sources for each in sentences if each.sources}
        kept = [
            Cited(each.text, tuple(dict.fromkeys(s for first in each.sources for s in sources.get(first, (first,)))))
            for each in checked.sentences
        ]
        if kept and (asked.form != "shorter" or sum(len(each.text.split()) for each in kept) <= _SHORTER * words):
            return asked.cite(kept, _CONFIDENCE)
        if asked.form == "shorter" and len(sentences) > 1:
            return asked.cite(sentences[: len(sentences) // 2], _CONFIDENCE)
        return _as_it_was(sentences, asked)

    if not asked.model_knows(language):
        return finish(Generation(""))
    order = asked.form if asked.form in ("shorter", "list") else "other"
    return Draft(rework_request(order, last.answer, request=asked.typed, words=max(words // 2, 8)), finish)


def _found_again(last: Turn, language: str, asked: Asked) -> list[Cited]:
    """For a caller that kept only the answer's text."""
    earlier = dataclasses.replace(asked, typed=last.question, history=asked.history[:-1])
    excerpts = gather_passages(earlier.search, asked.library, 2 * asked.settings.explanation_size).excerpts
    return check_reply(Generation(last.answer), excerpts, language, asked.entailer).sentences


def _excerpts(sentences: Sequence[Cited]) -> list[Excerpt]:
    return [Excerpt(each.text, each.sources[0], 0.0) for each in sentences if each.sources]


def _translated(sentences: Sequence[Cited], language: str, asked: Asked) -> Answer:
    """Sentence by sentence. One whose meaning or figures change stays as it was."""
    if not asked.model_knows(language):
        note = tr_in(
            asked.language,
            "This model does not write {language} well. Choose one that does.",
            language=own_name(language),
        )
        return _as_it_was(sentences, asked, note)
    texts = [unlisted(each.text) for each in sentences]
    requests = [rework_request("language", text, language=language_name(language)) for text in texts]
    entailer, kept = asked.entailer, []
    for sentence, text, reply in zip(
        sentences, texts, asked.model.generate_many(requests, cancel=asked.job.cancel), strict=True
    ):
        said = " ".join(claims_of(reply.text)) if reply.finish != "length" else ""
        is_true = said and (
            entailment(text, said, language, entailer).entailed >= ENOUGH_SUPPORT
            if entailer
            else not invented_figures(said, text, language)
        )
        kept.append(Cited(sentence.text.removesuffix(text) + said, sentence.sources) if is_true else sentence)
    missed = any(new is old for new, old in zip(kept, sentences, strict=True))
    note = tr_in(asked.language, "What could not be translated faithfully stays as it was.") if missed else ""
    return dataclasses.replace(asked.cite(kept, _CONFIDENCE, note=note), language=language)


def _as_it_was(sentences: Sequence[Cited], asked: Asked, note: str = "") -> Answer:
    return asked.cite(sentences, _CONFIDENCE, note=note or tr_in(asked.language, "The answer stays as it was."))
