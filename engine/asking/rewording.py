"""People ask in their own words, and documents use others. The model guesses those, and code searches for them."""

from dataclasses import replace

from citewell.engine.asking.asked import Asked, Plan
from citewell.engine.base.prompts import few_shot
from citewell.engine.evidence.searching import RETRIEVED, also_for
from citewell.models.interface import Request

_WORDING_TOKENS = 26


def in_other_words(asked: Asked, plan: Plan) -> Plan:
    """The plan, with its search widened by the clause that the model expects to find."""
    hits, language = plan.search.hits, asked.language
    if plan.wording or len(hits) < RETRIEVED or not asked.model_knows(language):  # With few hits, all are found.
        return plan
    document = next((card.label for card in asked.library.cards([hits[0].path])), "")
    prompt = few_shot("wording", document=document, question=plan.question)
    wording = asked.generate(Request(prompt, _WORDING_TOKENS, ("\n",))).text.strip()
    return replace(plan, wording=wording, search=also_for(wording, plan.search, asked.library))
