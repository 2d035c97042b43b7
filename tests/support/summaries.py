"""Documents and a scripted note-taker for the summary tests."""

import random
import re

from citewell.engine.documents.types import Block, Document, Page, Sentence, Span

HARBOUR = [
    "This report reviews the rebuilding of the Vidrupe harbour and its effect on ferry traffic. "
    "The harbour had silted up, and large ferries could no longer enter it at low tide. "
    "Staff met on Tuesdays in the small room behind the old customs house.",
    "Dredging deepened the harbour channel from 6 to 9 metres during the first year. "
    "Table 3 lists the serial codes of the pumps, see also figure 2. "
    "The new breakwater protects the ferry berths from winter storms. "
    "The council did not raise harbour fees during the works.",
    "In conclusion, we found that ferry traffic in the rebuilt harbour rose by 40% in two years. "
    "We thank the caterers and are grateful to the drivers of the minibus.",
]


def document_of(*pages, headings=(), kind="body"):
    """A block for each page, under the heading at the same position."""
    blocks = []
    for number, text in enumerate(pages, 1):
        found = re.finditer(r"\S.*?(?:\.(?= |$)|$)", text)
        sentences = tuple(Sentence(match[0], (Span(number, *match.span()),)) for match in found)
        blocks.append(Block(kind, tuple(headings[number - 1 : number]), sentences))
    return Document(tuple(Page(number, text) for number, text in enumerate(pages, 1)), tuple(blocks))


def nonsense(words, seed):
    """Sentences of twelve made-up words each."""
    chance = random.Random(seed)

    def sentence():
        return "The " + " ".join("".join(chance.choices("bdfgklmnoprstuv", k=7)) for _ in range(11)) + "."

    return " ".join(sentence() for _ in range(words // 12))


def long_document(words):
    return document_of(*(nonsense(480, page) for page in range(words // 480)))


def wordy(request):
    """A note-taker that always says too much, under ever new keys."""
    seed = request.prompt.text
    if request.grammar and "[write]" in request.grammar:
        keys = [nonsense(12, f"{seed}{n}").split()[1] for n in range(2)]
        return "".join(f"[write] ({key}) {nonsense(60, key)}\n" for key in (*keys, keys[0]))
    if request.grammar:
        return "".join(f"- {nonsense(60, f'{seed}{n}')}\n" for n in range(3))
    return nonsense(900, seed)


def echo(request):
    return request.prompt.messages[-1].text
