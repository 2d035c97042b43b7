"""The local model as a judge. It is asked for the probability of Yes, so there is no reply to parse."""

import math
import re
import statistics
from collections.abc import Callable, Sequence
from contextvars import ContextVar
from functools import cached_property
from typing import Literal, NamedTuple, TypeVar

from citewell.engine.base.batching import run_together
from citewell.engine.base.jobs import Job
from citewell.engine.base.prompts import load_prompts
from citewell.engine.base.resuming import Checkpoints
from citewell.engine.base.runtime import is_on_a_server, load_model, model_fingerprint, model_profile
from citewell.engine.base.settings import Settings
from citewell.engine.judging.focus import clip
from citewell.models.interface import LanguageModel, Prompt

Item = TypeVar("Item")
Result = TypeVar("Result")

_OPTIONS = (" Yes", " No")
Length = Literal["short", "sentence", "rubric"]
_MOST_WORDS = {"short": (18, 32, 56), "sentence": (24, 90, 150), "rubric": (0, 40, 200)}
"""Of the question, the true answer and the given one."""
_WORDS_OF_ALTERNATIVES = 30
_SMALLEST_PROBABILITY = 1e-9
_shared_model: ContextVar[LanguageModel | None] = ContextVar("shared_model", default=None)


class _Scale(NamedTuple):
    middle: float
    slope: float
    is_sound: bool


class Judge:
    def __init__(self, settings: Settings, since: float) -> None:
        self._settings = settings if settings.judge_model == "same" else settings.changed(model=settings.judge_model)
        self._saved = Checkpoints("scoring", float, since=since)
        self._scales: dict[Length, _Scale] = {}

    def for_each(self, work: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
        """What `work` asks this judge about the items reaches a server together, which keeps its slots busy."""
        if not is_on_a_server(self._settings):
            return list(map(work, items))

        def one(item: Item, shared: LanguageModel) -> Result:
            _shared_model.set(shared)
            return work(item)

        model = load_model(self._settings)
        parts = (items[start : start + model.parallel] for start in range(0, len(items), model.parallel))
        return [result for part in parts for result, _ in run_together(one, part, model)]

    def on_short(self, question: str, reference: str, answer: str, job: Job) -> float:
        """Calibrated, so that 0.5 means undecided whichever model judges."""
        return self._probability("short", question, reference, answer, job)

    def on_sentence(
        self, question: str, references: Sequence[str], answer: str, language: str, job: Job
    ) -> float | None:
        """None from a model that does not know the language, or gets one of the anchors wrong."""
        if not model_profile(self._settings).may_judge(language) or not self._scale("sentence", job).is_sound:
            return None
        shown = list(references[:1])
        for other in references[1:]:
            if len(" ".join([*shown, other]).split()) <= _WORDS_OF_ALTERNATIVES:
                shown.append(other)
        return self._probability("sentence", question, " OR ".join(shown), answer, job)

    def on_point(self, point: str, answer: str, language: str, job: Job) -> float | None:
        """Whether the answer does or says a point of a rubric. None as for a sentence."""
        if not model_profile(self._settings).may_judge(language) or not self._scale("rubric", job).is_sound:
            return None
        return self._probability("rubric", "", point, answer, job)

    def _probability(self, length: Length, question: str, reference: str, answer: str, job: Job) -> float:
        middle, slope, _ = self._scale(length, job)
        return (1 + math.tanh(slope * (self._log_odds(length, question, reference, answer, job) - middle) / 2)) / 2

    def _scale(self, length: Length, job: Job) -> _Scale:
        """The discriminant of the anchors' log-odds. A model that cannot tell them apart gets no slope, and no say."""
        if length not in self._scales:
            anchors = load_prompts("judge")[length]["anchors"]
            right, wrong = (
                [
                    self._log_odds(length, asked, true, given, job)
                    for asked, true, given, same in anchors
                    if same is wanted
                ]
                for wanted in (True, False)
            )
            gap = max(0.0, statistics.mean(right) - statistics.mean(wrong))
            spread = (statistics.variance(right) + statistics.variance(wrong)) / 2 + (gap / 4) ** 2
            # Small models say Yes too readily, so the line moves up past the wrong anchors, though never far. Wrong
            # sentences are subtler than the anchors, so there it moves all the way.
            halfway = statistics.mean(right + wrong)
            middle = min(max(halfway, *wrong) if length != "sentence" else math.inf, halfway + gap / 4)
            self._scales[length] = _Scale(middle, gap / spread if gap else 0.0, min(right) > max(wrong))
        return self._scales[length]

    def _log_odds(self, length: Length, question: str, reference: str, answer: str, job: Job) -> float:
        prompt = judge_prompt(length, question, reference, answer)

        def ask() -> float:
            model = _shared_model.get() or load_model(self._settings)
            yes, no = model.choose(prompt, _OPTIONS, cancel=job.cancel)
            return math.log(max(yes, _SMALLEST_PROBABILITY) / max(no, _SMALLEST_PROBABILITY))

        return self._saved.recall(ask, "judge", self._fingerprint, prompt.text)

    @cached_property
    def _fingerprint(self) -> str:
        return model_fingerprint(self._settings)


def judge_prompt(length: Length, question: str, reference: str, answer: str) -> Prompt:
    wording = load_prompts("judge")[length]

    def case(question: str, reference: str, answer: str) -> str:
        # On one line and with no quotation mark, an answer cannot pass for the prompt's own frame.
        given = " ".join(re.sub('["“”]', "'", answer).split())
        texts = map(clip, (question, reference, given), _MOST_WORDS[length])
        return str(wording["case"]).format(**dict(zip(("question", "reference", "answer"), texts, strict=True)))

    # One running list does better with small models than a chat, and takes fewer tokens.
    marked = "".join(f"{case(*texts)} {verdict}\n\n" for *texts, verdict in wording["examples"])
    return Prompt.of(wording["task"], prefill=marked + case(question, reference, answer))
