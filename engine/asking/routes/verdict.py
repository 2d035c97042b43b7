"""YES, NO or not found, with the quote behind it.

Small models lean to YES, each by its own amount. So the model first answers a few probes whose answers are known,
which show where its line lies and how far to trust it. Evidence that is barely on topic then has to clear more.
"""

import math
import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from statistics import fmean, variance
from threading import Event

import numpy as np

from citewell.engine.asking.asked import Asked
from citewell.engine.asking.prompts import choice_request
from citewell.engine.base.caching import CachedModel
from citewell.engine.base.errors import ModelError
from citewell.engine.base.jobs import Job
from citewell.engine.base.prompts import load_prompts
from citewell.engine.base.resuming import Checkpoints
from citewell.engine.base.runtime import load_embedder
from citewell.engine.base.settings import Settings
from citewell.engine.evidence.gathering import Only, gather_evidence
from citewell.engine.evidence.types import Answer, Evidence, Excerpt, Turn
from citewell.engine.library.library import Library
from citewell.engine.text.language import detect_language
from citewell.engine.text.negation import denies
from citewell.engine.text.refusals import refusal
from citewell.engine.text.wording import entry
from citewell.models.interface import LanguageModel

DECISION_VERSION = 2
"""Raise it when deciding changes, so that stored answers are not reused."""
ON_TOPIC = -4.5
"""The relevance from which evidence can back a NO."""
_OFF_TOPIC = -7.0  # Below this the model is not asked.
_MOST_RELEVANCE_ADDS = 0.3
_USUAL_NEARNESS = 1.0
_MOST_NEARNESS = 0.4
_DENIAL_COSTS = 2.0
_LEAST_VARIANCE = 1.0
_LONGEST_TEXT = 4000
_SOURCES = 3


@dataclass(frozen=True)
class Weights:
    """Fitted by benchmarks/scorecards.py on expert labels from ClimRetrieve (Schimanski et al., 2024)."""

    support: float = 0.35
    relevance: float = 0.09
    enough_relevance: float = -0.02
    nearness: float = 2.59


WEIGHTS = Weights()


@dataclass(frozen=True)
class Signals:
    relevance: float
    """A reranker logit."""
    support: float = 0.0
    """The log odds of YES by the model, corrected by its probes."""
    says_no: bool = False
    """The model finds No likelier than Unknown."""
    denied: bool = False
    nearness: float = 0.0
    """How much nearer in meaning than usual the best passages are to the question."""

    def probability(self, weights: Weights = WEIGHTS) -> float:
        """Of YES. Being on topic is needed for a YES but hardly argues for one, so it adds little."""
        margin = weights.relevance * (self.relevance - weights.enough_relevance) + weights.nearness * self.nearness
        # One passage that plainly matches is enough, however far the next ones are.
        from_relevance = _MOST_RELEVANCE_ADDS if self.relevance > 0 else min(margin, _MOST_RELEVANCE_ADDS)
        logit = weights.support * self.support + from_relevance - _DENIAL_COSTS * self.denied
        return 1 / (1 + math.exp(-min(max(logit, -5), 5)))


def answer(asked: Asked) -> Answer:
    return decide(asked.typed, asked.library, history=asked.history, only=asked.only, model=asked.model, job=asked.job)


def decide(
    question: str,
    library: Library,
    *,
    history: Sequence[Turn] = (),
    only: Only = (),
    model: LanguageModel | None = None,
    job: Job | None = None,
) -> Answer:
    """The text starts with YES or NO, or is a refusal. Every YES and NO has a quote."""
    start, job = time.monotonic(), job or Job()
    evidence = evidence_for(question, library, history, only)
    job.check()
    signals = weigh(question, evidence, model or CachedModel(library.settings), library.settings, job.cancel)
    return replace(conclude(evidence, signals), seconds=round(time.monotonic() - start, 3))


def evidence_for(question: str, library: Library, history: Sequence[Turn] = (), only: Only = ()) -> Evidence:
    """Ranked by the multilingual reranker in every language, since the thresholds here are on its scale."""
    alike = library.using(library.settings.changed(english_reranker="none"), embed=False)
    return gather_evidence(question, alike, history, only)


def weigh(
    question: str, evidence: Evidence, model: LanguageModel, settings: Settings, cancel: Event | None = None
) -> Signals:
    relevance = relevance_of(evidence)
    if relevance < _OFF_TOPIC:
        return Signals(relevance)
    asked = evidence.query if evidence.follows_up else question
    yes, no, unknown = _chances(asked, evidence.text[:_LONGEST_TEXT], model, cancel)
    line, slope = _calibration(model, detect_language(evidence.text, evidence.language), cancel)
    support, denied = slope * (_log_odds(yes) - line), denies(evidence.best.text, question)
    return Signals(relevance, support, no > unknown, denied, _nearness(asked, evidence, settings))


def conclude(evidence: Evidence, signals: Signals) -> Answer:
    chance = signals.probability()
    quoted = sorted(evidence.excerpts, key=lambda excerpt: -excerpt.score)[:_SOURCES]
    if chance > 0.5:
        return verdict_answer(True, quoted, chance, evidence)
    evidenced = signals.denied or (signals.says_no and signals.relevance >= ON_TOPIC)
    return (
        verdict_answer(False, quoted, 1 - chance, evidence)
        if evidenced
        else verdict_answer(False, (), chance, evidence)
    )


def verdict_answer(yes: bool, quoted: Sequence[Excerpt], confidence: float, evidence: Evidence) -> Answer:
    """With nothing to quote it is a refusal."""
    sources = tuple(source for excerpt in quoted for source in excerpt.sources)
    text = f"{'YES' if yes else 'NO'}. {' '.join(quoted[0].text.split())}" if quoted else refusal(evidence.language)
    retrieved = tuple((hit.file, hit.page) for hit in evidence.hits)
    return Answer(text, bool(quoted), round(confidence, 4), sources, evidence.language, retrieved=retrieved)


def relevance_of(evidence: Evidence) -> float:
    """The mean of the best passage's logit and the best sentence's, which err in different ways."""
    if not evidence.excerpts:
        return -math.inf
    sentence = max(excerpt.relevance for excerpt in evidence.excerpts)
    passage = max((hit.relevance for hit in evidence.hits if hit.relevance is not None), default=sentence)
    return (sentence + passage) / 2


def _nearness(question: str, evidence: Evidence, settings: Settings) -> float:
    """Embedders differ in their range of cosines, so the probes set the scale: 0 for unrelated text, 1 for related."""
    try:
        embedder = load_embedder(settings)
    except ModelError:
        return 0.0
    unrelated, related = _cosine_range(settings)
    cosines = embedder.embed([hit.text for hit in evidence.hits[:_SOURCES]]) @ embedder.embed([question], "query")[0]
    scaled = (float(cosines.mean()) - unrelated) / max(related - unrelated, 0.01)
    return min(max(scaled - _USUAL_NEARNESS, -_MOST_NEARNESS), _MOST_NEARNESS)


@lru_cache(maxsize=4)
def _cosine_range(settings: Settings) -> tuple[float, float]:
    embedder = load_embedder(settings)
    probes = entry("probes.probes", "en")
    questions = [probe["question"] for probe in probes]
    cosines = embedder.embed(questions, "query") @ embedder.embed([probe["text"] for probe in probes]).T
    related = np.array([[one == other for one in questions] for other in questions])
    return float(cosines[~related].mean()), float(cosines[related].mean())


def _chances(question: str, text: str, model: LanguageModel, cancel: Event | None) -> list[float]:
    return model.choose(*choice_request("yes_no", text=text, question=question), cancel=cancel)


def _log_odds(chance: float) -> float:
    return math.log(max(chance, 1e-6) / max(1 - chance, 1e-6))


def _calibration(model: LanguageModel, language: str, cancel: Event | None) -> tuple[float, float]:
    """The line and slope of a linear discriminant on the probes. A model that cannot tell them apart gets slope 0."""
    words = load_prompts("yes_no")
    probes = entry("probes.probes", language)
    odds = Checkpoints("yes-no probes", list[float]).recall(
        lambda: [_log_odds(_chances(probe["question"], probe["text"], model, cancel)[0]) for probe in probes],
        model.fingerprint,
        words,
        probes,
    )
    yes, no = (
        [each for each, probe in zip(odds, probes, strict=True) if probe["yes"] == side] for side in (True, False)
    )
    spread = max((variance(yes) + variance(no)) / 2, _LEAST_VARIANCE)
    return (fmean(yes) + fmean(no)) / 2, max(fmean(yes) - fmean(no), 0) / spread
