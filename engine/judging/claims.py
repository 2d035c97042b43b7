"""Checks two answers against each other, claim by claim, with the entailment model."""

import re
from functools import cached_property
from statistics import fmean

from citewell.engine.base.errors import ModelError
from citewell.engine.base.resuming import Checkpoints
from citewell.engine.base.runtime import load_entailer
from citewell.engine.base.settings import Settings
from citewell.engine.evidence.claims import claims_of
from citewell.engine.judging.columns import Row
from citewell.engine.judging.comparison import Comparison
from citewell.engine.text.wording import pattern
from citewell.models.interface import Entailer

_FEWEST_WORDS = 3
_MOST_CLAIMS = 12
_EVEN = 0.5


class Claims:
    """Goes on without the model where it is not installed, and `trouble` then says so."""

    def __init__(self, settings: Settings, since: float) -> None:
        # A run that answers with no entailer is still scored with one, so that its score compares with other runs'.
        self._settings = settings.changed(entailer=Settings().entailer) if settings.entailer == "none" else settings
        self._saved = Checkpoints("scoring", tuple[float, float], "entailment", self._settings.entailer, since=since)
        self.trouble = ""

    def metrics(self, question: str, comparison: Comparison) -> Row:
        """The question goes before each premise, since an answer leaves out what was asked."""
        if comparison.is_identical:
            return {"metric_entailment": 1.0, "metric_claims_stated": 1.0, "metric_claims_supported": 1.0}
        answer = comparison.answer
        wholes = {true: self.relation(f"{question} {answer}", true) for true in comparison.references}
        if self.trouble:
            return {}
        reference = max(wholes, key=lambda true: wholes[true][0])
        true, given = (
            {claim: self.relation(f"{question} {premise}", claim) for claim in claims_in(text)}
            for premise, text in ((answer, reference), (reference, answer))
        )
        weakest = min(true, key=lambda claim: true[claim][0])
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
