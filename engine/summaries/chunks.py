"""Cutting a document into parts that the model can hold."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass

from citewell.engine.documents.types import Document
from citewell.engine.summaries.writer import Writer


@dataclass(frozen=True)
class Chunk:
    text: str
    page: int
    """Where it starts."""


def chunks_of(document: Document, writer: Writer) -> list[Chunk]:
    """Whole sentences in parts of about equal size, so that no stub gets as many notes as a full part."""
    pieces = list(_pieces(document, writer))
    total = sum(tokens for _, _, tokens in pieces)
    even_size = total / max(1, math.ceil(total / (0.95 * writer.chunk_tokens)))
    groups: list[list[tuple[str, int]]] = []
    size = 0
    for text, page, tokens in pieces:
        if not groups or size >= even_size or size + tokens > writer.chunk_tokens:
            groups.append([])
            size = 0
        groups[-1].append((text, page))
        size += tokens
    return [Chunk("".join(text for text, _ in group).strip(), group[0][1]) for group in groups]


def _pieces(document: Document, writer: Writer) -> Iterator[tuple[str, int, int]]:
    """(text with its leading separator, page, tokens) for each sentence, or each piece of an overlong one."""
    for block in document.blocks:
        writer.job.check()
        for index, sentence in enumerate(block.sentences):
            separator = " " if index and block.kind != "table" else "\n"
            rest = sentence.text.strip()
            while rest:
                piece = writer.clipped(rest[: 8 * writer.chunk_tokens], writer.chunk_tokens - 2)
                yield separator + piece, sentence.page, writer.model.count_tokens(separator + piece)
                rest = rest[len(piece) :].lstrip()
