"""The same question of every document, each searched on its own."""

import dataclasses
import re

from citewell.engine.asking.asked import Asked, settled
from citewell.engine.asking.documents import by_document, documents_meant
from citewell.engine.asking.routes import fact, summary
from citewell.engine.evidence.types import Answer, Cited
from citewell.engine.text.folding import fold
from citewell.engine.text.wording import pattern
from citewell.resources.messages import tr, tr_in


def answer(asked: Asked) -> Answer | None:
    marker = re.compile(
        rf"\W*\b{pattern('asking.each').pattern} {pattern('asking.documents').pattern},?", re.IGNORECASE
    )
    if not (found := marker.search(asked.typed) or marker.search(fold(asked.typed))):
        return None
    question = (found.string[: found.start()] + found.string[found.end() :]).strip(" ,:")
    if summaries := summary.answer(dataclasses.replace(asked, typed=question)):
        return summaries
    meant, answers = documents_meant(asked), {}
    for done, info in enumerate(meant):
        asked.job.report(tr("Reading each document"), done, len(meant))
        one = dataclasses.replace(asked, typed=question, only=[info.path])
        answers[info] = settled(fact.answer(one), one)
    lines = by_document({info: each.text for info, each in answers.items()})
    sentences = [Cited(line, each.sources[:1]) for line, each in zip(lines, answers.values(), strict=True)]
    chances = [each.confidence for each in answers.values() if each.answered]
    note = tr_in(asked.language, "Each document was searched on its own.")
    return asked.cite(sentences, min(chances), "\n".join(lines), note=note) if chances else asked.refuse(note=note)
