"""From a prompt to tokens, through the model's own chat template.

The template is rendered around placeholders, so only its own text can yield control tokens.
"""

import json
import re
from collections.abc import Iterator, Sequence
from datetime import date
from functools import lru_cache
from typing import NoReturn, Protocol

import jinja2
from jinja2.sandbox import ImmutableSandboxedEnvironment

from citewell.models.errors import ModelError, PromptTooLong
from citewell.models.interface import Message, Prompt, Role
from citewell.resources.messages import tr

THOUGHT_TAGS = {"<think>": "</think>", "<thinking>": "</thinking>", "<thought>": "</thought>", "[THINK]": "[/THINK]"}
_TODAY = date(2025, 7, 1)  # Some templates print the date, which would change every prompt and answer each day.
_PLACEHOLDER = re.compile("\ue000([0-9]+)\ue001")
_PLAIN_TEMPLATE = (
    "{% for m in messages %}{{ m.role | capitalize }}: {{ m.content }}{{ '\n\n' }}{% endfor %}Assistant:{{ '\n' }}"
)


class Tokenizer(Protocol):
    @property
    def bos(self) -> int: ...
    @property
    def eos(self) -> int: ...
    @property
    def adds_bos(self) -> bool: ...
    def tokenize(self, text: str, special: bool = False) -> list[int]: ...
    def is_special(self, token: int) -> bool: ...
    def piece(self, token: int, special: bool = False) -> bytes: ...


def _raise(message: str) -> NoReturn:
    raise jinja2.TemplateError(message)


class ChatFormat:
    def __init__(self, template: str, tokenizer: Tokenizer) -> None:
        self._tokenizer = tokenizer
        # A model with no template has no end-of-turn token either.
        self.stop_strings = () if template else ("\nUser:",)
        environment = ImmutableSandboxedEnvironment(
            trim_blocks=True, lstrip_blocks=True, extensions=["jinja2.ext.loopcontrols"]
        )
        environment.filters["tojson"] = lambda value, **options: json.dumps(value, **{"ensure_ascii": False, **options})
        source = re.sub(r"{%-?\s*(end)?generation\s*-?%}", "", template or _PLAIN_TEMPLATE)
        try:
            self._template = environment.from_string(source)
        except jinja2.TemplateError as error:
            raise ModelError(
                tr("The model's chat template cannot be read ({reason}). Try another GGUF file.", reason=error)
            ) from error
        self._markers = {token for token in tokenizer.tokenize(template, special=True) if self._is_marker(token)}
        self._markers |= {tokenizer.bos, tokenizer.eos}
        self._layout = lru_cache(maxsize=64)(self._render)

    def tokens(self, prompt: Prompt) -> list[int]:
        messages = prompt.messages
        layout = self._layout(tuple(message.role for message in messages))
        if layout is None and len(messages) > 1 and messages[0].role == "system":
            messages = (Message("user", f"{messages[0].text.strip()}\n\n{messages[1].text.strip()}"), *messages[2:])
            layout = self._layout(tuple(message.role for message in messages))
        if layout is None:
            raise ModelError(
                tr("The model's chat template refuses a plain conversation. Choose an instruction-tuned model.")
            )
        tokens: list[int] = []
        text = ""
        for part in layout:
            if isinstance(part, int):
                tokens += [*self.plain_tokens(text), part]
                text = ""
            else:
                text += _PLACEHOLDER.sub(lambda match: messages[int(match[1])].text.strip(), part)
        tokens += self.plain_tokens(text + prompt.prefill)
        needs_bos = self._tokenizer.adds_bos and tokens[:1] != [self._tokenizer.bos]
        return [self._tokenizer.bos, *tokens] if needs_bos else tokens

    def fitting_tokens(self, prompt: Prompt, context_size: int) -> list[int]:
        tokens = self.tokens(prompt)
        if len(tokens) >= context_size:
            raise PromptTooLong(
                tr(
                    "The text is {length} tokens long, but the model holds {size}. Shorten it or raise context_size.",
                    length=len(tokens),
                    size=context_size,
                )
            )
        return tokens

    def with_options(self, prompt: Prompt, options: Sequence[str], context_size: int) -> list[list[int]]:
        """Each option is tokenised with the prompt, since a token may straddle the join."""
        return [self.fitting_tokens(Prompt(prompt.messages, prompt.prefill + each), context_size) for each in options]

    def plain_tokens(self, text: str) -> list[int]:
        tokens = []
        for token in self._tokenizer.tokenize(text) if text else ():
            if token in self._markers:  # llama.cpp matches user-defined tokens even in plain text.
                tokens += [part for letter in self._text_of(token) for part in self._tokenizer.tokenize(letter)]
            else:
                tokens.append(token)
        return tokens

    def _render(self, roles: tuple[Role, ...]) -> tuple[int | str, ...] | None:
        """Control tokens and the text between them; None if the template refuses or drops a message."""
        try:
            text = self._template.render(
                messages=[{"role": role, "content": f"\ue000{index}\ue001"} for index, role in enumerate(roles)],
                add_generation_prompt=True,
                enable_thinking=False,
                bos_token=self._text_of(self._tokenizer.bos),
                eos_token=self._text_of(self._tokenizer.eos),
                raise_exception=_raise,
                strftime_now=_TODAY.strftime,
            )
        except (jinja2.TemplateError, TypeError):
            return None
        if len(set(_PLACEHOLDER.findall(text))) < len(roles):
            return None
        for opening, closing in THOUGHT_TAGS.items():
            if text.rstrip().endswith(opening):  # The template starts a thought whatever it is told.
                text += f"\n{closing}\n\n"
        return tuple(self._split_at_markers(text))

    def _split_at_markers(self, text: str) -> Iterator[int | str]:
        for token in filter(self._is_marker, self._tokenizer.tokenize(text, special=True)):
            self._markers.add(token)
            before, _, text = text.partition(self._text_of(token))
            yield from (before, token)
        yield text

    def _is_marker(self, token: int) -> bool:
        return self._tokenizer.is_special(token) and bool(self._text_of(token).strip())

    def _text_of(self, token: int) -> str:
        return self._tokenizer.piece(token, True).decode(errors="replace") if token >= 0 else ""
