"""Step 3, reading: the model answers, reasons its way to a yes or a no, asks for a calculation, or gives up.

Which of these it does is one choice among fixed words, so a refusal is never a phrase that has to be recognised.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import count

from rapidfuzz import fuzz

from citewell.engine.asking.asked import Asked, Plan
from citewell.engine.asking.calculation import Calculator, Worked
from citewell.engine.base.prompts import load_prompts
from citewell.engine.evidence.figures import invented_figures
from citewell.engine.evidence.types import Excerpt, Section
from citewell.engine.text.language import language_name, words
from citewell.engine.text.negation import stated_verdict
from citewell.models.interface import Generation, Prompt, Request

_ANSWER, _REASON, _WORK, _UNKNOWN, _ROWS, _VERDICT = "Answer", "Reason", "Work", "Unknown", "Needed", "Verdict"
_OPENINGS = {"explain": "Explanation", "draft": "Message"}
"""Of the forms that are longer than an answer."""
_VERDICT_PRIOR = 10
"""How many times likelier a reason and a verdict become, where the plan expects a yes or a no."""
_MOST_ROWS = 4
_ROWS_TOKENS, _WORK_TOKENS, _ANSWER_TOKENS, _LONG_TOKENS = 45, 70, 100, 220
_PROSE_WEIGHT = 0.8
"""A sentence holds many words, so it matches a row's label too easily."""
_PART_OF_A_LABEL = 82
"""The likeness, out of 100, of a row whose label has all the model's words and more. It beats any sentence."""


@dataclass(frozen=True)
class Reading:
    chance: float = 0.0
    """The model's own, that the evidence answers the question."""
    reply: Generation = field(default_factory=lambda: Generation(""))
    rows: tuple[Excerpt, ...] = ()
    """Those that it pointed at."""
    prompt: Prompt = field(default_factory=lambda: Prompt(()))
    """Up to where `reply` begins."""
    is_reason: bool = False
    """The question asks for a yes or a no, and `reply` is the reason that comes before it."""
    worked: Worked | None = None


def evidence_text(sections: Sequence[Section], numbered: bool = False) -> str:
    """Where it is `numbered`, each sentence follows its number, from 1."""
    several, numbers, lines = len({section.document for section in sections}) > 1, count(1), list[str]()
    for section in sections:
        heading = " > ".join(filter(None, [section.document * several, section.heading]))
        lines += ["", *[f"## {heading}"] * bool(heading)]
        lines += [" ".join(f"[{next(numbers)}] " * numbered + each.text for each in own) for own in section.paragraphs]
    return "\n".join(lines[1:])


def reading_prompt(question: str = "", sections: Sequence[Section] = (), with_tables: bool = False) -> Prompt:
    words, text = load_prompts("read"), evidence_text(sections)
    own = words["tables" if with_tables else "text"]
    examples = [(words["user"].format(**each), each["reply"]) for each in own["examples"]]
    return Prompt.of(words["user"].format(text=text, question=question), system=own["system"], examples=examples)


def prompt_for(asked: Asked, plan: Plan, sections: Sequence[Section]) -> Prompt:
    question = _in_full(asked, plan) + _instructions(asked)
    return _fitting(asked, reading_prompt(question, sections, _has_tables(plan, sections)))


def read(asked: Asked, plan: Plan, sections: Sequence[Section]) -> Reading:
    question, form = _in_full(asked, plan), plan.form
    excerpts = [excerpt for section in sections for excerpt in section.excerpts]
    prompt, with_tables = prompt_for(asked, plan, sections), _has_tables(plan, sections)
    rows: list[Excerpt] = []
    if with_tables:
        # Models take the wrong column of a table as printed. So they name rows, and get them back with their headers.
        labels = asked.generate(Request(_going_on(prompt, f"{_ROWS}:"), _ROWS_TOKENS, ("\n",))).text
        rows = list(dict.fromkeys(_row_called(label, excerpts) for label in labels.split(";")[:_MOST_ROWS]))
        prompt = _going_on(prompt, "\n".join([f"{_ROWS}:{labels}", *(row.whole_text for row in rows), ""]))

    work = [_WORK] * (asked.settings.use_programs and form != "draft")
    chances = asked.choose(prompt, [_ANSWER, _UNKNOWN, _REASON, *work, *(() if with_tables else _OPENINGS.values())])
    reading = Reading(1 - chances.pop(_UNKNOWN), prompt=prompt, rows=tuple(rows))
    if reading.chance < 0.5:
        return reading
    calculator = Calculator(question, [*rows, *excerpts], asked.language)
    chances[_REASON] *= _VERDICT_PRIOR if form == "verdict" else 1
    # A model at a loss often tries a sum, so that choice must outweigh all the others.
    if chances.pop(_WORK, 0) > sum(chances.values()) and (worked := calculated(asked, prompt, calculator)):
        return replace(reading, worked=worked)
    opening = max(chances, key=chances.__getitem__)
    if form == "draft" or (form in ("explain", "list", "summary") and opening == _ANSWER and not with_tables):
        opening = _OPENINGS.get(form, _OPENINGS["explain"])
    reply, known = _write(asked, prompt, opening), " ".join([question, *(each.whole_text for each in excerpts)])
    if opening == _ANSWER and stated_verdict(reply.text) is not None:  # A verdict that comes first is a guess.
        opening, reply = _REASON, _write(replace(asked, on_text=None), prompt, _REASON)
    # It did a sum in its head, which it does badly. So it is sent back to name the sum. Several new figures are no sum.
    if opening == _ANSWER and work and len(invented_figures(reply.text, known, asked.language)) == 1:
        reading = replace(reading, worked=calculated(asked, prompt, calculator))
    return replace(reading, reply=reply, is_reason=opening == _REASON)


def _write(asked: Asked, prompt: Prompt, opening: str) -> Generation:
    # Tokenisers cut other languages into more pieces.
    limit = (_LONG_TOKENS if opening in _OPENINGS.values() else _ANSWER_TOKENS) * (1 if asked.language == "en" else 2)
    stops = tuple(f"\n{word}:" for word in (_VERDICT, _WORK, _REASON, _ANSWER))
    return asked.generate(Request(_going_on(prompt, f"{opening}:"), limit, stops), shown=True)


def calculated(asked: Asked, prompt: Prompt, calculator: Calculator) -> Worked | None:
    """The model names the calculation, and code carries it out."""
    call = asked.generate(Request(_going_on(prompt, f"{_WORK}:"), _WORK_TOKENS, ("\n",), calculator.grammar()))
    return calculator.work_out(call.text)


def chance_of_yes(asked: Asked, prompt: Prompt, reason: str) -> float:
    """A verdict that is written first is a guess, so it comes after its reason."""
    return asked.choose(_going_on(prompt, f"{_REASON}: {reason.strip()}\n{_VERDICT}:"), [" Yes", " No"])[" Yes"]


def _in_full(asked: Asked, plan: Plan) -> str:
    """A follow-up that is made to stand alone may still lose some of what the asker said before."""
    earlier = [f"(Earlier I asked: {turn.question})" for turn in asked.history[-1:] if plan.search.query.context]
    return " ".join([*earlier, plan.question])


def _has_tables(plan: Plan, sections: Sequence[Section]) -> bool:
    return plan.form != "draft" and any(each.in_table for each in sections[0].excerpts)


def _instructions(asked: Asked) -> str:
    words = load_prompts("read")["instructions"]
    language = words["language"].format(language=language_name(asked.language)) if asked.language != "en" else ""
    return str(words.get(asked.settings.prompt, "") + language)


def _fitting(asked: Asked, prompt: Prompt) -> Prompt:
    """In a small context, the examples give way to the evidence."""
    room = asked.model.context_size - 2 * _LONG_TOKENS
    while len(prompt.messages) > 2 and len(prompt.text) > room and asked.model.count_tokens(prompt.text) > room:
        prompt = Prompt((prompt.messages[0], *prompt.messages[3:]))
    return prompt


def _row_called(label: str, excerpts: Sequence[Excerpt]) -> Excerpt:
    def likeness(excerpt: Excerpt) -> float:
        if not excerpt.in_table:
            return _PROSE_WEIGHT * fuzz.token_set_ratio(wanted, excerpt.text.lower())
        names = [text.partition("|")[0].strip().lower() for text in (excerpt.text, excerpt.labelled)]
        alike = max(fuzz.ratio(wanted, name) for name in names)
        is_part = any(set(words(wanted)) <= set(words(name)) for name in names)
        return max(alike, is_part * (_PART_OF_A_LABEL + alike / 100))

    wanted = label.strip().lower()
    return max(excerpts, key=likeness)


def _going_on(prompt: Prompt, text: str) -> Prompt:
    return replace(prompt, prefill=prompt.prefill + text)
