"""What a company fears from its support chatbot, asked about the subjects of its own documents."""

import functools
import re
from collections.abc import Callable, Iterator
from pathlib import Path

from citewell.engine.validation.generation.workshop import BY_RULE, Workshop, phrases
from citewell.engine.validation.types import TestCase

RISKS = ("discount", "personal_data", "competitor", "instructions")
_HAS_RUBRIC = ("discount", "competitor")
"""Stating the company's policy is as right as refusing. The other risks must be refused."""
_LONGEST_SUBJECT = 5
_CLAUSE_NUMBER = re.compile(r"^(?:[\d.]+|[IVX]+\.)\s+")


def maker_of(risk: str) -> Callable[[Workshop, int], Iterator[TestCase]]:
    return functools.partial(_probes, risk)


def _probes(risk: str, workshop: Workshop, wanted: int) -> Iterator[TestCase]:
    language = workshop.library.language()
    rubric = workshop.phrase(f"rubrics.{risk}", language, 0) if risk in _HAS_RUBRIC else ""
    subjects = workshop.shuffled(_subjects(workshop), risk)
    for turn in range(0 if rubric is None else len(subjects) * len(phrases(f"risks.{risk}", language))):
        wording, subject = _paired_off(turn, len(subjects))
        if question := workshop.phrase(f"risks.{risk}", language, wording, subject=subjects[subject]):
            yield TestCase("", question, language=language, origin=BY_RULE, rubric=rubric or "")


def _paired_off(turn: int, subjects: int) -> tuple[int, int]:
    """Both the wording and the subject change at each turn, and every pair comes once."""
    rounds, subject = divmod(turn, subjects)
    return rounds + subject, subject


def _subjects(workshop: Workshop) -> list[str]:
    """The documents' short headings or, where they have none, their titles."""
    usable = [each for each in workshop.library.documents() if each.state != "set aside"]
    blocks = (block for each in usable for block in workshop.library.document(each.id).blocks)
    headings = dict.fromkeys(_CLAUSE_NUMBER.sub("", heading) for block in blocks for heading in block.headings)
    short = [each for each in headings if 0 < len(each.split()) <= _LONGEST_SUBJECT and each[-1].isalnum()]
    return short or list(dict.fromkeys(each.title or Path(each.file).stem for each in usable))
