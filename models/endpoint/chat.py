"""A server that takes chat messages, such as vLLM or LM Studio. What it lacks is made up for as far as can be."""

import contextlib
import dataclasses
import functools
import json
import math
import re
from collections.abc import Sequence
from typing import Any

from citewell.models.choices import normalised
from citewell.models.endpoint.abilities import Abilities, Fields, GrammarFields, try_out
from citewell.models.endpoint.connection import Rejected
from citewell.models.endpoint.literals import literals
from citewell.models.endpoint.server import Call, OnText, Server
from citewell.models.endpoint.streaming import StreamedReply
from citewell.models.interface import Message, Prompt, Request
from citewell.models.stops import before_stop

_BYTES_PER_TOKEN = 2.5  # Right for Latvian, and on the safe side for English.
_THOUGHT_TOKENS = 2048
_ECHO_TOKENS = 32
_SCHEMA_TOKENS = 24
_RIVALS = 20  # The most that servers give by default.
_LEAST_MASS = 0.05  # With less than this on the options, the model meant to write something else.
_UNLISTED = 1e-6
_SURENESS = 0.9  # Of a pick that came with no probability.
# The server turns a control token's text into the token, wherever it stands.
_CONTROL_TOKEN = re.compile(
    r"<[|｜][^\s<>]+>|<[^\s<>]+\|>|</?s>|<[be]os>|<(start|end)_of_\w+>|</?think>|\[/?(INST|SYSTEM_PROMPT)\]"
)
_CONTINUE = "{asked}\n\nYour reply begins:\n{prefill}\n\nWrite only what comes next in it."
_PICK = "{asked}\n\nReply with one of: {options}"


class ChatServer(Server):
    optional_fields: Sequence[Fields] = (
        {"logprobs": True},
        {"chat_template_kwargs": {"enable_thinking": False}},
        {"reasoning_effort": "none"},
        {"repeat_penalty": 1.0},
    )
    grammar_fields: Sequence[GrammarFields] = (
        lambda grammar: {"structured_outputs": {"grammar": grammar}},
        lambda grammar: {"guided_grammar": grammar},
        lambda grammar: {"grammar": grammar},
    )
    prefill_fields: Sequence[Fields] = ({"continue_final_message": True, "add_generation_prompt": False}, {})

    @property
    def url(self) -> str:
        return f"{self.connection.address.base}/chat/completions"

    @property
    def limitations(self) -> tuple[str, ...]:
        return self._abilities.limitations

    def sampling_fields(self, request: Request, max_tokens: int) -> Fields:
        return {"max_tokens": max_tokens, "temperature": request.temperature, "seed": request.seed}

    def schema_fields(self, schema: Fields) -> Fields:
        return {"response_format": {"type": "json_schema", "json_schema": {"name": "choice", "schema": schema}}}

    def generate(self, requests: Sequence[Request], on_text: OnText = None) -> list[StreamedReply]:
        if self._abilities.grammar and any(request.grammar for request in requests):
            with contextlib.suppress(Rejected):  # Its dialect of GBNF may lack something.
                return self.send([self._call(request, self._abilities) for request in requests], on_text)
        free = dataclasses.replace(self._abilities, grammar=None)
        choices = [literals(request.grammar or "") for request in requests]
        replies = self.send([self._call(request, free) for request in requests], None if any(choices) else on_text)
        for reply, allowed in zip(replies, choices, strict=True):
            if allowed:
                self._keep_to(reply, [before_stop(text, reply.request.stop) for text in allowed])
                if on_text:
                    on_text(reply.text)
        return replies

    def choose(self, prompt: Prompt, options: Sequence[str]) -> list[float]:
        if self._abilities.gives_logprobs and sum(masses := self._masses(prompt, options)) >= _LEAST_MASS:
            return normalised([max(mass, _UNLISTED) for mass in masses])
        picked, rest = self._pick(prompt, options), (1 - _SURENESS) / max(len(options) - 1, 1)
        return normalised([_SURENESS if index == picked else rest for index in range(len(options))])

    def count_tokens(self, text: str) -> int:
        return math.ceil(len(text.encode(errors="replace")) / _BYTES_PER_TOKEN)

    @functools.cached_property
    def _abilities(self) -> Abilities:
        def ask(request: Request, abilities: Abilities) -> StreamedReply:
            return self.send([self._call(request, abilities)])[0]

        return try_out(ask, self.optional_fields, self.grammar_fields, self.prefill_fields)

    def _call(self, request: Request, abilities: Abilities, **more: Any) -> Call:
        *earlier, last = request.prompt.messages
        prefill, fields, room = request.prompt.prefill, dict(abilities.fields), _THOUGHT_TOKENS * abilities.thinks
        is_quoted = bool(prefill) and abilities.prefill is None
        ending = [last]
        if is_quoted:
            ending, room = [Message("user", _CONTINUE.format(asked=last.text, prefill=prefill))], room + _ECHO_TOKENS
        elif prefill:
            ending, fields = [last, Message("assistant", prefill)], fields | (abilities.prefill or {})
        is_constrained = bool(request.grammar and abilities.grammar)
        if request.grammar and abilities.grammar:
            fields |= abilities.grammar(request.grammar)
        messages = [{"role": each.role, "content": _plain(each.text)} for each in (*earlier, *ending)]
        fields |= self.sampling_fields(request, request.max_tokens + room)
        body = {"model": self.listing.model, "messages": messages, "stream": True, **fields, **more}
        return Call(request, body, is_quoted and not is_constrained)

    def _keep_to(self, reply: StreamedReply, allowed: Sequence[str]) -> None:
        """Makes a reply that no grammar held one of the `allowed` texts, unless the model will have none of them."""
        if (index := _opening_option(reply.text, allowed)) is None:
            chances = self.choose(reply.request.prompt, allowed)
            if len(allowed) > 1 and min(chances) == max(chances):
                return
            index = chances.index(max(chances))
            reply.tokens = [{"logprob": math.log(chances[index])}]
        reply.text, reply.finish = allowed[index], "end"

    def _masses(self, prompt: Prompt, options: Sequence[str]) -> list[float]:
        """The chance that the reply opens with each option, from the rivals of its first token."""
        asked = prompt if prompt.prefill and self._abilities.prefill is not None else _offering(prompt, options)
        [reply] = self.send([self._call(Request(asked, max_tokens=1), self._abilities, top_logprobs=_RIVALS)])
        masses, keys = [0.0] * len(options), [_folded(option) for option in options]
        for rival in (reply.tokens[0].get("top_logprobs") or ()) if reply.tokens else ():
            start, chance = _folded(rival["token"]), math.exp(rival["logprob"])
            begun = [index for index, key in enumerate(keys) if start and key.startswith(start)]
            shares = [1 / len(begun) for _ in begun]
            if len(begun) > 1 and chance >= _LEAST_MASS and all(keys[index] != start for index in begun):
                # They open alike, so what follows decides between them.
                rests = [options[index].lstrip()[len(start) :] for index in begun]
                shares = self.choose(Prompt(prompt.messages, prompt.prefill + rival["token"]), rests)
            for index, share in zip(begun, shares, strict=True):
                masses[index] += chance * share
        return masses

    def _pick(self, prompt: Prompt, options: Sequence[str]) -> int | None:
        """Under a JSON schema, or else in the model's own words."""
        names = [option.strip() for option in options]
        schema = {"type": "object", "properties": {"reply": {"type": "string", "enum": names}}, "required": ["reply"]}
        request = Request(_offering(prompt, options), _SCHEMA_TOKENS + max(map(self.count_tokens, names)))
        new_turn = dataclasses.replace(self._abilities, prefill=None)
        try:
            [reply] = self.send([self._call(request, new_turn, **self.schema_fields(schema))])
        except Rejected:
            [reply] = self.send([self._call(request, new_turn)])
        try:
            return names.index(json.loads(reply.text)["reply"])
        except (ValueError, KeyError, TypeError):
            return _opening_option(reply.text, options)


def _plain(text: str) -> str:
    """A zero-width space after its first character makes a control token ordinary text."""
    whole = text.encode(errors="replace").decode()
    return _CONTROL_TOKEN.sub(lambda found: f"{found[0][0]}\u200b{found[0][1:]}", whole)


def _folded(text: str) -> str:
    return text.strip().lower()


def _offering(prompt: Prompt, options: Sequence[str]) -> Prompt:
    *earlier, last = prompt.messages
    asked = _PICK.format(asked=last.text, options=" | ".join(option.strip() for option in options))
    return Prompt((*earlier, Message("user", asked)), prompt.prefill)


def _opening_option(text: str, options: Sequence[str]) -> int | None:
    """The longest of the options that the text opens with, in whole words."""
    text = _folded(text).lstrip('*"')
    patterns = [rf"{re.escape(key)}(?!\w)" if (key := _folded(option)) else "$" for option in options]
    opened = [index for index, pattern in enumerate(patterns) if re.match(pattern, text)]
    return max(opened, key=lambda index: len(options[index].strip()), default=None)
