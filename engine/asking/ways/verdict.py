"""YES or NO with the quote that decides it, for a question of a questionnaire."""

from citewell.engine.asking.asked import Asked, Draft, Plan
from citewell.engine.asking.confidence import log_odds, scaled
from citewell.engine.base.prompts import few_shot, load_prompts
from citewell.engine.evidence.sentences import best_sentences
from citewell.engine.evidence.types import Cited, Search


def applies(asked: Asked, search: Search) -> bool:
    """Only a caller chooses this way."""
    return False


def answer(asked: Asked, plan: Plan) -> Draft:
    if not (evidence := best_sentences(plan.search, asked.library)).excerpts:
        return Draft()
    prompt = few_shot("yes_no", text=evidence.text, question=plan.question)
    yes, no, unknown = asked.choose(prompt, load_prompts("yes_no")["options"]).values()
    if unknown > max(yes, no):
        return Draft()
    text = f"{'YES' if yes > no else 'NO'}. {' '.join(evidence.best.text.split())}"
    return Draft([Cited(text, evidence.best.sources)], {"verdict": 1, "verdict_sure": scaled(log_odds(max(yes, no)))})
