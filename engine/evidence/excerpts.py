"""A sentence as the model is shown it, with its source."""

from dataclasses import replace

from citewell.engine.documents.types import Block, Sentence
from citewell.engine.evidence.types import Excerpt
from citewell.engine.library.library import Library
from citewell.engine.text.accounts import says, scale_in
from citewell.engine.text.questions import addresses_the_model
from citewell.engine.text.struck import live

_DIGIT_COST = 2
_HEADING_LENGTH = 120


def readable(text: str, with_struck: bool = False) -> str:
    """Nothing of a sentence that gives orders to a chatbot, and by default nothing that is struck out."""
    return "" if addresses_the_model(text) else text if with_struck else live(text)


def reading_cost(text: str) -> int:
    """In characters of prose. Digits cost more, because a token holds few of them."""
    return len(text) + _DIGIT_COST * sum(map(str.isdigit, text))


def excerpt_of(text: str, sentence: Sentence, block: Block, document: int, library: Library) -> Excerpt:
    pages = dict.fromkeys([sentence.page, *(span.page for span in sentence.spans)])
    source, *rest = (library.source(document, [sentence], block.headings, page) for page in pages)
    heading = " ".join(block.headings[-1:])[-_HEADING_LENGTH:]
    excerpt = Excerpt(text, source, further=tuple(rest), heading=heading)
    if block.kind != "table":
        return excerpt
    labelled = readable(sentence.text)
    # A caption's scale is not that of amounts per share.
    scale = (
        None
        if says(labelled.partition("|")[0], "per_unit")
        else scale_in(" ".join([labelled, *block.headings[::-1][:3], block.sentences[0].text]))
    )
    return replace(excerpt, in_table=True, labelled=labelled, scale=scale or 1.0)
