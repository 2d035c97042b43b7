"""Answers that take more than a phrase."""

import dataclasses

from citewell.engine.asking.asked import Asked, Outcome, settled
from citewell.engine.asking.documents import documents_meant
from citewell.engine.asking.routes.fact import look_up
from citewell.resources.messages import tr_in

_LIST_EVIDENCE = 2400
_LIST_PASSAGES = 8


def answer(asked: Asked) -> Outcome:
    if asked.form != "list":
        return look_up(asked, asked.evidence(), asked.settings.prompt)
    library = asked.library.using(asked.settings.changed(passages_kept=_LIST_PASSAGES), embed=False)
    wider = dataclasses.replace(asked, library=library)
    evidence = wider.evidence(_LIST_EVIDENCE)
    total = sum(len(block.sentences) for info in documents_meant(asked) for block in library.document(info.id).blocks)
    note = tr_in(
        asked.language,
        "The model read the {read} most relevant of {total} sentences, so the list may be incomplete.",
        read=len(evidence.excerpts),
        total=total,
    )
    found = settled(look_up(wider, evidence, "list"), wider)
    return dataclasses.replace(found, note=note if len(evidence.excerpts) < total else "")
