"""A value from an invoice, a form or the like. The model reads the whole page, and may only copy from it.

Search by meaning fails there: nothing ties "Who is the supplier?" to "From: Cedar Ltd" but the page around it.
"""

import math
import re
from collections.abc import Sequence
from typing import NamedTuple

from citewell.engine.asking.asked import Asked, Draft, Outcome
from citewell.engine.asking.prompts import form_request
from citewell.engine.asking.routing import rank_routes
from citewell.engine.asking.signals import has_kind, names_in
from citewell.engine.documents.ticks import TICKED
from citewell.engine.documents.types import Block, Sentence
from citewell.engine.evidence.gathering import readable
from citewell.engine.library.types import Hit
from citewell.engine.text.language import content_stems, detect_language, stems, words
from citewell.engine.text.refusals import is_refusal
from citewell.engine.text.sentences import ends_sentence
from citewell.models.interface import Generation

_MOST_PAGES, _LONGEST_PAGE = 3, 2000
_LEAST_FIELDS, _LONGEST_FIELD = 3, 10
_DECIDING_TOKENS = 2
"""The first tokens choose the field; the rest only copy it."""
_LEAST_SURE, _MOST_SURE = 0.5, 0.9


class _Line(NamedTuple):
    text: str
    sentence: Sentence
    block: Block

    @property
    def is_row(self) -> bool:
        return self.block.kind == "table"

    @property
    def is_field(self) -> bool:
        is_terse = len(self.text.split()) <= _LONGEST_FIELD and not self.is_row
        return is_terse and bool(": " in self.text or (re.search(r"\d", self.text) and not ends_sentence(self.text)))


def answer(asked: Asked) -> Outcome:
    """None unless the question is about one form, and the model finds its answer there."""
    hits = asked.search.hits
    if not hits or asked.expected in ("yes_no", "choice") or not (lines := _form(hits[0], asked)):
        return None
    hit, page = hits[0], "\n".join(line.text for line in lines)
    others = {each.document_id: each for each in hits if each.document_id != hit.document_id}.values()
    if not _is_named(hit, lines, asked) or any(_is_named(each, _form(each, asked), asked) for each in others):
        return None
    if TICKED in page or not asked.model_knows(asked.language, detect_language(page, asked.language)):
        return None

    def finish(reply: Generation) -> Outcome:
        value, chance = reply.text.strip().strip("*"), math.exp(sum(reply.logprobs[:_DECIDING_TOKENS]))
        line = None if is_refusal(value) or reply.finish == "length" else _holding(value, lines, asked)
        if not line or chance < max(_LEAST_SURE, asked.settings.refusal_threshold):
            return None
        source = asked.library.source(hit.document_id, [line.sentence], line.block.headings)
        return asked.answer(value, min(chance, _MOST_SURE), [source])

    return Draft(form_request(asked, page), finish)


def _form(hit: Hit, asked: Asked) -> list[_Line]:
    """The lines of the hit's page, if that is a short one, and much of it is fields."""
    if asked.library.documents([hit.path])[0].pages > _MOST_PAGES:
        return []
    document = asked.library.document(hit.document_id)
    printed = document.pages[hit.page - 1].text
    if len(printed) > _LONGEST_PAGE:
        return []
    lines = []
    for block in document.blocks:
        for sentence in (each for each in block.sentences if each.page == hit.page):
            span = sentence.spans[0]
            text = printed[span.start : span.end] if block.kind == "table" else sentence.text
            if text := readable(text, asked.search.query):
                lines.append(_Line(text, sentence, block))
    fields, prose = sum(line.is_field for line in lines), sum(ends_sentence(line.text) for line in lines)
    return lines if fields >= max(_LEAST_FIELDS, prose) else []


def _is_named(hit: Hit, lines: Sequence[_Line], asked: Asked) -> bool:
    """Whether the form has every name and number of the question."""
    held = stems(" ".join([hit.file.replace("_", " "), *(line.text for line in lines)]), asked.language)
    return bool(lines) and set(content_stems(names_in(asked.text), asked.language)) <= set(held)


def _holding(value: str, lines: Sequence[_Line], asked: Asked) -> _Line | None:
    """The line that the value was copied from, unless the question wants it worked out from the rows."""
    said, wanted = " ".join(words(value)), set(content_stems(asked.text, asked.language))
    if set(content_stems(value, asked.language)) <= wanted or not has_kind(value, asked.expected, asked.language):
        return None
    holding = [line for line in lines if f" {said} " in f" {' '.join(words(line.text))} "]
    if rank_routes(asked.typed, asked.library.embedder)[0].route != "fact":
        items = {stem for line in lines if line.is_row for stem in stems(line.text.partition("|")[0], asked.language)}
        holding = [] if wanted & items else [line for line in holding if not line.is_row]
    return max(holding, key=lambda line: len(wanted.intersection(stems(line.text, asked.language))), default=None)
