"""A model's sentence on what a change means, kept only where the two texts bear it out.

No single text can bear out a sentence about both. So the model says what held before and what holds now, and each
half is checked against its own version.
"""

from citewell.engine.base.jobs import Job
from citewell.engine.base.prompts import load_prompts
from citewell.engine.comparing.types import Change, Side
from citewell.engine.evidence.claims import ENOUGH_SUPPORT, ClaimChecker, entailment
from citewell.engine.text.language import language_name
from citewell.engine.text.struck import live
from citewell.models.errors import PromptTooLong
from citewell.models.interface import Entailer, LanguageModel, Prompt, Request
from citewell.resources.messages import tr

_GRAMMAR = r'root ::= "Point: " line "\nBefore: " line "\nNow: " line' + "\n" + r"line ::= [^\n]+"
_MOST_TOKENS = 70
"""A longer reply copies the clause, which the user sees anyway."""


def meaning_of(change: Change, language: str, model: LanguageModel, entailer: Entailer | None, job: Job) -> str:
    """Empty for a sentence that is not borne out, or that is as true of one version as of the other."""
    prompts = load_prompts("compare")
    prompt = Prompt.of(
        prompts["user"].format(old=change.old, new=change.new, summary=change.summary),
        system=prompts["system"].format(language=language_name(language)),
        examples=[(prompts["user"].format(**each), each["reply"]) for each in prompts["examples"]],
    )
    try:
        reply = model.generate(Request(prompt, _MOST_TOKENS, grammar=_GRAMMAR), cancel=job.cancel)
    except PromptTooLong:
        return ""
    before, _, now = (part.strip() for part in reply.text.partition("\nBefore:")[2].partition("\nNow:"))
    if reply.finish == "length" or not (before and now):
        return ""

    def holds(claim: str, side: Side) -> bool:
        texts = [live(sentence.text) for sentence in side.sentences]
        if not (support := ClaimChecker(texts, language).check(claim)).evidence or not entailer:
            return support.supported
        # ClaimChecker would pass a short claim on its words alone, and both versions have nearly the same words.
        premise = " ".join(texts[position] for position in sorted(support.evidence))
        return entailment(premise, claim, language, entailer).entailed >= ENOUGH_SUPPORT

    if not (holds(before, change.before) and holds(now, change.after)):
        return ""
    if holds(now, change.before) and holds(before, change.after):
        return ""
    return tr("{now} (before: {before}).", now=now.rstrip("."), before=before.rstrip("."))
