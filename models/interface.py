"""What the engine may ask of a language model and of the encoders."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal, Protocol

if TYPE_CHECKING:
    from threading import Event

    import numpy as np
    from numpy.typing import NDArray

    Vectors = NDArray[np.float32]

Role = Literal["system", "user", "assistant"]
BUILT_IN_PARALLEL = 8


@dataclass(frozen=True)
class Message:
    role: Role
    text: str


@dataclass(frozen=True)
class Prompt:
    """A chat, and the opening of the reply for the model to continue.

    All text stays plain text: control tokens come from the model's own template alone.
    """

    messages: tuple[Message, ...]
    prefill: str = ""

    @classmethod
    def of(cls, user: str, *, system: str = "", examples: Sequence[Sequence[str]] = (), prefill: str = "") -> Prompt:
        """A prompt from its parts; `examples` are (user, assistant) pairs."""
        messages = [Message("system", system)] if system else []
        for asked, replied in examples:
            messages += [Message("user", asked), Message("assistant", replied)]
        return cls((*messages, Message("user", user)), prefill)

    @property
    def text(self) -> str:
        return "\n".join([*(message.text for message in self.messages), self.prefill]).strip()


@dataclass(frozen=True)
class Request:
    """One reply to generate. `grammar` is GBNF, which some servers cannot keep to; a temperature of 0 is greedy.

    With `max_tokens` of 0, the built-in runtime only reads the prompt, so that one which starts alike is quicker.
    """

    prompt: Prompt
    max_tokens: int = 256
    stop: tuple[str, ...] = ()
    grammar: str | None = None
    temperature: float = 0.0
    seed: int = 0


@dataclass(frozen=True)
class Choice:
    """The continuations of a prompt whose probabilities are wanted."""

    prompt: Prompt
    options: tuple[str, ...]


@dataclass(frozen=True)
class Generation:
    """`text` holds neither the prefill nor the stop string."""

    text: str
    finish: Literal["end", "stop", "length"] = "end"
    logprobs: tuple[float, ...] = ()
    """Of each token generated, the closing one included, before any grammar. Empty from a server that has none."""
    new_prompt_tokens: int = 0
    """Prompt tokens that had to be evaluated, the rest being cached."""
    seconds: float = field(default=0.0, compare=False)
    """Its share of the time that the call took."""


@dataclass
class Usage:
    """Running totals of tokens really evaluated."""

    prompt_tokens: int = 0
    generated_tokens: int = 0


class LanguageModel(Protocol):
    """Keeps several evaluated prefixes between calls, so alternating prompts cost only their new tail.

    Setting `cancel` raises `Cancelled`; a prompt past `context_size` raises `PromptTooLong`.
    """

    name: str
    fingerprint: str
    """Changes whenever the weights do: the key for cached results."""
    usage: Usage
    warning: str
    """For the user, once the model has failed its self-check."""
    parallel: int
    """How many requests are worth giving `generate_many` or `choose_many` at once."""

    @property
    def context_size(self) -> int: ...

    def generate(
        self, request: Request, *, on_text: Callable[[str], None] | None = None, cancel: Event | None = None
    ) -> Generation: ...

    def generate_many(self, requests: Sequence[Request], *, cancel: Event | None = None) -> list[Generation]:
        """Decodes the requests as parallel sequences, which share their common prefix."""

    def choose(self, prompt: Prompt, options: Sequence[str], *, cancel: Event | None = None) -> list[float]:
        """The probability of each continuation, normalised over `options`."""

    def choose_many(self, choices: Sequence[Choice], *, cancel: Event | None = None) -> list[list[float]]:
        """As `choose` for each. A server is sent several at once."""

    def count_tokens(self, text: str) -> int: ...


class Embedder(Protocol):
    name: str
    fingerprint: str
    max_tokens: int

    def embed(self, texts: Sequence[str], kind: Literal["query", "passage"] = "passage") -> Vectors:
        """Unit vectors, a row per text. To compare two like texts, embed both as "query"."""

    def count_tokens(self, text: str) -> int: ...


class Reranker(Protocol):
    name: str
    multilingual: bool

    def score(self, pairs: Sequence[tuple[str, str]]) -> list[float]:
        """A relevance logit for each (query, text) pair."""


@dataclass(frozen=True)
class Extract:
    """The span of a text that best answers a question."""

    start: int
    end: int
    margin: float
    """How much likelier it is than no answer at all, as a logit."""


class Reader(Protocol):
    name: str

    def extract(self, pairs: Sequence[tuple[str, str]]) -> list[Extract]:
        """The best span for each (question, text) pair."""


@dataclass(frozen=True)
class Entailment:
    """What a premise makes of a claim, as three probabilities that sum to 1."""

    entailed: float
    neutral: float
    contradicted: float


class Entailer(Protocol):
    name: str
    multilingual: bool

    def judge(self, pairs: Sequence[tuple[str, str]]) -> list[Entailment]:
        """For each (premise, claim) pair. Past 512 tokens, the longer text loses its end."""
