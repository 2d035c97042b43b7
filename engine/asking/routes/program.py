"""Questions on documents that need arithmetic or several look-ups, answered by a program."""

import re
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from citewell.engine.asking.asked import Asked
from citewell.engine.asking.confidence import ceiling
from citewell.engine.asking.signals import weigh_evidence
from citewell.engine.base.jobs import Job
from citewell.engine.evidence.types import Answer, Evidence
from citewell.engine.library.library import Library
from citewell.engine.library.types import Source
from citewell.engine.programs.choosing import Chooser
from citewell.engine.programs.driving import drive_one
from citewell.engine.programs.program import EXECUTE_CODE, GENERATE_CODE, SEARCH, Program, Step
from citewell.engine.programs.running import Run
from citewell.engine.programs.sandbox.snippet import works_nothing_out
from citewell.engine.programs.searching import search_in
from citewell.engine.programs.task_library import load_tasks
from citewell.engine.programs.tools import Toolbox, ToolContext
from citewell.engine.programs.tools.code import ExecuteCode, code_meant
from citewell.engine.programs.tools.search import SearchDocuments
from citewell.engine.text.language import content_stems, words
from citewell.engine.text.lexicon import is_in
from citewell.engine.text.numbers import quantities_in, years_in
from citewell.engine.text.questions import offers_alternatives
from citewell.engine.text.refusals import is_refusal
from citewell.models.interface import LanguageModel
from citewell.resources.messages import tr

# Numbers that code may use without the documents giving them: counts, and factors between units.
_CONSTANTS = {*range(13), 24, 52, 60, 100, 365, 1000, 1_000_000, 1_000_000_000}
_OF_SUMS = ("comparative", "than", "sum", "ratio", "calculate", "change", "compare")


def answer(asked: Asked) -> Answer | None:
    if not asked.settings.use_programs or not asked.model_knows(asked.language) or not _calls_for_sums(asked):
        return None
    evidence = asked.evidence(2 * asked.settings.evidence_size)
    if (
        not evidence.excerpts
        or ceiling("unchecked", weigh_evidence(asked, evidence)) < asked.settings.refusal_threshold
    ):
        return None
    return work_out(asked.text, evidence, asked.library, model=asked.model, job=asked.job, only=asked.only)


def _calls_for_sums(asked: Asked) -> bool:
    """A program answers in figures, which "What did they buy in 2021 and 2022?" does not ask for."""
    kinds = (f"asking.kinds.{kind}" for kind in _OF_SUMS)
    is_sum = any(is_in(word, kind, asked.language) for kind in kinds for word in words(asked.text))
    return is_sum or "%" in asked.text or asked.expected in ("number", "choice")


def work_out(
    question: str,
    evidence: Evidence,
    library: Library,
    *,
    model: LanguageModel,
    job: Job | None = None,
    only: Sequence[Path | str] = (),
) -> Answer | None:
    """None when the program fails, or uses a figure that the documents do not give."""
    if not evidence.excerpts:
        return None
    job = job or Job()
    first = Step(SEARCH, " ".join(evidence.query.split()), " ".join(each.text for each in evidence.excerpts).strip())
    start = Program(question.strip(), (first,))
    compares = offers_alternatives(question, evidence.language)
    shown = Chooser(load_tasks(), can_search=True).choose(start, "search/comparisons" if compares else "search/figures")
    context = ToolContext(
        search=partial(search_in, [library], only=only), sources=[each.source for each in evidence.excerpts]
    )
    run = Run(
        start,
        shown,
        Toolbox([SearchDocuments(), ExecuteCode()]),
        context,
        max_steps=library.settings.max_steps,
        on_step=lambda so_far: job.report(tr("Working it out"), len(so_far.steps), item=so_far),
        is_hopeless=lambda so_far: not compares and _ran_unsound_code(so_far),
    )
    solution = drive_one(run, model, job)
    program, text = solution.program, solution.answer
    if not text or text.endswith(":") or is_refusal(text) or program.steps[-1].failed:
        return None
    if not set(years_in(question)) <= set(years_in(_found(program, solution.sources))):
        return None
    if all(step.calls(SEARCH) for step in program.steps):  # A reply read straight off needs a fact's checks.
        return None
    used = _figures_used(program)
    is_weighed = _names_a_side(text, question) and not used.isdisjoint(_figures(_found(program, ())))
    if not (is_weighed if compares else _states_the_result(program)):
        return None
    return Answer(
        text,
        answered=True,
        confidence=solution.likelihood * (evidence.hits[0].score if evidence.hits else 1),
        sources=_bearing_on(used, solution.sources),
        language=evidence.language,
        program=str(program),
        retrieved=tuple((hit.file, hit.page) for hit in evidence.hits),
    )


def _found(program: Program, sources: Sequence[Source]) -> str:
    searches = (step.output or "" for step in program.steps if step.calls(SEARCH))
    return " ".join([*searches, *(source.file for source in sources)])


def _figures_used(program: Program) -> set[float]:
    """The numbers in the last code, or else in the model's reasoning, but for those in the question."""
    code = [step for step in program.steps if step.calls(GENERATE_CODE)]
    written = code[-1:] or [step for step in program.steps if not step.calls(SEARCH)]
    text = re.sub(r"[^\W\d]\w*", " ", " ".join(step.output or "" for step in written))
    return _figures(text) - _figures(program.input)


def _ran_unsound_code(program: Program) -> bool:
    """Whether the code just run works nothing out, or its figures are not the documents'."""
    last = program.steps[-1]
    if not last.calls(EXECUTE_CODE) or last.failed:
        return False
    used, found = _figures_used(program), _figures(_found(program, ()))
    scaled = {figure * scale for figure in found for scale in (1, 0.01, 1e3, 1e6, 1e9)}
    code = code_meant(last.input, program.up_to(len(program.steps) - 1))
    return not used & scaled or bool(used - scaled - _CONSTANTS) or works_nothing_out(code)


def _states_the_result(program: Program) -> bool:
    printed = [step.output or "" for step in program.steps if step.calls(EXECUTE_CODE) and not step.failed]
    stated, results = _figures(program.answer or ""), _figures(" ".join(printed[-1:]))
    return any(abs(each - result) <= 0.01 * result for each in stated for result in results)


def _names_a_side(answer: str, question: str) -> bool:
    return bool(set(content_stems(answer)) & set(content_stems(question)))


def _figures(text: str) -> set[float]:
    """With and without its scale, and both readings of "1 340", since a space may group thousands or part two cells."""
    quantities = [*quantities_in(text), *quantities_in(re.sub(r"(?<=\d) (?=\d)", "; ", text))]
    return {abs(number) for each in quantities if not each.is_loose for number in (each.value, *each.readings)}


def _bearing_on(used: set[float], sources: Sequence[Source]) -> tuple[Source, ...]:
    """The first source for each figure used; all of them where no figure tells."""
    giving = (next((source for source in sources if figure in _figures(source.quote)), None) for figure in used)
    wanted = set(giving)
    return tuple(source for source in sources if source in wanted) or tuple(sources)
