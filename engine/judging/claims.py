"""Checks two answers against each other, claim by claim, with the entailment model."""

import itertools
import re
from collections.abc import Sequence
from functools import cached_property
from statistics import fmean

from citewell.engine.base.errors import ModelError
from citewell.engine.base.resuming import Checkpoints
from citewell.engine.base.runtime import load_entailer
from citewell.engine.base.settings import Settings
from citewell.engine.evidence.claims import claims_of
from citewell.engine.judging.alignment import Alignment, Answer
from citewell.engine.judging.columns import Row
from citewell.engine.judging.comparison import Comparison
from citewell.engine.text.wording import pattern
from citewell.models.interface import Entailer, Entailment

_FEWEST_WORDS = 3
_MOST_CLAIMS = 12
_EVEN = 0.5
_NEAR_COPY = 0.8


class StoredEntailer:
    """Loads the model only for a pair whose result is not stored. Where it is not installed, `trouble` says so."""

    multilingual = True

    def __init__(self, settings: Settings, since: float) -> None:
        # A run that answers with no entailer is still scored with one, so that its score compares with other runs'.
        self._settings = settings.changed(entailer=Settings().entailer) if settings.entailer == "none" else settings
        self.name, self.trouble = self._settings.entailer, ""
        self._saved = Checkpoints("scoring", tuple[float, float], "entailment", self.name, since=since)

    def judge(self, pairs: Sequence[tuple[str, str]]) -> list[Entailment]:
        return [Entailment(yes, 1 - yes - no, no) for yes, no in itertools.starmap(self.relation, pairs)]

    def relation(self, premise: str, claim: str) -> tuple[float, float]:
        """The probabilities that the premise entails the claim, and that it contradicts it."""
        saved = self._saved.get(premise, claim)
        if saved is None and self._entailer:
            [found] = self._entailer.judge([(premise, claim)])
            saved = self._saved.put((found.entailed, found.contradicted), premise, claim)
        return saved or (0.0, 0.0)

    @cached_property
    def _entailer(self) -> Entailer | None:
        try:
            return load_entailer(self._settings)
        except ModelError as error:
            self.trouble = str(error)
            return None


def sentence_metrics(
    question: str, comparison: Comparison, entailer: StoredEntailer, borne_out: str, language: str
) -> Row:
    """The question goes before each premise, since an answer leaves out what was asked.

    `borne_out` is the text of the statements that are known to be true.
    """
    if comparison.is_identical:
        return {"metric_entailment": 1.0, "metric_claims_stated": 1.0, "metric_claims_supported": 1.0}
    answer = comparison.answer
    wholes = {true: entailer.relation(f"{question} {answer}", true) for true in comparison.references}
    if entailer.trouble:
        return {}
    reference = max(wholes, key=lambda true: wholes[true][0])
    true, given = (
        {claim: entailer.relation(f"{question} {premise}", claim) for claim in claims_in(text)}
        for premise, text in ((answer, reference), (reference, answer))
    )
    sentences = claims_of(answer)[:_MOST_CLAIMS]
    for claim in true if len(sentences) > 1 else ():
        if true[claim][0] <= _EVEN:
            # Among several sentences, the model can overlook the one that states it.
            true[claim] = max(true[claim], *(entailer.relation(each, claim) for each in sentences))
    true |= dict.fromkeys(_left_out(reference, answer, question, language), (0.0, 0.0))
    weakest = min(true, key=lambda claim: true[claim][0])
    if true[weakest][0] > _EVEN:
        # It states the whole true answer, so true details beside that neither contradict it nor cost anything.
        given |= {claim: (1.0, 0.0) for claim in given if claim.rstrip(".").casefold() in borne_out.casefold()}
    given = {claim: relation for claim, relation in given.items() if not claim.endswith(":")}
    worst = max(given, key=lambda claim: given[claim][1], default="")
    stated, contradiction = true[weakest][0], given[worst][1] if given else 0.0
    return {
        "metric_entailment": wholes[reference][0],
        "metric_claims_stated": stated,
        "metric_claims_supported": fmean(entailed for entailed, _ in given.values()) if given else 0.0,
        "metric_contradiction": max(contradiction, wholes[reference][1]),
        "metric_weakest_claim": weakest,
        "metric_contradicting_claim": worst if contradiction > _EVEN else None,
    }


def _left_out(reference: str, answer: str, question: str, language: str) -> list[str]:
    """The true answer's clauses that a near copy of it lacks.

    Logic cannot find a dropped condition, since "it is free" entails "it is free if you show a receipt".
    """
    given = Answer(answer, question, language)
    if Alignment(reference, given).precision < _NEAR_COPY:
        return []
    clauses = (Alignment(clause, given) for sentence in claims_of(reference) for clause in re.split(r"[,;] ", sentence))
    return [each.reference for each in clauses if len(each.true) > 1 and not any(each.found) and not any(each.echoes)]


def claims_in(text: str) -> list[str]:
    """Sentences, parted again at each joining word that has a few words on either side."""
    joint = re.compile(rf"(;\s+|,?\s+{pattern('judging.clause_joints').pattern},?\s+)", re.IGNORECASE)
    claims = []
    for sentence in claims_of(text):
        claim, *rest = joint.split(sentence)
        for between, following in zip(rest[::2], rest[1::2], strict=True):
            if min(len(claim.split()), len(following.split())) >= _FEWEST_WORDS:
                claims.append(claim.rstrip(".") + ".")
                claim = following[0].upper() + following[1:]
            else:
                claim += between + following
        claims.append(claim)
    return claims[:_MOST_CLAIMS]
