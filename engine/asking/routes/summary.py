"""What whole documents are about."""

from citewell.engine.asking.asked import Asked
from citewell.engine.asking.documents import documents_meant, left_out, means_documents
from citewell.engine.evidence.types import Answer, Cited
from citewell.engine.summaries.summarizer import summarize_document
from citewell.resources.messages import tr_in

_MOST_DOCUMENTS = 4
_WORDS = 60


def answer(asked: Asked) -> Answer | None:
    if not means_documents(asked.typed, asked):
        return None
    meant, library = documents_meant(asked), asked.library
    language = asked.language if asked.model_knows(asked.language) else None
    lines, sentences = [], list[Cited]()
    read = total = supported = 0
    for info in meant[:_MOST_DOCUMENTS]:
        summary = summarize_document(library.document(info.id), asked.model, _WORDS, language, job=asked.job.quiet())
        for number, each in enumerate(summary.sentences):
            label = f"{info.file}: " if len(meant) > 1 and not number else ""
            sources = tuple(library.source(info.id, [sentence]) for sentence in each.evidence[:1])
            sentences.append(Cited(label + each.text, sources))
            supported += each.supported
        lines.append(" ".join(each.text for each in sentences[len(sentences) - len(summary.sentences) :]))
        read, total = read + summary.words_read, total + summary.words_total
    note = tr_in(asked.language, "The model read the most telling {read} of {total} words.", read=read, total=total)
    note = f"{note} {left_out(asked, len(lines), len(meant))}".strip()
    return asked.cite(sentences, supported / (len(sentences) + 1), "\n".join(filter(None, lines)), note=note)
