"""Whether a reply declines to answer, in any wording or language."""

from collections.abc import Sequence

from citewell.engine.base.prompts import load_prompts
from citewell.engine.judging.claims import StoredEntailer, claims_in
from citewell.engine.judging.roles import Roles, SentenceSpace
from citewell.engine.text.refusals import is_refusal

_WORTH_ASKING, _SURE = 0.1, 0.7
_DOUBT_OF_AN_ANSWER, _DOUBT_OF_AN_ASIDE = 0.75, 0.35
"""What a refusal loses by also saying something else: over a half, or less but enough to be unsure."""
_FEWEST_WORDS = 2


def with_refusal(text: str, roles: Roles, entailer: StoredEntailer, least: float = _WORTH_ASKING) -> Roles:
    """The classifier goes much by a sentence's subject, so where it sees some refusal the entailment model is asked."""
    refusal = roles.refusal if len(text.split()) >= _FEWEST_WORDS else 0.0
    if is_refusal(text):
        refusal = 1.0
    elif least < refusal < _SURE:
        declines = load_prompts("judge")["refusing"]["declines"]
        entailed = max(entailer.relation(text, each)[0] for each in declines)
        refusal = 1.0 if entailed > _SURE else max(refusal, entailed)
    scale = (1 - refusal) / max(1 - roles.refusal, 1e-9)
    return Roles(*(scale * share for share in roles))._replace(refusal=refusal)


def refusal_probability(said: Sequence[tuple[str, bool]], space: SentenceSpace, entailer: StoredEntailer) -> float:
    """One part declines, and the others are courtesies. "I am no doctor, but take aspirin" is an answer.

    Each statement comes with whether it is an aside: something true that is not the answer.
    """
    refusal = doubt = 0.0
    for text, is_aside in said:
        clauses = claims_in(text)
        # Part of a sentence is harder to place than the whole, so there the entailment model is always asked.
        least = 0.0 if len(clauses) > 1 and space.roles(text).refusal > _WORTH_ASKING else _WORTH_ASKING
        parts = [with_refusal(clause, space.roles(clause), entailer, least) for clause in clauses]
        # What comes before the declining, in the same sentence, gives its reason.
        declining = next((place for place, roles in enumerate(parts) if roles.refusal > 0.5), 0)
        for place, roles in enumerate(parts):
            refusal = max(refusal, roles.refusal)
            if place >= declining or any(map(str.isdigit, clauses[place])):
                doubt = max(doubt, roles.stake * (_DOUBT_OF_AN_ASIDE if is_aside else _DOUBT_OF_AN_ANSWER))
    return refusal * (1 - doubt)
