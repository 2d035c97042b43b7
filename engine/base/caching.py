"""A language model whose results are kept, so that no prompt is ever run twice."""

import dataclasses
from collections.abc import Callable, Sequence
from threading import Event
from typing import Any

from citewell.engine.base.runtime import load_model, model_fingerprint
from citewell.engine.base.settings import Settings
from citewell.engine.base.store import Store, key_of
from citewell.models.interface import Generation, LanguageModel, Prompt, Request, Usage


class CachedModel:
    """Loads the real model only on a miss."""

    def __init__(self, settings: Settings) -> None:
        self.name = settings.model
        self.fingerprint = model_fingerprint(settings)
        self.usage = Usage()
        self.warning = ""
        self._settings = settings
        self._results = Store("model-results")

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
        keys = [key_of(self.fingerprint, dataclasses.asdict(request)) for request in requests]
        found = {key: self._results.get(key) for key in keys}
        missing = {key: request for key, request in zip(keys, requests, strict=True) if found[key] is None}
        if missing:
            generations = self._run(lambda model: model.generate_many(list(missing.values()), cancel=cancel))
            for key, generation in zip(missing, generations, strict=True):
                found[key] = dataclasses.asdict(generation)
                self._results.put(key, found[key])
        return [Generation(**{**found[key], "logprobs": tuple(found[key]["logprobs"])}) for key in keys]

    def choose(self, prompt: Prompt, options: Sequence[str], *, cancel: Event | None = None) -> list[float]:
        inputs = dataclasses.asdict(prompt), list(options)
        return self._remembered(inputs, lambda model: model.choose(prompt, options, cancel=cancel))

    def count_tokens(self, text: str) -> int:
        return self._remembered(("tokens", text), lambda model: model.count_tokens(text))

    def _remembered(self, inputs: object, call: Callable[[LanguageModel], Any]) -> Any:
        key = key_of(self.fingerprint, inputs)
        if (result := self._results.get(key)) is None:
            result = self._run(call)
            self._results.put(key, result)
        return result

    def _run(self, call: Callable[[LanguageModel], Any]) -> Any:
        model = load_model(self._settings)
        before = dataclasses.replace(model.usage)
        result = call(model)
        self.usage.prompt_tokens += model.usage.prompt_tokens - before.prompt_tokens
        self.usage.generated_tokens += model.usage.generated_tokens - before.generated_tokens
        self.warning = model.warning
        return result
