"""The model's two small jobs beside answering: grading an open answer, and drafting a variation."""

import itertools
from collections.abc import Sequence
from dataclasses import replace

from citewell.engine.base.jobs import Job
from citewell.engine.base.prompts import load_prompts
from citewell.engine.scorecards.questions import MAIN, Question, detect_kind
from citewell.engine.text.folding import fold
from citewell.engine.text.language import detect_language
from citewell.engine.text.wording import entry
from citewell.models.interface import LanguageModel, Prompt, Request
from citewell.resources.messages import tr

_DRAFTS_AT_ONCE = 8


def grade(question: str, answer: str, model: LanguageModel, job: Job) -> tuple[int, float]:
    """The grade from 0 to 3, and its probability. Grades are ordered, so the median is taken and not the mode."""
    words = load_prompts("scorecards")["grade"]
    examples = [(words["user"].format(**each), words["grades"][each["grade"]]) for each in words["examples"]]
    prompt = Prompt.of(
        words["user"].format(question=question, answer=answer), system=words["system"], examples=examples
    )
    chances = model.choose(prompt, words["grades"], cancel=job.cancel)
    median = next(score for score, total in enumerate(itertools.accumulate(chances)) if total >= sum(chances) / 2)
    return median, chances[median]


def with_drafts(questions: Sequence[Question], model: LanguageModel, job: Job, notices: list[str]) -> list[Question]:
    """Adds a yes/no variation to each question that has none."""
    varied = {question.code for question in questions if question.variation != MAIN}
    wanting = [question for question in questions if question.code not in varied]
    drafts = {}
    for start in range(0, len(wanting), _DRAFTS_AT_ONCE):
        job.report(tr("Drafting variations"), start, len(wanting))
        batch = wanting[start : start + _DRAFTS_AT_ONCE]
        requests = [_draft_request(question) for question in batch]
        for question, request, reply in zip(
            batch, requests, model.generate_many(requests, cancel=job.cancel), strict=True
        ):
            text = " ".join(f"{request.prompt.prefill}{reply.text}".split()).rstrip(".") + "?"
            if reply.finish != "length" and _is_usable(text, question):
                draft = replace(question, text=text, kind="yes/no", variation=MAIN + 1, drafted=True)
                drafts[question.code] = replace(draft, rule=None, human_answers=())
    if drafts:
        notices.append(
            tr("The model drafted {count} variations. Each raises its question's ideal to 3.", count=len(drafts))
        )
    if failed := [question.code for question in wanting if question.code not in drafts]:
        notices.append(tr("The model drafted no usable variation for {names}.", names=", ".join(failed)))
    return [each for question in questions for each in (question, drafts.get(question.code)) if each]


def _draft_request(question: Question) -> Request:
    words = load_prompts("scorecards")["draft"]
    own = entry("scorecards.draft", detect_language(question.text))
    prompt = Prompt.of(question.text, system=words["system"], examples=own["examples"], prefill=own["prefill"])
    return Request(prompt, max_tokens=80, stop=("?", "\n"))


def _is_usable(draft: str, question: Question) -> bool:
    repeats = fold(question.text).startswith(fold(draft).rstrip("?"))
    return len(draft.split()) > 3 and detect_kind(draft) == "yes/no" and not repeats
