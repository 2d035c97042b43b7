"""How fast a model reads and writes here, from a few seconds of work."""

import math
import secrets
from dataclasses import dataclass
from threading import Event

from citewell.models.interface import LanguageModel, Prompt, Request

_SHORT, _LONG = 10, 70  # In sentences, of about nine tokens each.
_TOO_QUICK_SECONDS = 0.5  # Then the cost of the call itself hides the speed.
_TOKENS_WRITTEN = 13


@dataclass(frozen=True)
class Speed:
    """In tokens a second. The defaults are those of a 3B model on a modest laptop."""

    reading: float = 32.0
    writing: float = 8.0

    def coarse(self) -> "Speed":
        """To the nearest power of two, so that measuring again seldom changes what depends on it."""
        return Speed(*(2.0 ** round(math.log2(max(rate, 1))) for rate in (self.reading, self.writing)))


def measure_speed(model: LanguageModel, cancel: Event | None = None) -> Speed:
    """The better of two tries counts, since other programs can only slow a model down."""
    model.generate(Request(_unseen_prompt(0), 1), cancel=cancel)  # The first call pays for loading.
    first = model.generate(Request(_unseen_prompt(_SHORT), 1), cancel=cancel)
    sentences = min(_LONG, model.context_size // 16) if first.seconds < _TOO_QUICK_SECONDS else _SHORT
    prompt = _unseen_prompt(sentences)
    second = model.generate(Request(prompt, 1), cancel=cancel)
    before = model.usage.generated_tokens
    written = model.generate(Request(prompt, _TOKENS_WRITTEN), cancel=cancel)
    return Speed(
        round(max(each.new_prompt_tokens / max(each.seconds, 0.001) for each in (first, second)), 1),
        round((model.usage.generated_tokens - before) / max(written.seconds, 0.001), 1),
    )


def _unseen_prompt(sentences: int) -> Prompt:
    """It opens with a random word, so that no cache holds it."""
    shelves = "".join(f"Shelf {number} holds {number * 7} books. " for number in range(sentences))
    return Prompt.of(f"{secrets.token_hex(4)}. {shelves}Tell a long story about a fox.", prefill="Once")
