"""The last answer again: shorter, as a list, in another language or in other words. It keeps its sources."""

from collections.abc import Sequence
from dataclasses import replace

from citewell.engine.asking.asked import Asked, Draft, Plan
from citewell.engine.asking.checking import ReplyChecker
from citewell.engine.base.prompts import load_prompts
from citewell.engine.evidence.claims import ENOUGH_SUPPORT, claims_of, entailment, unlisted
from citewell.engine.evidence.figures import invented_figures
from citewell.engine.evidence.finder import Finder
from citewell.engine.evidence.searching import search_as_typed
from citewell.engine.evidence.types import Cited, Excerpt, Search, Turn
from citewell.engine.text.language import detect_language, language_called, language_name, own_name
from citewell.models.interface import Generation, Prompt, Request
from citewell.resources.messages import tr_in

_SHORTER = 0.75
_SIGNALS = {"reworked": 1.0}


def applies(asked: Asked, search: Search) -> bool:
    return bool(asked.history and asked.history[-1].answer)


def answer(asked: Asked, plan: Plan) -> Draft | None:
    if not applies(asked, plan.search):
        return None
    last = asked.history[-1]
    language = detect_language(last.answer, asked.language)
    if not (sentences := list(last.sentences) or _found_again(last, language, asked)):
        return Draft()
    if (wanted := language_called(asked.question)) and wanted != language:
        return _translated(sentences, wanted, asked)
    if plan.form == "list" and len(sentences) > 1:
        return Draft([Cited(f"- {unlisted(each.text)}", each.sources) for each in sentences], _SIGNALS)
    length = len(last.answer.split())
    order = plan.form if plan.form in ("shorter", "list") else "other"
    request = _request(order, last.answer, request=asked.question, words=max(length // 2, 3))
    kept = (
        _borne_out(asked.generate(request, shown=True), sentences, language, asked)
        if asked.model_knows(language)
        else []
    )
    if kept and (plan.form != "shorter" or sum(len(each.text.split()) for each in kept) <= _SHORTER * length):
        return Draft(kept, _SIGNALS)
    if plan.form == "shorter" and len(sentences) > 1:
        return Draft(sentences[: len(sentences) // 2], _SIGNALS)
    return Draft(sentences, _SIGNALS, [tr_in(asked.language, "The answer stays as it was.")])


def _request(order: str, text: str, **values: object) -> Request:
    words = load_prompts("rework")
    prompt = Prompt.of(words[order].format(text=text, **values), system=words["system"], examples=words["examples"])
    return Request(prompt, 30 + len(text) // 2)


def _borne_out(reply: Generation, sentences: Sequence[Cited], language: str, asked: Asked) -> list[Cited]:
    """Each new sentence takes all the sources of the old ones that bear it out."""
    sources = {each.sources[0]: each.sources for each in sentences if each.sources}
    old = [Excerpt(each.text, each.sources[0]) for each in sentences if each.sources]
    checked = ReplyChecker(old, language, asked.entailer, question=asked.history[-1].question).check(reply)
    return [
        Cited(each.text, tuple(dict.fromkeys(source for first in each.sources for source in sources[first])))
        for each in checked.sentences
    ]


def _found_again(last: Turn, language: str, asked: Asked) -> list[Cited]:
    """For a caller that kept only the answer's text."""
    finder = Finder(search_as_typed(last.question, asked.library, asked.history[:-1], asked.only), asked.library)
    sections = finder.more(finder.search.hits, 2 * asked.settings.explanation_size, 2 * asked.settings.passages_kept)
    excerpts = [excerpt for section in sections for excerpt in section.excerpts]
    return ReplyChecker(excerpts, language, asked.entailer).check(Generation(last.answer)).sentences


def _translated(sentences: Sequence[Cited], language: str, asked: Asked) -> Draft:
    """Sentence by sentence. One whose meaning or figures change stays as it was."""
    if not asked.model_knows(language):
        phrase = tr_in(
            asked.language,
            "This model does not write {language} well. Choose one that does.",
            language=own_name(language),
        )
        return Draft(sentences, _SIGNALS, [phrase])
    texts = [unlisted(each.text) for each in sentences]
    requests = [_request("language", text, language=language_name(language)) for text in texts]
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
        kept.append(replace(sentence, text=sentence.text.removesuffix(text) + said) if is_true else sentence)
    missed = any(new is old for new, old in zip(kept, sentences, strict=True))
    note = tr_in(asked.language, "What could not be translated faithfully stays as it was.")
    return Draft(kept, _SIGNALS, [note] * missed, details={"language": language})
