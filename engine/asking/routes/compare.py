"""One question of several documents: each is answered from its own text, and code compares the figures."""

import dataclasses
from collections.abc import Mapping

from citewell.engine.asking.asked import Asked, settled
from citewell.engine.asking.documents import documents_meant
from citewell.engine.asking.prompts import single_request
from citewell.engine.asking.routes import fact
from citewell.engine.evidence.types import Answer, Cited
from citewell.engine.library.types import DocumentInfo
from citewell.engine.text.numbers import quantities_in
from citewell.engine.text.values import Quantity
from citewell.resources.messages import tr, tr_in

_MOST_DOCUMENTS = 6


def answer(asked: Asked) -> Answer | None:
    meant = documents_meant(asked)
    if not 2 <= len(meant) <= _MOST_DOCUMENTS or not asked.model_knows(asked.language):
        return None
    question = asked.model.generate(single_request(asked.text), cancel=asked.job.cancel).text.strip()
    if not question.endswith("?"):
        return None
    answers = {}
    for done, info in enumerate(meant):
        asked.job.report(tr("Reading each document"), done, len(meant))
        one = dataclasses.replace(asked, typed=question, only=[info.path], history=())
        answers[info] = settled(fact.answer(one), one)
    found = {info: each for info, each in answers.items() if each.answered}
    if len(found) < 2:
        return None
    sentences = [Cited(f"{info.file}: {each.text}", each.sources[:1]) for info, each in answers.items()]
    notes = [tr_in(asked.language, "Each document was asked: {question}", question=question)]
    if len(found) == len(answers) and (conclusion := _conclusion(found, asked.language)):
        sentences.append(Cited(conclusion, tuple(source for each in sentences for source in each.sources)))
    text, chance = "\n".join(each.text for each in sentences), min(each.confidence for each in found.values())
    return asked.cite(sentences, chance, text, note=" ".join(notes))


def _conclusion(answers: Mapping[DocumentInfo, Answer], language: str) -> str:
    """Empty unless each answer is one figure, and they are surely of one unit and scale."""
    figures: dict[str, Quantity] = {}
    for info, each in answers.items():
        stated = [figure for figure in quantities_in(each.text, language) if not (figure.is_loose or figure.is_year)]
        # A table's scale stands in its caption, and a bare figure may have lost it.
        if len(stated) != 1 or (
            stated[0].scale == 1 and " | " in each.sources[0].quote and stated[0].dimension != "share"
        ):
            return ""
        figures[info.file] = stated[0]
    if len({figure.dimension for figure in figures.values()}) > 1 or len(figures) < len(answers):
        return ""
    sizes = {file: figure.value * figure.size for file, figure in figures.items()}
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
