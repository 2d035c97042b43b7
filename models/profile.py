"""What a model can be trusted with, and how fast it is here: the kept results of its checks."""

import contextlib
import dataclasses
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from citewell.models.catalogue import language_code
from citewell.models.json_files import read_json_object, write_json_object
from citewell.models.paths import data_folder
from citewell.models.speed import Speed
from citewell.resources.messages import tr

_LEAST_FOR_WRITING = 0.75
_LEAST_FOR_JUDGING = 0.85


class Mark(NamedTuple):
    right: int
    total: int


@dataclass(frozen=True)
class CheckResult:
    """How a model did on the built-in tasks of one language."""

    name: str
    language: str
    marks: dict[str, Mark]
    """By the kind of task."""
    yes_threshold: float
    """The probability of Yes above which its verdict is yes."""
    speed: Speed
    notes: tuple[str, ...] = ()
    """A failed self-check, and what is lost on its server."""

    @property
    def right(self) -> int:
        return sum(mark.right for mark in self.marks.values())

    @property
    def total(self) -> int:
        return sum(mark.total for mark in self.marks.values())

    @property
    def may_write(self) -> bool:
        """In its own words, which takes both reading the language and inflecting it."""
        return min(self._share("facts"), self._share("word_forms")) >= _LEAST_FOR_WRITING

    @property
    def may_judge(self) -> bool:
        return self._share("verdicts") >= _LEAST_FOR_JUDGING

    def summary(self) -> str:
        text = tr(
            "{right} of {total} tasks were right. It reads {reading:.0f} and writes {writing:.0f} tokens a second.",
            right=self.right,
            total=self.total,
            **dataclasses.asdict(self.speed),
        )
        writes = tr("It may write in this language.") if self.may_write else tr("It will keep to the documents' words.")
        judges = tr("It may judge answers.") if self.may_judge else tr("It will not judge whole sentences.")
        return " ".join((text, writes, judges, *self.notes))

    def to_dict(self) -> dict[str, Any]:
        derived = {name: getattr(self, name) for name in ("right", "total", "may_write", "may_judge")}
        marks = {kind: mark._asdict() for kind, mark in self.marks.items()}
        return {**dataclasses.asdict(self), "marks": marks, **derived}

    def _share(self, kind: str) -> float:
        return self.marks[kind].right / self.marks[kind].total


class Profile:
    """A language that has not been checked goes by what the makers trained the model for."""

    def __init__(
        self,
        checks: dict[str, CheckResult] | None = None,
        is_trained_for: Callable[[str], bool] = lambda language: True,
        find_speed: Callable[[], Speed] = Speed,
    ) -> None:
        self.checks = checks or {}
        self._is_trained_for, self._find_speed = is_trained_for, find_speed

    @cached_property
    def speed(self) -> Speed:
        """In coarse steps. The first use on a computer loads the model and measures it, which takes a few seconds."""
        return self._find_speed().coarse()

    @property
    def key(self) -> tuple[object, ...]:
        """All of it that can change an answer, for the key of a saved one."""
        checks = [(code, each.may_write, each.may_judge, each.yes_threshold) for code, each in self.checks.items()]
        return self.speed.reading, self.speed.writing, *sorted(checks)

    def may_write(self, language: str) -> bool:
        check = self.checks.get(language_code(language))
        return check.may_write if check else self._is_trained_for(language)

    def may_judge(self, language: str) -> bool:
        check = self.checks.get(language_code(language))
        return check.may_judge if check else self._is_trained_for(language)

    def yes_threshold(self, language: str) -> float:
        check = self.checks.get(language_code(language))
        return check.yes_threshold if check and check.may_judge else 0.5


def keep_check(fingerprint: str, result: CheckResult) -> None:
    write_json_object(_folder(fingerprint) / f"check-{result.language}.json", dataclasses.asdict(result))


def kept_checks(fingerprint: str) -> dict[str, CheckResult]:
    """By language."""
    checks = {}
    for kept in map(read_json_object, sorted(_folder(fingerprint).glob("check-*.json"))):
        with contextlib.suppress(KeyError, TypeError):
            marks = {kind: Mark(*mark) for kind, mark in kept["marks"].items()}
            parts: dict[str, Any] = {"marks": marks, "speed": Speed(**kept["speed"]), "notes": tuple(kept["notes"])}
            checks[kept["language"]] = CheckResult(**kept | parts)
    return checks


def keep_speed(fingerprint: str, threads: int, gpu_layers: int, speed: Speed) -> Speed:
    write_json_object(_speed_file(fingerprint, threads, gpu_layers), dataclasses.asdict(speed))
    return speed


def kept_speed(fingerprint: str, threads: int, gpu_layers: int) -> Speed | None:
    kept = read_json_object(_speed_file(fingerprint, threads, gpu_layers))
    return Speed(**kept) if kept.keys() == {"reading", "writing"} else None


def _speed_file(fingerprint: str, threads: int, gpu_layers: int) -> Path:
    return _folder(fingerprint) / f"speed-{threads}-threads-{gpu_layers}-layers.json"


def _folder(fingerprint: str) -> Path:
    return data_folder() / "model-checks" / fingerprint
