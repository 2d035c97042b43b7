"""What whole documents are about."""

from citewell.engine.asking.asked import Asked, Draft, Plan
from citewell.engine.evidence.types import Cited, Search
from citewell.engine.summaries.summarizer import summarize_document
from citewell.resources.messages import tr_in

_MOST_DOCUMENTS = 4
_WORDS = 60


def applies(asked: Asked, search: Search) -> bool:
    return True


def answer(asked: Asked, plan: Plan) -> Draft | None:
    if plan.form == "list":
        return None
    library, cards = asked.library, asked.library.cards(plan.search.paths)
    language = asked.language if asked.model_knows(asked.language) else None
    sentences, read, total = list[Cited](), 0, 0
    for card in cards[:_MOST_DOCUMENTS]:
        summary = summarize_document(library.document(card.id), asked.model, _WORDS, language, job=asked.job.quiet())
        for number, each in enumerate(summary.sentences):
            label = f"{card.label}: " if len(cards) > 1 and not number else ""
            sentences.append(
                Cited(label + each.text, tuple(library.source(card.id, [one]) for one in each.evidence[:1]))
            )
        read, total = read + summary.words_read, total + summary.words_total
    note = tr_in(asked.language, "The model read the most telling {read} of {total} words.", read=read, total=total)
    return Draft(sentences, {"swept": 1}, [note])
