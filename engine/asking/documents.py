"""Which documents a question is about, and answers that have a part for each."""

from collections.abc import Mapping

from citewell.engine.asking.asked import Asked
from citewell.engine.library.steering import steer
from citewell.engine.library.types import DocumentInfo
from citewell.engine.text.language import content_words, stem, stems
from citewell.engine.text.lexicon import is_in
from citewell.resources.messages import tr_in


def readable_documents(asked: Asked) -> list[DocumentInfo]:
    return [document for document in asked.library.documents(asked.only) if document.state != "set aside"]


def documents_meant(asked: Asked) -> list[DocumentInfo]:
    """Those that the question names, or else all."""
    documents = readable_documents(asked)
    named = steer(asked.typed, asked.language, {document.id: document.file for document in documents}).documents
    return [document for document in documents if not named or document.id in named]


def means_documents(subject: str, asked: Asked) -> bool:
    """True for "this report" or a file's name; false for "the third clause"."""
    names = set(stems(" ".join(document.file for document in readable_documents(asked)), asked.language))
    return bool(names) and all(
        stem(word, asked.language) in names
        or is_in(word, "asking.documents", None)
        or is_in(word, "asking.summary", None)
        for word in content_words(subject, asked.language)
    )


def by_document(texts: Mapping[DocumentInfo, str]) -> list[str]:
    return [text if len(texts) == 1 else f"{info.file}: {text}" for info, text in texts.items()]


def left_out(asked: Asked, read: int, total: int) -> str:
    if read >= total:
        return ""
    return tr_in(
        asked.language,
        "This covers the first {read} of {total} documents. Choose documents to ask about the rest.",
        read=read,
        total=total,
    )
