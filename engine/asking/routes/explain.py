"""How, why and under what conditions: a few sentences, steps or a list, each checked against its source."""

import dataclasses
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from citewell.engine.asking import confidence
from citewell.engine.asking.asked import Asked, Draft, Outcome
from citewell.engine.asking.prompts import explanation_request
from citewell.engine.asking.routes import quote
from citewell.engine.asking.signals import text_language, weigh_evidence
from citewell.engine.asking.writing import Checked, check_reply
from citewell.engine.evidence.passages import gather_passages
from citewell.engine.evidence.types import Answer, Evidence, Turn
from citewell.engine.library.steering import has_one_name
from citewell.engine.library.types import Query
from citewell.engine.text.questions import parts_of
from citewell.models.interface import Generation
from citewell.resources.messages import tr_in

_LIST_ROOM = 1.5
_PART_ROOM = 0.7
_QUOTE_OPENING = 40


@dataclass(frozen=True)
class _Part:
    question: str
    checked: Checked
    signals: dict[str, float]
    chance: float


def answer(asked: Asked) -> Outcome:
    if not asked.search.hits:
        return asked.refuse()
    questions = parts_of(asked.text, asked.language)
    room = _PART_ROOM if len(questions) > 1 else _LIST_ROOM if asked.form == "list" else 1
    return _go_on(asked, questions, [], round(room * asked.settings.explanation_size))


def _go_on(asked: Asked, questions: Sequence[str], done: list[_Part], size: int) -> Outcome:
    """Each part of the question is searched and answered by itself, as a follow-up to the parts before."""
    if len(done) == len(questions):
        return _joined(asked, done)
    question, earlier = questions[len(done)], [*asked.history, *(Turn(part.question) for part in done)]
    part = asked if len(questions) == 1 else dataclasses.replace(asked, typed=question, history=earlier, form="")
    evidence = gather_passages(part.search, asked.library, size, reads_on=asked.form == "steps")
    language = text_language(part, evidence)
    if not asked.model_knows(asked.language, language):
        return quote.answer(asked, explains=True)
    signals = weigh_evidence(part, evidence) if evidence.excerpts else {}
    if not signals or confidence.ceiling("explained", signals) < asked.settings.refusal_threshold:
        chance = confidence.probability("explained", signals)
        return _go_on(asked, questions, [*done, _Part(question, Checked(), signals, chance)], size)

    def finish(reply: Generation) -> Outcome:
        checked = check_reply(reply, evidence.excerpts, language, asked.entailer, partial(_impersonal, asked, evidence))
        cited = weigh_evidence(part, _cited(evidence, checked)) | {"support": checked.support}
        chance = confidence.probability("explained", cited) if checked.sentences else 0.0
        return _go_on(asked, questions, [*done, _Part(question, checked, cited, chance)], size)

    return Draft(explanation_request(part, evidence), finish)


def _impersonal(asked: Asked, evidence: Evidence, claim: str) -> str:
    """Among several documents or parties, "the company" could be another's."""
    paths = list({each.source.path for each in evidence.excerpts})
    if len(paths) != 1 or not has_one_name(paths[0]):
        return claim
    return asked.library.impersonal(Query(claim, asked.language), paths)[0].text


def _cited(evidence: Evidence, checked: Checked) -> Evidence:
    """With the passages that were quoted alone: true sentences on another subject answer nothing."""
    quotes = [source for each in checked.sentences for source in each.sources]
    on_page = [hit for hit in evidence.hits if any((each.path, each.page) == (hit.path, hit.page) for each in quotes)]
    quoted = [hit for hit in on_page if any(each.quote[:_QUOTE_OPENING] in hit.text for each in quotes)]
    return dataclasses.replace(evidence, hits=tuple(quoted or on_page or evidence.hits))


def _joined(asked: Asked, parts: list[_Part]) -> Answer:
    sure = [part for part in parts if part.checked.sentences and part.chance >= asked.settings.refusal_threshold]
    if not sure:
        return asked.refuse(max(part.chance for part in parts))
    sentences = list(dict.fromkeys(each for part in sure for each in part.checked.sentences))
    notes = [
        tr_in(asked.language, "The documents do not answer this part: {question}", question=part.question)
        for part in parts
        if part not in sure
    ]
    if asked.form == "list" or any(part.checked.has_gap for part in sure):
        notes.append(tr_in(asked.language, "This may be incomplete. Open its sources to read on."))
    weakest = min(sure, key=lambda part: part.chance)
    return asked.cite(sentences, weakest.chance, note=" ".join(notes), signals=weakest.signals)
