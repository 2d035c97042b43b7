"""A short answer that stands in the text: weigh the evidence, let the model write, then check what it wrote."""

import math
import re

from citewell.engine.asking import confidence
from citewell.engine.asking.asked import Asked, Draft, Outcome
from citewell.engine.asking.prompts import answer_request
from citewell.engine.asking.routes import quote
from citewell.engine.asking.signals import has_kind, lacks_code, share, squash, text_language, weigh_evidence
from citewell.engine.documents.ticks import TICKED
from citewell.engine.evidence.figures import figures_in, holds, invented_figures
from citewell.engine.evidence.types import Answer, Evidence, Excerpt
from citewell.engine.library.types import Source
from citewell.engine.text.language import content_stems, stems, yes_and_no
from citewell.engine.text.questions import core_question, offers_alternatives, rules_out_yes_or_no
from citewell.engine.text.refusals import is_refusal
from citewell.engine.text.sentences import ends_sentence, split_sentences
from citewell.engine.text.struck import live
from citewell.engine.text.wording import pattern
from citewell.models.interface import Generation
from citewell.resources.messages import tr_in

_SOURCES = 3
_LONGEST_ITEM = 6  # Words.
_ON_THE_SUBJECT = 0.3
_READER_SURE = 4.0  # The margin from which the reader's span is preferred to a model that disagrees.


def answer(asked: Asked) -> Outcome:
    evidence, style = asked.evidence(), asked.settings.prompt
    if not evidence.excerpts or lacks_code(asked, evidence):
        return asked.refuse()
    if not asked.model_knows(asked.language, text_language(asked, evidence)):
        return quote.answer(asked)
    lookup = Lookup(asked, evidence, style)
    if confidence.ceiling(lookup.route, lookup.signals) < asked.settings.refusal_threshold:
        return asked.refuse(confidence.probability(lookup.route, lookup.signals))
    if lookup.is_beside_the_point():
        return asked.refuse()
    return Draft(answer_request(asked, evidence), lookup.finish)


def _is_marked_up(evidence: Evidence) -> bool:
    """A form's boxes are no prose, and what is left of an amended passage has lost its thread."""
    best = evidence.hits[0].text
    return live(best) != best or TICKED in evidence.text


def _whole_part(cut_short: str) -> str:
    """An answer never stops in mid-sentence, nor a row of names in mid-name."""
    *items, _ = cut_short.split(", ")
    if len(items) > 2 and all(len(item.split()) <= _LONGEST_ITEM for item in items):
        return ", ".join([*items, "…"])
    return " ".join(filter(ends_sentence, split_sentences(cut_short)))


class Lookup:
    def __init__(self, asked: Asked, evidence: Evidence, style: str) -> None:
        self._asked, self._evidence, self._style = asked, evidence, style
        self._language = text_language(asked, evidence)
        self._text_stems = set(stems(evidence.text, self._language))
        self._is_choice = offers_alternatives(asked.text, asked.language)
        self._extract, self._margin = "", -math.inf
        self.route: confidence.Route = "unchecked"
        self.signals = weigh_evidence(asked, evidence)
        # The reader knows only English prose, and only answers that are one span of it.
        is_span = asked.expected != "yes_no" and not evidence.best.in_table and not _is_marked_up(evidence)
        if is_span and asked.language == self._language == "en":
            self._consult_reader()

    def is_beside_the_point(self) -> bool:
        """A name can lift a passage with no sentence on the subject, and the reader may be sure of one even so."""
        is_reranked = self._evidence.hits[0].relevance is not None
        return self.route == "checked" and is_reranked and self.signals["sentence_relevance"] < _ON_THE_SUBJECT

    def finish(self, generation: Generation) -> Answer:
        draft = self._draft(generation)
        chance = confidence.probability(self.route, self.signals) if self._is_borne_out(draft) else 0.0
        if not chance or chance < self._asked.settings.refusal_threshold:
            return self._asked.refuse(chance)
        caveat = tr_in(self._asked.language, "This may be incomplete. Open its sources to read on.")
        note = caveat if generation.finish == "length" and draft != self._extract else ""
        return self._asked.answer(draft, chance, self._sources(draft), note=note, signals=self.signals)

    def _consult_reader(self) -> None:
        if (reader := self._asked.library.reader) is None:
            return
        text = self._evidence.text
        extract = reader.extract([(core_question(self._asked.text), text)])[0]
        self._extract, self._margin = text[extract.start : extract.end].strip(), extract.margin
        # It was trained on single questions, so a follow-up's margin says little.
        if not self._evidence.follows_up:
            self.route = "checked"
            self.signals["reader_margin"] = squash(extract.margin)

    def _draft(self, generation: Generation) -> str:
        reply = re.sub(rf"(?i)^{pattern('asking.labels').pattern}:\s*", "", generation.text.strip()).strip("* ")
        if generation.finish == "length":
            reply = _whole_part(reply)
        said = [] if is_refusal(reply) or reply.endswith(":") else stems(reply, self._language)
        extracted = content_stems(self._extract, self._language)
        agreement = max(share(extracted, set(said)), share(said, set(extracted))) if said and extracted else 0.0
        likelihood = math.exp(sum(generation.logprobs) / max(len(generation.logprobs), 1))
        draft = reply if said else ""
        if agreement < 0.5 and self._prefers_extract(draft):
            draft, likelihood = self._extract, 0.5
        self.signals.update(likelihood=likelihood, agreement=agreement)
        return draft

    def _prefers_extract(self, draft: str) -> bool:
        """When the reader is sure, or has something to offer where the model only echoed or invented."""
        if self._style != "short" or self._margin <= 0 or (self._evidence.found_by and not draft):
            return False
        earlier = (f"{turn.question} {turn.answer}" for turn in self._asked.history[-2:])
        new = set(content_stems(draft, self._language)) - set(
            stems(" ".join([self._asked.text, *earlier]), self._language)
        )
        is_empty = not new.intersection(self._text_stems) and not self._is_choice
        return is_empty or (self.route == "checked" and self._margin > _READER_SURE)

    def _is_borne_out(self, draft: str) -> bool:
        """Weighs how far the text bears the draft out. False for one that cannot have come from it."""
        asked, language = self._asked, self._asked.language
        known = set(content_stems(asked.text, language))
        own = [word for word in content_stems(draft, self._language) if word not in known]
        # Where a language's questions are not described, a yes/no question is known only by its answer.
        bare_verdict = draft.rstrip(".") in yes_and_no(language)
        verdict = asked.expected == "yes_no" or (bare_verdict and not rules_out_yes_or_no(asked.text, language))
        translated = language != self._language
        checkable = [word for word in own if word[0].isdigit()] if verdict or translated else own
        if verdict and not translated and stems(draft)[:1] == stems(yes_and_no(language)[0]):
            checkable += content_stems(
                core_question(asked.text).rpartition(":")[2]
            )  # A yes affirms all that was asked.
        by_value = {figure.stem for figure in figures_in(draft, language)}  # These are checked below.
        self.signals.update(
            grounding=share(checkable, self._text_stems | by_value),
            right_kind=float(has_kind(draft, asked.expected, language)),
            says_something=float(verdict or bool(own) or self._is_choice),
        )
        if not draft or (bare_verdict and not verdict):
            return False
        # A figure that the text does not hold was counted or made up, as is an answer with no word from it.
        if invented_figures(draft, f"{self._evidence.text}\n{asked.text}", language):
            return False
        is_foreign = bool(own) and not figures_in(draft, language) and self._text_stems.isdisjoint(own)
        return not is_foreign or verdict or translated or self._is_choice

    def _sources(self, draft: str) -> list[Source]:
        """Of a sentence that crosses a page, the half that holds the answer comes first."""
        said = set(content_stems(draft, self._language))
        sources: list[Source] = []
        for excerpt in self._support(draft)[:_SOURCES]:
            sources += sorted(
                excerpt.sources, key=lambda half: -len(said.intersection(stems(half.quote, self._language)))
            )
        return sources

    def _support(self, draft: str) -> list[Excerpt]:
        """The sentences that bear the answer out, the best first."""
        said = [] if self._asked.expected == "yes_no" else content_stems(draft, self._language)
        own = set(said).difference(content_stems(self._asked.text, self._language)) or set(said)
        # A figure written another way counts only if no sentence has it as it was said.
        reworded = {each.text: each for each in figures_in(draft, self._language) if each.stem not in self._text_stems}
        own |= reworded.keys()
        held = {
            excerpt: {*stems(excerpt.text, self._language)}
            | {text for text, figure in reworded.items() if holds(excerpt.text, figure, self._language)}
            for excerpt in self._evidence.excerpts
        }
        chosen: list[Excerpt] = []
        while held and (own or not chosen):
            best = max(held, key=lambda excerpt: (len(held[excerpt] & own), excerpt.score))
            if chosen and not held[best] & own:
                break
            chosen.append(best)
            own -= held.pop(best)
        return chosen
