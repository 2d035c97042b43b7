"""Answers that stand in the text: weigh the evidence, let the model write, then check what it wrote."""

import math
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from citewell.engine.asking import confidence
from citewell.engine.asking.prompts import answer_request
from citewell.engine.asking.spans import SpanPicker, has_kind
from citewell.engine.base.jobs import Job
from citewell.engine.base.runtime import model_writes_well
from citewell.engine.evidence.types import Answer, Evidence, Excerpt, Turn
from citewell.engine.library.library import Library
from citewell.engine.library.types import Source
from citewell.engine.text.folding import fold
from citewell.engine.text.language import (
    content_stems,
    detect_language,
    read_as,
    stems,
    words,
    yes_and_no,
)
from citewell.engine.text.questions import core_question, expectation, rules_out_yes_or_no
from citewell.engine.text.refusals import is_refusal, refusal
from citewell.models.interface import Generation, LanguageModel, Request

_SOURCES = 3
_READER_SURE = 4.0  # The margin from which the reader's span is preferred to a model that disagrees.
_LOGIT_SCALE = 8.0
_KIND_BONUS = 3.0
_SPELLED = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve")


@dataclass
class Lookup:
    """One question on its way to an answer. `request` is None when the model is not needed."""

    question: str
    evidence: Evidence
    library: Library
    history: Sequence[Turn] = ()
    style: str = "short"
    route: confidence.Route = "unchecked"
    signals: dict[str, float] = field(default_factory=dict)
    request: Request | None = None
    extract: str = ""
    draft: str = ""
    """The best answer found, even when it is withheld."""

    def __post_init__(self) -> None:
        self._note = _spelling_note(self.question, self.evidence)
        self.question = self.evidence.respelt or self.question
        self._expected = expectation(self.question)
        self._margin = -math.inf
        self._cited: Excerpt | None = None
        if not self.evidence.excerpts:
            return
        self._best = max(self.evidence.excerpts, key=lambda excerpt: excerpt.score)
        prose = " ".join(excerpt.text for excerpt in self.evidence.excerpts if not excerpt.in_table)
        self._text_language = detect_language(prose, self.library.language())
        self._weigh_evidence()
        languages = {self.evidence.language, self._text_language}
        if not all(model_writes_well(self.library.settings, language) for language in languages):
            self.route = "span"
            return
        # The reader knows only English prose, and only answers that are one span of it.
        if languages == {"en"} and self._expected != "yes_no" and self.style != "list" and not self._best.in_table:
            self._consult_reader()
        if confidence.ceiling(self.route, self.signals) >= self.library.settings.refusal_threshold:
            self.request = answer_request(self.question, self.evidence, self.history, self.style)

    @property
    def on_topic(self) -> bool:
        """Whether the evidence bears on the question at all, even if no one sentence answers it."""
        if not self.signals or self.route == "span":
            return False
        return confidence.ceiling("unchecked", self.signals) >= self.library.settings.refusal_threshold

    def answer(self, model: LanguageModel, job: Job, on_text: Callable[[str], None] | None = None) -> Answer:
        return self.finish(model.generate(self.request, on_text=on_text, cancel=job.cancel) if self.request else None)

    def finish(self, generation: Generation | None = None) -> Answer:
        probability = 0.0
        if self.route == "span":
            self._pick_span()
            probability = confidence.probability(self.route, self.signals)
        elif generation:
            self._weigh_reply(generation)
            probability = confidence.probability(self.route, self.signals) if self.draft else 0.0
        elif self.signals:
            probability = confidence.probability(self.route, self.signals)
        answered = bool(self.draft) and probability >= self.library.settings.refusal_threshold
        return Answer(
            self.draft if answered else refusal(self.evidence.language),
            answered,
            round(probability, 4),
            self._sources() if answered else (),
            self.evidence.language,
            self._note,
            retrieved=tuple((hit.file, hit.page) for hit in self.evidence.hits),
            new_tokens=generation.new_prompt_tokens if generation else 0,
        )

    @cached_property
    def _text_stems(self) -> set[str]:
        return set(stems(self.evidence.text, self._text_language))

    def _weigh_evidence(self) -> None:
        hits = self.evidence.hits[: self.library.settings.passages_kept]
        around = " ".join(f"{hit.file} {' '.join(hit.passage.headings)} {hit.text}" for hit in hits).replace("_", " ")
        found = set(stems(around, self._text_language))
        question = core_question(self.question)
        comparable = self.evidence.language == self._text_language
        asked = self.evidence.query if self.evidence.follows_up else question
        names = " ".join(re.findall(r"(?<=\W)[A-ZĀ-Ž\d]\w+", question))
        coverage = _share(content_stems(asked, self._text_language), found)
        passage_logits = [hit.relevance for hit in hits if hit.relevance is not None]
        # Where the reranker was not asked, or words cannot be compared, each signal stands in for the other.
        by_passage = _squash(max(passage_logits)) if passage_logits else coverage**2
        self.signals.update(
            passage_relevance=by_passage,
            sentence_relevance=by_passage if self.evidence.follows_up else _squash(self._best.relevance),
            coverage=coverage if comparable else by_passage,
            names_found=_share(content_stems(names, self._text_language), found) if comparable else by_passage,
        )

    def _consult_reader(self) -> None:
        if (reader := self.library.reader) is None:
            return
        text = self.evidence.text
        # It was trained on single questions, so a follow-up's margin says little.
        extract = reader.extract([(core_question(self.question), text)])[0]
        self.extract, self._margin = text[extract.start : extract.end].strip(), extract.margin
        if not self.evidence.follows_up:
            self.route = "checked"
            self.signals["reader_margin"] = _squash(extract.margin)

    def _pick_span(self) -> None:
        picker = SpanPicker(self.evidence.query, self._expected, self._text_language)
        self._cited = max(self.evidence.excerpts, key=lambda e: e.score + _KIND_BONUS * picker.offers_answer(e.text))
        reranker = self.library.reranker_for(self.evidence.language, [self._cited.text])
        self.draft = picker.pick(self._cited.source.quote, reranker)
        self.signals["right_kind"] = float(picker.offers_answer(self._cited.text))

    def _weigh_reply(self, generation: Generation) -> None:
        reply = _tidied(generation.text)
        said = [] if is_refusal(reply) or reply.endswith(":") else stems(reply, self._text_language)
        extracted = content_stems(self.extract, self._text_language)
        agreement = max(_share(extracted, set(said)), _share(said, set(extracted))) if said and extracted else 0.0
        likelihood = math.exp(sum(generation.logprobs) / max(len(generation.logprobs), 1))
        self.draft = reply if said else ""
        if agreement < 0.5 and self._prefers_extract():
            self.draft, likelihood = self.extract, 0.5
        self.signals.update(likelihood=likelihood, agreement=agreement)
        self._check_draft(affirms=said[:1] == stems(yes_and_no(self.evidence.language)[0]))

    def _check_draft(self, affirms: bool) -> None:
        """Weighs how far the text bears the draft out, and drops one that it cannot have come from."""
        asked = set(content_stems(self.question, self.evidence.language))
        own = [word for word in content_stems(self.draft, self._text_language) if word not in asked]
        # In other languages a yes/no question is known only by its answer.
        bare_verdict = self.draft.rstrip(".") in yes_and_no(self.evidence.language)
        verdict = self._expected == "yes_no" or (bare_verdict and self.evidence.language not in ("en", "lv"))
        translated = self.evidence.language != self._text_language
        checkable = [word for word in own if word[0].isdigit()] if verdict or translated else own
        if verdict and affirms and not translated:  # A yes affirms all that was asked.
            checkable += content_stems(core_question(self.question).rpartition(":")[2])
        self.signals.update(
            grounding=_share(checkable, self._text_stems),
            right_kind=float(has_kind(self.draft, self._expected)),
            says_something=float(verdict or bool(own) or " or " in self.question),
        )
        # A figure that the text does not hold was counted or made up, as is an answer with no word from it.
        invented = any(word[0].isdigit() and not _holds_number(self.evidence.text, word) for word in own)
        foreign_words = bool(own) and not any(word[0].isdigit() or word in self._text_stems for word in own)
        if invented or (foreign_words and not verdict and not translated and " or " not in self.question):
            self.draft = ""
        if bare_verdict and not verdict and rules_out_yes_or_no(self.question):
            self.draft = ""

    def _prefers_extract(self) -> bool:
        """When the reader is sure, or has something to offer where the model only echoed or invented."""
        if self.style != "short" or self._margin <= 0:
            return False
        conversation = " ".join([self.question, *(f"{turn.question} {turn.answer}" for turn in self.history[-2:])])
        new = set(content_stems(self.draft, self._text_language)) - set(stems(conversation, self._text_language))
        is_empty = not new.intersection(self._text_stems) and " or " not in self.question
        return is_empty or (self.route == "checked" and self._margin > _READER_SURE)

    def _sources(self) -> tuple[Source, ...]:
        """Of a sentence that crosses a page, the half that holds the answer comes first."""
        said = set(content_stems(self.draft, self._text_language))
        sources: list[Source] = []
        for excerpt in self._support()[:_SOURCES]:
            halves = [excerpt.source, *filter(None, [excerpt.overleaf])]
            sources += sorted(halves, key=lambda half: -len(said.intersection(stems(half.quote, self._text_language))))
        return tuple(sources)

    def _support(self) -> list[Excerpt]:
        """The sentences that bear the answer out, the best first."""
        if self._cited:
            return [self._cited]
        said = [] if self._expected == "yes_no" else content_stems(self.draft, self._text_language)
        asked = set(content_stems(self.question, self._text_language))
        own = {word for word in said if word not in asked} or set(said)
        remaining, chosen = list(self.evidence.excerpts), list[Excerpt]()
        while remaining and (own or not chosen):
            held = {excerpt: self._held_by(excerpt, own) for excerpt in remaining}
            best = max(remaining, key=lambda excerpt: (len(held[excerpt]), excerpt.score))
            if chosen and not held[best]:
                break
            chosen.append(best)
            remaining.remove(best)
            own -= held[best]
        return chosen

    def _held_by(self, excerpt: Excerpt, wanted: set[str]) -> set[str]:
        """A number written another way counts only if no sentence has it as it was said."""
        reworded = wanted - self._text_stems
        numbers = {word for word in reworded if word[0].isdigit() and _holds_number(excerpt.text, word)}
        return wanted.intersection(stems(excerpt.text, self._text_language)) | numbers


def _spelling_note(typed: str, evidence: Evidence) -> str:
    """Restored diacritics are no news to whoever left them out."""
    changed = evidence.respelt and fold(evidence.respelt) != fold(typed)
    return f"{read_as(evidence.language)}: {evidence.respelt}" if changed else ""


def _share(wanted: Sequence[str], found: set[str]) -> float:
    return sum(word in found for word in wanted) / len(wanted) if wanted else 1.0


def _squash(logit: float) -> float:
    return min(max(logit / _LOGIT_SCALE / 2 + 0.5, 0.0), 1.0)


def _tidied(reply: str) -> str:
    return re.sub(r"^(?:answer|atbilde):\s*", "", reply.strip(), flags=re.IGNORECASE).strip("* ")


def _holds_number(text: str, number: str) -> bool:
    """Digits may stand for a number that the text spells out, or lose their trailing zeros to a unit."""
    forms = {number.replace(".", "").strip("0"), *(word for value, word in enumerate(_SPELLED) if str(value) == number)}
    if len(number) == 4 and re.search(rf"{number[:2]}\d\d[–/-]{number[2:]}\b", text):  # 1877–78 holds 1878.
        return True
    return bool(forms.intersection(word.replace(".", "").strip("0") for word in words(text)))
