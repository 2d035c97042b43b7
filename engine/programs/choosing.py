"""Picks the demonstrations for a new task by its likeness to the library's.

Likeness is of wording and form, not of subject: a sum about apples needs other sums, not other apples.
A task's programs are shown whole and in order, so that the model keeps them evaluated between inputs.
"""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from citewell.engine.base.errors import InputError
from citewell.engine.programs.marking import options_in
from citewell.engine.programs.program import DEFAULT_TASK, GENERATE_CODE, SEARCH, TABLE, Program
from citewell.engine.programs.sandbox import default_sandbox
from citewell.engine.programs.sandbox.snippet import uses_libraries
from citewell.engine.programs.task_library import Demonstrations, Task
from citewell.engine.text.folding import fold
from citewell.engine.text.language import detect_language
from citewell.engine.text.numbers import quantities_in
from citewell.engine.text.wording import pattern
from citewell.resources.messages import tr

# A task must be this much more alike than the general one for the input's form, or the likeness may be chance.
_HEAD_START = {SEARCH: 0.25, "reasoning": 0.08, "arithmetic": 0.1}
_MEMORY_HEAD_START = 0.15
_SAVED_ALIKE = 0.2
# Saved programs as near as this are shown alone, since ours would only pull the model another way.
_SAME_KIND = 0.4
_MOST_SAVED = 3
_WORD_PROBLEMS = "arithmetic/word-problems"


class Chooser:
    def __init__(self, tasks: Sequence[Task], *, can_search: bool = False, remembers: bool = False) -> None:
        from sklearn.feature_extraction.text import HashingVectorizer, TfidfTransformer, TfidfVectorizer
        from sklearn.pipeline import make_pipeline

        usable = (
            task if task.saved else replace(task, programs=tuple(filter(_runs_here, task.programs))) for task in tasks
        )
        self._tasks = [
            task for task in usable if task.programs and (can_search or not (task.calls(SEARCH) or task.calls(TABLE)))
        ]
        self._can_search, self._remembers = can_search, remembers
        self._entries = [(task, program) for task in self._tasks for program in task.programs]
        # Hashing keeps words that the library lacks, which then count against a match.
        hashing = HashingVectorizer(analyzer=_features, alternate_sign=False, norm=None, n_features=1 << 18)
        self._vectoriser = make_pipeline(hashing, TfidfTransformer(sublinear_tf=True))
        self._vectors = self._vectoriser.fit_transform([program.input for _, program in self._entries])
        # Here such words are passed over: they are the input's data, and say nothing of its kind.
        self._ours = [task for task in self._tasks if not (task.saved or task.calls(TABLE))]
        self._kind_vectoriser = TfidfVectorizer(analyzer=_features, sublinear_tf=True)
        # All of a task's programs describe it, so that the choice is the same whatever the sandbox can run.
        whole = {task.label: task.programs for task in tasks if not task.saved}
        wordings = (
            " ".join([task.name, *(f"{each.task} {each.input}" for each in whole[task.label])]) for task in self._ours
        )
        self._kinds = self._kind_vectoriser.fit_transform(wordings)

    @property
    def groups(self) -> list[str]:
        return list(dict.fromkeys(task.group for task in self._tasks))

    def choose(self, program: Program, among: str | None = None) -> Demonstrations:
        """The best task's programs, then the user's own that are alike. `among` names a group or a task."""
        ranked = self.ranked(program)
        if among:
            task = next((task for _, task, _ in ranked if among in (task.group, task.name, task.label)), None)
            if task is None:
                raise InputError(
                    tr(
                        "There is no task or group named {among}. The groups are: {names}.",
                        among=among,
                        names=", ".join(self.groups),
                    )
                )
            if not task.saved:
                return Demonstrations(task.programs, (task.label,))
            return self._with_saved(None, [entry for entry in ranked if entry[1] is task])
        saved = [entry for entry in ranked if entry[1].saved and entry[0] >= max(_SAVED_ALIKE, ranked[0][0] * 0.7)]
        alone = saved and saved[0] is ranked[0] and saved[0][0] >= _SAME_KIND
        return self._with_saved(None if alone else self._best_built_in(program), saved)

    def ranked(self, program: Program) -> list[tuple[float, Task, Program]]:
        """Every program of the library with its likeness from 0 to 1, the nearest first."""
        likeness = (self._vectors @ self._vectoriser.transform([_wording(program)]).T).toarray().ravel()
        scored = [(float(score), *entry) for score, entry in zip(likeness, self._entries, strict=True)]
        return sorted(scored, key=lambda entry: -entry[0])

    def _best_built_in(self, program: Program) -> Task:
        likeness = (self._kinds @ self._kind_vectoriser.transform([_wording(program)]).T).toarray().ravel()
        general = self._general_task(program)

        def merit(task: Task, score: float) -> tuple[bool, float]:
            head_start = _HEAD_START[task.group] if general in (task.group, task.label) else 0
            head_start += _MEMORY_HEAD_START * (self._remembers and task.calls("write"))
            return task.programs[0].task == program.task, score + head_start

        return max(zip(self._ours, likeness, strict=True), key=lambda entry: merit(*entry))[0]

    def _general_task(self, program: Program) -> str:
        text, language = fold(program.input), detect_language(program.input)
        figures = [each for each in quantities_in(program.input) if not (each.is_year or each.is_loose)]
        # A question that brings no data of its own is about the documents.
        bare_question = "?" in text and len(figures) < 2 and not re.search(r'["“„]', text)
        searched = any(step.calls(SEARCH) for step in program.steps)
        named = re.search(rf"\b{pattern('programs.names_documents').pattern}", text)
        if self._can_search and (bare_question or searched or named):
            return SEARCH
        if options_in(program.input):
            return "reasoning/multiple-choice"
        if not figures:
            return "reasoning/open-questions"
        sums = {task.language: task.label for task in self._ours if task.label.startswith(_WORD_PROBLEMS)}
        return sums.get(language, _WORD_PROBLEMS)

    def _with_saved(self, task: Task | None, saved: list[tuple[float, Task, Program]]) -> Demonstrations:
        nearest = [(owner, program) for _, owner, program in saved[:_MOST_SAVED]]
        shown = [(task, program) for program in task.programs] if task else []
        shown += [entry for entry in self._entries if entry in nearest]
        return Demonstrations(
            tuple(program for _, program in shown), tuple(dict.fromkeys(owner.label for owner, _ in shown))
        )


def _runs_here(program: Program) -> bool:
    return all(
        default_sandbox().has_libraries or not uses_libraries(step.output or "")
        for step in program.steps
        if step.calls(GENERATE_CODE)
    )


def _wording(program: Program) -> str:
    return program.input if program.task == DEFAULT_TASK else f"{program.task} {program.input}"


def _features(text: str) -> list[str]:
    """Words cut to their stems' length and pairs of them, with all numbers alike."""
    masked = re.sub(r"\d+(?:[.,]\d+)*", "0", fold(text))
    words = [word[:5] for word in re.findall(r"\w+|[-+*/^=%:()\[\]]", masked)]
    return [*words, *map(" ".join, pairwise(words))]
