"""One question of several documents: each is answered from its own text, and code compares the figures."""

import dataclasses
from collections.abc import Mapping

from citewell.engine.asking.asked import Asked, settled
from citewell.engine.asking.documents import documents_meant
from citewell.engine.asking.prompts import single_request
from citewell.engine.asking.routes import fact, figure
from citewell.engine.evidence.types import Answer, Cited
from citewell.engine.library.types import DocumentInfo
from citewell.engine.text.numbers import quantities_in
from citewell.engine.text.values import Quantity
from citewell.resources.messages import tr, tr_in

_MOST_DOCUMENTS = 6


def answer(asked: Asked) -> Answer | None:
    meant = documents_meant(asked)
    if not 2 <= len(meant) <= _MOST_DOCUMENTS:
        return None
    from_statements = {info: figure.of_one(_of(asked, info, asked.typed)) for info in meant}
    answers, notes = {info: each for info, each in from_statements.items() if each}, []
    if len(answers) < len(meant) and (question := _single(asked)):
        notes.append(tr_in(asked.language, "Each document was asked: {question}", question=question))
        for done, info in enumerate(meant):
            asked.job.report(tr("Reading each document"), done, len(meant))
            one = _of(asked, info, question)
            answers[info] = answers.get(info) or settled(fact.answer(one), one)
    found = {info: each for info, each in answers.items() if each.answered}
    if len(found) < 2 or len(answers) < len(meant):
        return None
    notes += [f"{info.file}: {each.note}" for info, each in found.items() if from_statements[info]]
    sentences = [
        Cited(f"{info.file}: {answers[info].text}", answers[info].sources[: None if from_statements[info] else 1])
        for info in meant
    ]
    if len(found) == len(answers) and (conclusion := _conclusion(found, asked.language)):
        sentences.append(Cited(conclusion, tuple(source for each in sentences for source in each.sources)))
    text, chance = "\n".join(each.text for each in sentences), min(each.confidence for each in found.values())
    return asked.cite(sentences, chance, text, note=" ".join(notes))


def _of(asked: Asked, document: DocumentInfo, question: str) -> Asked:
    return dataclasses.replace(asked, typed=question, only=[document.path], history=())


def _single(asked: Asked) -> str:
    """The question to put to each document; empty where the model cannot write it."""
    if not asked.model_knows(asked.language):
        return ""
    question = asked.model.generate(single_request(asked.text), cancel=asked.job.cancel).text.strip()
    return question if question.endswith("?") else ""


def _conclusion(answers: Mapping[DocumentInfo, Answer], language: str) -> str:
    """Empty unless each answer is one figure, and they are surely of one unit and scale."""
    figures: dict[str, Quantity] = {}
    for info, each in answers.items():
        said = quantities_in(each.text.partition(" (")[0], language)
        stated = [quantity for quantity in said if not (quantity.is_loose or quantity.is_year)]
        # A table's scale stands in its caption, and a bare figure may have lost it.
        is_bare = len(stated) == 1 and stated[0].scale == 1 and stated[0].dimension != "share"
        if len(stated) != 1 or (is_bare and each.route != "figure" and " | " in each.sources[0].quote):
            return ""
        figures[info.file] = stated[0]
    if len({each.dimension for each in figures.values()}) > 1 or len(figures) < len(answers):
        return ""
    sizes = {file: each.value * each.size for file, each in figures.items()}
    lowest, highest = min(sizes, key=sizes.__getitem__), max(sizes, key=sizes.__getitem__)
    if sizes[lowest] == sizes[highest]:
        return tr_in(language, "The figures are equal.")
    gap = (sizes[highest] - sizes[lowest]) / figures[highest].size
    return tr_in(
        language,
        "The highest is in {highest} and the lowest in {lowest}; they differ by {gap}.",
        highest=highest,
        lowest=lowest,
        gap=f"{gap:,.12g} {figures[highest].unit}".replace(",", "\u00a0").strip(),
    )
