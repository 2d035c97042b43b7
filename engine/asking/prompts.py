"""The requests that the routes put to the model."""

from collections.abc import Sequence
from itertools import groupby

from citewell.engine.asking.asked import Asked
from citewell.engine.base.prompts import load_prompts
from citewell.engine.evidence.gathering import topic_of
from citewell.engine.evidence.types import Evidence, Turn
from citewell.engine.text.language import language_name, yes_and_no
from citewell.engine.text.questions import core_question, form_instructions
from citewell.models.interface import Prompt, Request

_MAX_TOKENS = {"short": 48, "sentence": 110, "": 150, "steps": 260, "list": 200}
_EARLIER_TURNS = 2
_EARLIER_ANSWER = 100
"""Characters."""


def answer_prompt(style: str, text: str = "", question: str = "", earlier: str = "") -> Prompt:
    examples = [
        (_user_text(example["text"], example["question"], example.get("earlier", "")), example[style])
        for example in load_prompts("answer")["examples"]
        if style in example
    ]
    system = load_prompts("answer")["system"][style]
    return Prompt.of(_user_text(text, question, earlier), system=system, examples=examples)


def answer_request(asked: Asked, evidence: Evidence) -> Request:
    style, grammar = asked.settings.prompt, None
    if asked.expected == "yes_no":
        yes, no = yes_and_no(asked.language)
        reason = "" if style == "short" else "([,.] [^\\n]*)?"
        grammar = f'root ::= ("{yes}" | "{no}") {reason} | "Unknown"'
    question = " ".join([core_question(asked.text, asked.language), *form_instructions(asked.text)])
    prompt = answer_prompt(style, evidence.text, question + _language_order(asked), _earlier(asked, evidence))
    return Request(prompt, _limit(style, asked), ("\n",), grammar)


def explanation_prompt(text: str = "", question: str = "", earlier: str = "") -> Prompt:
    words = load_prompts("explain")["explain"]
    examples = [(_user_text(each["text"], each["question"]), each["reply"]) for each in words["examples"]]
    return Prompt.of(_user_text(text, question, earlier), system=words["system"], examples=examples)


def explanation_request(asked: Asked, evidence: Evidence) -> Request:
    form_order = load_prompts("explain")["explain"].get(asked.form, "")
    sections = groupby(evidence.excerpts, key=lambda excerpt: excerpt.heading)
    text = "\n\n".join("\n".join([heading, *(each.text for each in lines)]).strip() for heading, lines in sections)
    question = core_question(asked.text, asked.language) + form_order + _language_order(asked)
    return Request(explanation_prompt(text, question, _earlier(asked, evidence)), _limit(asked.form, asked))


def form_request(asked: Asked, page: str) -> Request:
    words = load_prompts("form")
    (first, reply), *later = words["example"]["turns"]
    examples = [(_user_text(words["example"]["text"], first), reply), *later]
    question = core_question(asked.text, asked.language)
    prompt = Prompt.of(_user_text(page, question), system=words["system"], examples=examples)
    return Request(prompt, _limit("short", asked), ("\n",))


def rewrite_request(question: str, history: Sequence[Turn]) -> Request:
    words = load_prompts("explain")["rewrite"]
    turns = "\n".join(
        words["turn"].format(question=core_question(turn.question), answer=turn.answer[:_EARLIER_ANSWER])
        for turn in dict.fromkeys([topic_of(history), *history[-_EARLIER_TURNS:]])
    )
    examples = [(words["user"].format(**each), each["reply"]) for each in words["examples"]]
    prompt = Prompt.of(words["user"].format(turns=turns, question=question), system=words["system"], examples=examples)
    return Request(prompt, _MAX_TOKENS["short"] + len(question) // 3, ("\n",))


def choice_request(name: str, **values: str) -> tuple[Prompt, list[str]]:
    """A prompt, and the replies to choose among."""
    words = load_prompts(name)
    examples = [(words["user"].format(**example), example["reply"]) for example in words["examples"]]
    return Prompt.of(words["user"].format(**values), system=words["system"], examples=examples), words["options"]


def restate_request(question: str) -> Request:
    words = load_prompts("explain")["restate"]
    prompt = Prompt.of(question, system=words["system"], examples=words["examples"])
    return Request(prompt, _MAX_TOKENS["short"], ("\n",))


def single_request(question: str) -> Request:
    words = load_prompts("explain")["single"]
    return Request(
        Prompt.of(question, system=words["system"], examples=words["examples"]), _MAX_TOKENS["short"], ("\n",)
    )


def rework_request(order: str, text: str, **values: object) -> Request:
    words = load_prompts("explain")["rework"]
    return Request(Prompt.of(words[order].format(text=text, **values), system=words["system"]), 30 + len(text) // 2)


def _user_text(text: str, question: str, earlier: str = "") -> str:
    earlier = load_prompts("answer")["earlier"].format(turns=earlier) if earlier else ""
    return str(load_prompts("answer")["question"].format(text=text, earlier=earlier, question=question))


def _earlier(asked: Asked, evidence: Evidence) -> str:
    turns = asked.history[-_EARLIER_TURNS:] if evidence.follows_up else ()
    return " ".join(f"{core_question(turn.question)} {turn.answer[:_EARLIER_ANSWER]}".strip() for turn in turns)


def _language_order(asked: Asked) -> str:
    order = load_prompts("answer")["language"].format(language=language_name(asked.language))
    return "" if asked.language == "en" else str(order)


def _limit(form: str, asked: Asked) -> int:
    """Tokenisers cut other languages into more pieces."""
    return _MAX_TOKENS[form] * (1 if asked.language == "en" else 2)
