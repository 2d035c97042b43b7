"""The request that asks the model for an answer."""

from collections.abc import Sequence

from citewell.engine.base.prompts import load_prompts
from citewell.engine.evidence.types import Evidence, Turn
from citewell.engine.text.language import language_name, yes_and_no
from citewell.engine.text.questions import core_question, expectation, form_instructions
from citewell.models.interface import Prompt, Request

_MAX_TOKENS = {"short": 48, "sentence": 110, "list": 200}
_EARLIER_TURNS = 2


def _user_text(text: str, question: str, earlier: str = "") -> str:
    earlier = load_prompts("answer")["earlier"].format(turns=earlier) if earlier else ""
    return str(load_prompts("answer")["question"].format(text=text, earlier=earlier, question=question))


def answer_prompt(style: str, text: str = "", question: str = "", earlier: str = "") -> Prompt:
    examples = [
        (_user_text(example["text"], example["question"], example.get("earlier", "")), example[style])
        for example in load_prompts("answer")["examples"]
        if style in example
    ]
    return Prompt.of(
        _user_text(text, question, earlier), system=load_prompts("answer")["system"][style], examples=examples
    )


def answer_request(question: str, evidence: Evidence, history: Sequence[Turn], style: str) -> Request:
    asked = " ".join([core_question(question), *form_instructions(question)])
    foreign = evidence.language != "en"
    if foreign:
        asked += load_prompts("answer")["language"].format(language=language_name(evidence.language))
    turns = history[-_EARLIER_TURNS:] if evidence.follows_up else ()
    earlier = " ".join(f"{core_question(turn.question)} {turn.answer[:100]}".strip() for turn in turns)
    grammar = None
    if expectation(question) == "yes_no":
        yes, no = yes_and_no(evidence.language)
        reason = "" if style == "short" else "([,.] [^\\n]*)?"
        grammar = f'root ::= ("{yes}" | "{no}") {reason} | "Unknown"'
    # Tokenisers cut other languages into more pieces.
    limit = _MAX_TOKENS[style] * (2 if foreign else 1)
    stop = ("\n\n",) if style == "list" else ("\n",)
    return Request(answer_prompt(style, evidence.text, asked, earlier), limit, stop, grammar)
