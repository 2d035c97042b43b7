"""A language model whose results are kept, so that no prompt is ever run twice."""

import dataclasses
from collections.abc import Callable, Sequence
from threading import Event
from typing import Any

from citewell.engine.base.resuming import Checkpoints
from citewell.engine.base.runtime import load_model, model_fingerprint, parallel_requests
from citewell.engine.base.settings import Settings
from citewell.models.interface import Choice, Generation, LanguageModel, Prompt, Request, Usage


class CachedModel:
    """Loads the real model only on a miss."""

    def __init__(self, settings: Settings) -> None:
        self.name = settings.model
        self.fingerprint = model_fingerprint(settings)
        self.parallel = parallel_requests(settings)
        self.usage = Usage()
        self.warning = ""
        self._settings = settings
        self._results = Checkpoints("model-results", object)
        self._generations = Checkpoints("model-results", Generation)
        self._chances = Checkpoints("model-results", list[float], self.fingerprint)

    @property
    def context_size(self) -> int:
        return self._remembered(("context", self._settings.context_size), lambda model: model.context_size)

    def generate(
        self, request: Request, *, on_text: Callable[[str], None] | None = None, cancel: Event | None = None
    ) -> Generation:
        generation = self.generate_many([request], cancel=cancel)[0]
        if on_text:
            on_text(generation.text)
        return generation

    def generate_many(self, requests: Sequence[Request], *, cancel: Event | None = None) -> list[Generation]:
        found = {request: self._generations.get(self.fingerprint, dataclasses.asdict(request)) for request in requests}
        done = {request: generation for request, generation in found.items() if generation}
        if missing := [request for request in found if request not in done]:
            generations = self._run(lambda model: model.generate_many(missing, cancel=cancel))
            for request, generation in zip(missing, generations, strict=True):
                done[request] = generation
                if not self.warning:  # A hit loads no model, so its warning would be lost.
                    self._generations.put(generation, self.fingerprint, dataclasses.asdict(request))
        return [done[request] for request in requests]

    def choose(self, prompt: Prompt, options: Sequence[str], *, cancel: Event | None = None) -> list[float]:
        return self.choose_many([Choice(prompt, tuple(options))], cancel=cancel)[0]

    def choose_many(self, choices: Sequence[Choice], *, cancel: Event | None = None) -> list[list[float]]:
        return self._chances.recall_many(
            lambda new: self._run(lambda model: model.choose_many(new, cancel=cancel)), choices, dataclasses.asdict
        )

    def count_tokens(self, text: str) -> int:
        return self._remembered(("tokens", text), lambda model: model.count_tokens(text))

    def _remembered(self, inputs: object, call: Callable[[LanguageModel], Any]) -> Any:
        return self._results.recall(lambda: self._run(call), self.fingerprint, inputs)

    def _run(self, call: Callable[[LanguageModel], Any]) -> Any:
        model = load_model(self._settings)
        before = dataclasses.replace(model.usage)
        result = call(model)
        self.usage.prompt_tokens += model.usage.prompt_tokens - before.prompt_tokens
        self.usage.generated_tokens += model.usage.generated_tokens - before.generated_tokens
        self.warning = model.warning
        return result
