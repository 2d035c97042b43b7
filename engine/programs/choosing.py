"""Picks the demonstrations for a new task by its likeness to the library's.

Likeness is of wording and form, not of subject: a sum about apples needs other sums, not other apples.
A task's programs are shown whole and in order, so that the model keeps them evaluated between inputs.
"""

import re
from collections.abc import Sequence
from itertools import pairwise

from citewell.engine.base.errors import InputError
from citewell.engine.programs.marking import options_in
from citewell.engine.programs.program import DEFAULT_TASK, SEARCH, Program
from citewell.engine.programs.task_library import Demonstrations, Task, cues
from citewell.engine.text.folding import fold
from citewell.engine.text.language import detect_language

# A likeness below this is chance, and the general task for the input's form does better.
_CLEARLY_ALIKE = 0.3
_CUE_WEIGHT = 0.35
_SAVED_ALIKE = 0.2
# Saved programs as near as this are shown alone, since ours would only pull the model another way.
_SAME_KIND = 0.4
_MOST_SAVED = 3
_FIGURE = r"\d+(?:[.,]\d+)*|\b(?:two|three|four|five|six|seven|eight|nine|ten|dozen|twice|half|divi|tris|cetri|pieci)\b"
_YEAR = r"(?:19|20)\d\d"
_NAMES_DOCUMENTS = r"\b(?:according to|search|look up|the (?:documents?|report|contract)|dokument|parskat|ligum|mekle)"


class Chooser:
    def __init__(self, tasks: Sequence[Task], *, can_search: bool = False) -> None:
        from sklearn.feature_extraction.text import HashingVectorizer, TfidfTransformer
        from sklearn.pipeline import make_pipeline

        self._tasks = [task for task in tasks if can_search or not task.calls(SEARCH)]
        self._can_search = can_search
        self._entries = [(task, program) for task in self._tasks for program in task.programs]
        # Hashing keeps words that the library lacks, which then count against a match.
        hashing = HashingVectorizer(analyzer=_features, alternate_sign=False, norm=None, n_features=1 << 18)
        self._vectoriser = make_pipeline(hashing, TfidfTransformer(sublinear_tf=True))
        self._vectors = self._vectoriser.fit_transform([program.input for _, program in self._entries])

    @property
    def groups(self) -> list[str]:
        return list(dict.fromkeys(task.group for task in self._tasks))

    def choose(self, program: Program, among: str | None = None) -> Demonstrations:
        """The best task's programs, then the user's own that are alike. `among` names a group or a task."""
        ranked = self.ranked(program)
        if among:
            task = next((task for _, task, _ in ranked if among in (task.group, task.name, task.label)), None)
            if task is None:
                raise InputError(f"There is no task or group named {among}. The groups are: {', '.join(self.groups)}.")
            if not task.saved:
                return Demonstrations(task.programs, (task.label,))
            return self._with_saved(None, [entry for entry in ranked if entry[1] is task])
        saved = [entry for entry in ranked if entry[1].saved and entry[0] >= max(_SAVED_ALIKE, ranked[0][0] * 0.7)]
        alone = saved and saved[0] is ranked[0] and saved[0][0] >= _SAME_KIND
        return self._with_saved(None if alone else self._best_built_in(program, ranked), saved)

    def ranked(self, program: Program) -> list[tuple[float, Task, Program]]:
        """Every program of the library with its likeness from 0 to 1, the nearest first."""
        text = program.input if program.task == DEFAULT_TASK else f"{program.task} {program.input}"
        likeness = (self._vectors @ self._vectoriser.transform([text]).T).toarray().ravel()
        scored = [(float(score), *entry) for score, entry in zip(likeness, self._entries, strict=True)]
        return sorted(scored, key=lambda entry: -entry[0])

    def _best_built_in(self, program: Program, ranked: list[tuple[float, Task, Program]]) -> Task:
        cued = {label for label, cue in cues().items() if re.search(cue, fold(program.input))}
        ours = [(score + _CUE_WEIGHT * (task.label in cued), task) for score, task, _ in ranked if not task.saved]
        ours.sort(key=lambda entry: -entry[0])
        for _, task in ours:
            if task.programs[0].task == program.task:
                return task
        general = self._general_task(program)
        if ours[0][0] >= (_SAME_KIND if general == SEARCH else _CLEARLY_ALIKE):
            return ours[0][1]
        return next(task for _, task in ours if general in (task.group, task.label))

    def _general_task(self, program: Program) -> str:
        text = fold(program.input)
        figures = [word for word in re.findall(_FIGURE, text) if not re.fullmatch(_YEAR, word)]
        # A question that brings no data of its own is about the documents.
        bare_question = "?" in text and len(figures) < 2 and not re.search(r'["“„]', text)
        searched = any(step.calls(SEARCH) for step in program.steps)
        if self._can_search and (bare_question or searched or re.search(_NAMES_DOCUMENTS, text)):
            return SEARCH
        if options_in(program.input):
            return "reasoning/multiple-choice"
        if not figures:
            return "reasoning/open-questions"
        latvian = detect_language(program.input) == "lv"
        return "arithmetic/word-problems-latvian" if latvian else "arithmetic/word-problems"

    def _with_saved(self, task: Task | None, saved: list[tuple[float, Task, Program]]) -> Demonstrations:
        nearest = [(owner, program) for _, owner, program in saved[:_MOST_SAVED]]
        shown = [(task, program) for program in task.programs] if task else []
        shown += [entry for entry in self._entries if entry in nearest]
        return Demonstrations(
            tuple(program for _, program in shown), tuple(dict.fromkeys(owner.label for owner, _ in shown))
        )


def _features(text: str) -> list[str]:
    """Words cut to their stems' length and pairs of them, with all numbers alike."""
    masked = re.sub(r"\d+(?:[.,]\d+)*", "0", fold(text))
    words = [word[:5] for word in re.findall(r"\w+|[-+*/^=%:()\[\]]", masked)]
    return [*words, *map(" ".join, pairwise(words))]
