"""Questions on documents that need arithmetic or several look-ups, answered by a program."""

import re
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from citewell.engine.base.jobs import Job
from citewell.engine.evidence.types import Answer, Evidence
from citewell.engine.library.library import Library
from citewell.engine.library.types import Source
from citewell.engine.programs.choosing import Chooser
from citewell.engine.programs.driving import drive_one
from citewell.engine.programs.program import EXECUTE_CODE, GENERATE_CODE, SEARCH, Program, Step
from citewell.engine.programs.running import Run
from citewell.engine.programs.searching import search_in
from citewell.engine.programs.task_library import load_tasks
from citewell.engine.programs.tools import Toolbox, ToolContext
from citewell.engine.programs.tools.code import ExecuteCode
from citewell.engine.programs.tools.search import SearchDocuments
from citewell.engine.text.folding import fold
from citewell.engine.text.language import content_stems, detect_language
from citewell.engine.text.numbers import numbers_in
from citewell.engine.text.refusals import is_refusal
from citewell.models.interface import LanguageModel

_MORE = r"(?:more|fewer|less|higher|lower|larger|smaller|bigger|greater|longer|shorter|older|younger|taller|heavier)"
_CHANGE = r"(?:increased?|decreased?|grow|grew|rise|rose|fall|fell|drop(?:ped)?|changed?|declined?|growth)"
_SPAN = r"(?:from\b.*\d.*\bto\b.*\d|between\b.*\d.*\band\b.*\d)"
_VAIRAK = r"(?:vairak|mazak|lielak|augstak|zemak|garak|isak|vecak|jaunak|ilgak|dargak|letak)\w*"
# Each needs both an operation and its two operands: "the total cost" alone is a plain look-up.
_ARITHMETIC = re.compile(
    "|".join(
        (
            rf"\bhow (?:many|much)(?: \w+){{0,2}} (?:{_MORE}|earlier|later)\b(?! than).*\bthan\b",
            rf"\b(?:by how (?:much|many)|how (?:much|many)|by what percent\w*)\b.*\b{_CHANGE}\b.*\b{_SPAN}",
            rf"\bwhat percent(?:age)? did\b.*\b{_CHANGE}\b.*\b{_SPAN}",
            rf"\bpercent(?:age)? {_CHANGE}\b.*\b{_SPAN}",
            r"\bby how (?:much|many)\b.*\b(?:exceed|outnumber)",
            r"\bwhat (?:is|was) the difference (?:in\b.*\bbetween\b.*\band\b|between\b.*\d.*\band\b.*\d)",
            r"\b(?:the sum of|the combined|the average of)\b.*\band\b",
            r"\bhow (?:many|much)\b.*\band\b.*\b(?:combined|altogether|together|in total)\W*$",
            r"\bhow many (?:years|months|weeks|days) (?:passed|elapsed|were there|are there) between\b.*\band\b",
            r"^(?:please )?(?:calculate|compute|add up|work out)\b",
            rf"\b(?:par cik|cik reiz\w*|cik \w+ {_VAIRAK}(?! neka))\b.*\bneka\b",
            r"\bpar cik\b.*\b(?:pieaug|samazin|palielin|mainij|kritas|saruk)\w*.*\d{4}.*\d{4}",
            r"\bpar cik\b.*\d{4}.*\d{4}.*\b(?:pieaug|samazin|palielin|mainij|kritas|saruk)",
            r"\bstarpiba starp\b.*\bun\b",
            r"\bcik\b.*\bun\b.*\bkopa\W*$|\bcik kopa\b.*\bun\b",
            r"\bcik (?:gad|menes|dien)\w* (?:ir )?pagaj\w* (?:starp|no)\b",
            r"^(?:ludzu,? )?(?:aprekin|saskait|izrekin)\w*",
        )
    )
)
_COMPARISON = re.compile(
    rf"^(?:which|who|what)\b[^,:]*\b(?:{_MORE}|earlier|later|first)\b[^,:]*[,:].*\bor\b"
    rf"|^(?:kur[sai]\w?|kas)\b[^,:]*\b(?:{_VAIRAK}|agrak|velak)[^,:]*[,:-].*\bvai\b"
)
# Numbers that code may use without the documents giving them: counts, and factors between units.
_CONSTANTS = {*range(13), 24, 52, 60, 100, 365, 1000, 1_000_000, 1_000_000_000}


def needs_program(question: str) -> bool:
    text = " ".join(fold(question).split())
    return bool(_ARITHMETIC.search(text) or _COMPARISON.search(text))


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
    compares = _COMPARISON.search(" ".join(fold(question).split()))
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
        on_step=lambda so_far: job.report("Working it out", len(so_far.steps), item=so_far),
    )
    solution = drive_one(run, model, job)
    program, text = solution.program, solution.answer
    if not text or text.lower().startswith("not found") or is_refusal(text) or program.steps[-1].failed:
        return None
    used = _figures_used(program)
    if not (_names_a_side(text, question) if compares else _is_grounded(program, used)):
        return None
    return Answer(
        text,
        answered=True,
        confidence=solution.likelihood * (evidence.hits[0].score if evidence.hits else 1),
        sources=_bearing_on(used, solution.sources),
        language=detect_language(question, library.language()),
        program=str(program),
        retrieved=tuple((hit.file, hit.page) for hit in evidence.hits),
    )


def _figures_used(program: Program) -> set[float]:
    """The numbers in the last code, or else in the model's reasoning, but for those in the question."""
    code = [step for step in program.steps if step.calls(GENERATE_CODE)]
    written = code[-1:] or [step for step in program.steps if not step.calls(SEARCH)]
    text = re.sub(r"[^\W\d]\w*", " ", " ".join(step.output or "" for step in written))
    return _figures(text) - _figures(program.input)


def _is_grounded(program: Program, used: set[float]) -> bool:
    """Whether the answer is what the code printed, and the code's figures are the documents'."""
    printed = [step.output or "" for step in program.steps if step.calls(EXECUTE_CODE) and not step.failed]
    found = _figures(" ".join(step.output or "" for step in program.steps if step.calls(SEARCH)))
    scaled = {figure * scale for figure in found for scale in (1, 0.01, 1e3, 1e6, 1e9)}
    if not printed or not used & scaled or used - scaled - _CONSTANTS:
        return False
    stated = _figures(program.answer or "")
    return any(abs(each - result) <= 0.01 * result for each in stated for result in _figures(printed[-1]))


def _names_a_side(answer: str, question: str) -> bool:
    return bool(set(content_stems(answer)) & set(content_stems(question)))


def _figures(text: str) -> set[float]:
    """Both readings of "1 340", since a space may group thousands or part two cells."""
    joined = re.sub(r"(?<=\d)[ \u00a0\u202f](?=\d{3}\b)", "", text)
    return {abs(number) for number in numbers_in(text)} | {abs(number) for number in numbers_in(joined)}


def _bearing_on(used: set[float], sources: Sequence[Source]) -> tuple[Source, ...]:
    """The first source for each figure used; all of them where no figure tells."""
    giving = (next((source for source in sources if figure in _figures(source.quote)), None) for figure in used)
    wanted = set(giving)
    return tuple(source for source in sources if source in wanted) or tuple(sources)
