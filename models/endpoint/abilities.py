"""Finds out by trial what a chat server can do, since most pass over a field that they do not know."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from citewell.models.endpoint.connection import Rejected
from citewell.models.endpoint.streaming import StreamedReply
from citewell.models.interface import Prompt, Request
from citewell.resources.messages import tr

Fields = dict[str, Any]
GrammarFields = Callable[[str], Fields]

_PLAIN = Request(Prompt.of("Say hello."), max_tokens=4)
_PASSWORD = "7QZ"
_CONSTRAINED = Request(_PLAIN.prompt, max_tokens=6, grammar=f'root ::= "{_PASSWORD}"')
# Only a server that continues the reply lets the model finish a word that is cut in two.
_BEGUN = Request(Prompt.of("Repeat this: The weather is wonderful today.", prefill="The weather is wonder"), 3)


@dataclass(frozen=True)
class Abilities:
    fields: Fields = field(default_factory=dict)
    """The optional ones that it accepts."""
    grammar: GrammarFields | None = None
    prefill: Fields | None = None
    """What makes it continue a last message of the assistant's."""
    gives_logprobs: bool = False
    thinks: bool = False

    @property
    def limitations(self) -> tuple[str, ...]:
        lost = {
            tr("It takes no grammar, so a reply may miss its form and be discarded."): self.grammar is None,
            tr("It gives no probabilities, so confidence and verdicts are coarser."): not self.gives_logprobs,
            tr("It cannot continue a reply, so the model is told how the reply begins."): self.prefill is None,
            tr("Its model thinks before each reply, which is slower."): self.thinks,
        }
        return tuple(text for text, is_lost in lost.items() if is_lost)


def try_out(
    ask: Callable[[Request, Abilities], StreamedReply],
    optional: Sequence[Fields],
    grammars: Sequence[GrammarFields],
    prefills: Sequence[Fields],
) -> Abilities:
    """The sequences hold each way that some server spells these. The first grammar and prefill that work are kept."""

    def tried(request: Request, abilities: Abilities) -> StreamedReply | None:
        try:
            return ask(request, abilities)
        except Rejected:
            return None

    found = Abilities()
    reply = ask(_PLAIN, found)
    for fields in optional:
        if accepted := tried(_PLAIN, wider := replace(found, fields=found.fields | fields)):
            found, reply = wider, accepted
    for grammar in grammars:
        if (obeyed := tried(_CONSTRAINED, replace(found, grammar=grammar))) and obeyed.text == _PASSWORD:
            found = replace(found, grammar=grammar)
            break
    for prefill in prefills:
        if (continued := tried(_BEGUN, replace(found, prefill=prefill))) and continued.text.startswith("ful"):
            found = replace(found, prefill=prefill)
            break
    # A thought leaves no probabilities for the answer's first token, where choices are read.
    return replace(found, gives_logprobs=bool(reply.tokens) and not reply.has_thought, thinks=reply.has_thought)
