"""Reads the clauses and tables that the search found. If they do not answer, it reads more, once."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from citewell.engine.asking.asked import Asked, Draft, Plan
from citewell.engine.asking.calculation import written
from citewell.engine.asking.checking import Checked, ReplyChecker, own_words
from citewell.engine.asking.concluding import confidence_in, is_sure
from citewell.engine.asking.confidence import scaled
from citewell.engine.asking.documents import ask_each, side_by_side
from citewell.engine.asking.quoting import quote
from citewell.engine.asking.reading import Reading, chance_of_yes, prompt_for, read
from citewell.engine.asking.rewording import in_other_words
from citewell.engine.asking.second_opinion import second_opinion
from citewell.engine.asking.sharing import relevance_of
from citewell.engine.asking.ways import DEFAULT
from citewell.engine.base.odds import log_odds
from citewell.engine.base.runtime import model_profile
from citewell.engine.evidence.finder import Finder
from citewell.engine.evidence.outline import is_addressed
from citewell.engine.evidence.rivals import editions_of, look_alikes
from citewell.engine.evidence.types import Cited, Excerpt, Search, Section
from citewell.engine.text.language import detect_language, yes_and_no
from citewell.engine.text.refusals import is_refusal
from citewell.models.interface import Request
from citewell.resources.messages import tr_in

_MOST_RIVALS = 3
_LONGEST_QUOTED = 900
"""Characters."""
_MORE = 1.5
"""How much larger the second reading is than the first."""
_WELL_FOUND = 2.0
"""The reranker's logit from which other words would hardly find more."""
ENOUGH_CONFIDENCE = 0.6
"""The confidence from which nothing more is read."""
_USUAL_SPEED, _CONTEXT_NEEDED = 64, 2000
"""Tokens a second on a laptop, and the tokens of context that its evidence takes."""


def applies(asked: Asked, search: Search) -> bool:
    return True


def answer(asked: Asked, plan: Plan) -> Draft:
    """Where other documents may say otherwise, each gets its own line."""
    cards = asked.library.cards(plan.search.paths)
    best = next((card for hit in plan.search.hits[:1] for card in cards if card.id == hit.document_id), None)
    editions = editions_of(best, cards, asked.library) if best else []
    rivals = editions if len(editions) > 1 or not best else look_alikes(plan.search, cards)
    if len(rivals) < 2:
        return from_evidence(asked, plan)
    draft = side_by_side(asked, ask_each(asked, plan, rivals[:_MOST_RIVALS], from_evidence))
    if len(editions) > 1:
        note = tr_in(asked.language, "{name} is the latest edition, so it comes first.", name=editions[0].label)
    else:
        note = tr_in(asked.language, "Several documents have such a passage. Name one to ask about it alone.")
    return replace(draft, notes=[note, *draft.notes] if len(draft.sentences) > 1 else draft.notes)


def from_evidence(asked: Asked, plan: Plan) -> Draft:
    if plan.search.relevance < _WELL_FOUND and not is_addressed(plan.search.subject):
        plan = in_other_words(asked, plan)
    finder, (size, passages) = Finder(plan.search, asked.library), _amount_to_read(asked, plan)
    if not (sections := finder.first(size, passages)):
        return Draft()
    language = _language_of(sections[0], asked)
    if not asked.model_knows(asked.language, language):
        return quote(asked, plan, sections, language)
    draft = _read(asked, plan, sections := _readable(sections, asked), language)
    if finder.is_addressed:
        draft = draft if is_sure(draft, asked) else _as_written(asked, plan, sections[0].excerpts)
    elif confidence_in(draft, asked) < ENOUGH_CONFIDENCE:
        plan = in_other_words(asked, plan)
        more = _readable(finder.more(plan.search.hits, round(_MORE * size), passages + 1), asked)
        second, sections = _read(asked, plan, more, language) if more else Draft(), [*sections, *more]
        second = replace(second, signals={**second.signals, "second_reading": 1})
        draft = max(draft, second, key=lambda each: (confidence_in(each, asked), len(each.nearest)))
    return replace(draft, read=[excerpt.source for section in sections for excerpt in section.excerpts])


def read_ahead(asked: Asked, plan: Plan) -> None:
    """Has the model read what `answer` would show it first. The evidence comes before the question, so it is reused."""
    sections = Finder(plan.search, asked.library).first(*_amount_to_read(asked, plan))
    if sections and asked.model_knows(asked.language, _language_of(sections[0], asked)):
        asked.generate(Request(prompt_for(asked, plan, _readable(sections, asked)), max_tokens=0))


def _amount_to_read(asked: Asked, plan: Plan) -> tuple[int, int]:
    """In characters, and in passages."""
    settings = asked.settings.reading_more(_affordable(asked))
    size = settings.explanation_size if plan.form in ("explain", "draft") else settings.evidence_size
    return size, settings.passages_kept


def _language_of(section: Section, asked: Asked) -> str:
    return detect_language(section.text, asked.library.language(section.excerpts[0].source.path))


def _readable(sections: Sequence[Section], asked: Asked) -> list[Section]:
    """In a library of several languages, those that the model knows."""
    return [each for each in sections if asked.model_knows(_language_of(each, asked))]


def _as_written(asked: Asked, plan: Plan, excerpts: Sequence[Excerpt]) -> Draft:
    """No other passage can stand in for one that was asked for by its number. For an explanation, its own words can."""
    if plan.form != "explain" or sum(len(each.text) for each in excerpts) > _LONGEST_QUOTED:
        return Draft(nearest=[each.source for each in excerpts])
    note = tr_in(asked.language, "These are the document's own words. I could not safely put them in others.")
    return Draft(list(map(own_words, excerpts)), {"reworked": 1}, [note])


def _affordable(asked: Asked) -> float:
    """How many times the usual evidence this computer reads in the usual time, as far as the context holds it."""
    by_speed = math.sqrt(model_profile(asked.settings).speed.reading / _USUAL_SPEED)
    return max(1.0, min(by_speed, asked.model.context_size / _CONTEXT_NEEDED))


def _read(asked: Asked, plan: Plan, sections: Sequence[Section], language: str) -> Draft:
    reading = read(asked, plan, sections)
    if reading.chance < 0.5:
        return Draft()
    signals = {"read": 1, "model_sure": scaled(log_odds(reading.chance))}
    if worked := reading.worked:
        result = written(worked.result, asked.language)
        sources = tuple(source for each in worked.excerpts for source in each.sources)
        note = tr_in(asked.language, "Worked out as {working} = {result}", working=worked.working, result=result)
        signals |= {"worked_out": 1, "source_relevance": max(_relevance(asked, plan, worked.excerpts), default=-1)}
        return Draft([Cited(result, sources)] if sources else [], signals, [note])

    def best_of(holding: Sequence[Excerpt]) -> Excerpt:
        holding = [each for each in holding if each in reading.rows] or holding
        return holding[int(np.argmax(_relevance(asked, plan, holding)))]

    excerpts = [excerpt for section in sections for excerpt in section.excerpts]
    checker = ReplyChecker(excerpts, language, asked.entailer, plan.question, best_of)
    checked = checker.check(reading.reply, is_message=plan.form == "draft")
    if not checked.sentences:
        # The model thought that the answer was here, so "not found" would claim too much.
        return Draft(nearest=[] if is_refusal(reading.reply.text) else [best_of(excerpts).source])
    signals |= {"support": checked.support, "source_relevance": max(_relevance(asked, plan, checked.quoted))}
    sentences = checked.sentences
    if reading.is_reason or checked.verdict is not None:
        is_yes, sureness = _verdict(asked, reading, checked)
        word = yes_and_no(asked.language)[not is_yes]
        sentences = [replace(sentences[0], text=f"{word}. {sentences[0].text}"), *sentences[1:]]
        signals |= {"verdict": 1, "verdict_sure": sureness, "verdict_contradicted": sureness < 0}
    elif (plan.way, plan.form) == (DEFAULT, "") and not is_addressed(plan.search.subject):  # A short fact.
        signals |= second_opinion(asked, plan.search.subject, checked.quoted[0], sections, language)
    caveat = tr_in(asked.language, "This may be incomplete. Open its sources to read on.")
    return Draft(sentences, signals, [caveat] * checked.has_gap)


def _verdict(asked: Asked, reading: Reading, checked: Checked) -> tuple[bool, float]:
    """And how sure it is, from -1 to 1. It is decided again from the quote alone, and is below 0 if that differs."""
    line = log_odds(model_profile(asked.settings).yes_threshold(asked.language))
    by_reason, by_quote = (
        log_odds(chance_of_yes(asked, reading.prompt, reason)) - line
        for reason in (reading.reply.text, " ".join(each.whole_text for each in checked.quoted[:1]))
    )
    side = 1 if (by_reason > 0 if checked.verdict is None else checked.verdict) else -1
    return side > 0, scaled(min(side * by_reason, side * by_quote))


def _relevance(asked: Asked, plan: Plan, excerpts: Sequence[Excerpt]) -> list[float]:
    """Of each sentence to the question, from -1 to 1. A true sentence on another subject answers nothing."""
    texts = [f"{each.heading}\n{each.whole_text}" for each in excerpts]
    wordings = list(filter(None, dict.fromkeys([plan.search.subject, plan.wording]))) or [""]
    return [max(each) for each in zip(*(relevance_of(asked, wording, texts) for wording in wordings), strict=True)]
