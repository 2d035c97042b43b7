"""The local model as a judge. It is asked for the probability of Yes, so there is no reply to parse."""

import math
import re
import statistics
from functools import cached_property

from citewell.engine.base.jobs import Job
from citewell.engine.base.prompts import load_prompts
from citewell.engine.base.resuming import Checkpoints
from citewell.engine.base.runtime import load_model, model_fingerprint
from citewell.engine.base.settings import Settings
from citewell.engine.judging.focus import clip
from citewell.models.interface import Prompt

_OPTIONS = (" Yes", " No")
_QUESTION_WORDS = 18
_REFERENCE_WORDS = 32
_SMALLEST_PROBABILITY = 1e-9


class Judge:
    def __init__(self, settings: Settings, since: float) -> None:
        self._settings = settings if settings.judge_model == "same" else settings.changed(model=settings.judge_model)
        self._saved = Checkpoints("scoring", float, since=since)
        self._scale: tuple[float, float] | None = None

    def probability(self, question: str, reference: str, answer: str, job: Job) -> float:
        """Calibrated, so that 0.5 means undecided whichever model judges."""
        middle, slope = self._scale = self._scale or self._calibrate(job)
        return (1 + math.tanh(slope * (self._log_odds(question, reference, answer, job) - middle) / 2)) / 2

    def _calibrate(self, job: Job) -> tuple[float, float]:
        """The discriminant of the anchors' log-odds. A model that cannot tell them apart gets no slope, and no say."""
        anchors = load_prompts("judge")["anchors"]
        right, wrong = (
            [self._log_odds(question, true, given, job) for question, true, given, same in anchors if same is wanted]
            for wanted in (True, False)
        )
        gap = max(0.0, statistics.mean(right) - statistics.mean(wrong))
        spread = (statistics.variance(right) + statistics.variance(wrong)) / 2 + (gap / 4) ** 2
        # Small models say Yes too readily, so the line moves up past the wrong anchors, though never far.
        halfway = statistics.mean(right + wrong)
        middle = min(max(halfway, *wrong), halfway + gap / 4)
        return middle, gap / spread if gap else 0.0

    def _log_odds(self, question: str, reference: str, answer: str, job: Job) -> float:
        prompt = judge_prompt(question, reference, answer)

        def ask() -> float:
            yes, no = load_model(self._settings).choose(prompt, _OPTIONS, cancel=job.cancel)
            return math.log(max(yes, _SMALLEST_PROBABILITY) / max(no, _SMALLEST_PROBABILITY))

        return self._saved.recall(ask, "judge", self._fingerprint, prompt.text)

    @cached_property
    def _fingerprint(self) -> str:
        return model_fingerprint(self._settings)


def judge_prompt(question: str, reference: str, answer: str) -> Prompt:
    wording = load_prompts("judge")

    def case(question: str, reference: str, answer: str) -> str:
        # On one line and with no quotation mark, an answer cannot pass for the prompt's own frame.
        given = " ".join(re.sub('["“”]', "'", answer).split())
        return str(wording["case"]).format(
            question=clip(question, _QUESTION_WORDS), reference=clip(reference, _REFERENCE_WORDS), answer=given
        )

    # One running list does better with small models than a chat, and takes fewer tokens.
    marked = "".join(f"{case(*texts)} {verdict}\n\n" for *texts, verdict in wording["examples"])
    return Prompt.of(wording["task"], prefill=marked + case(question, reference, answer))
