import sys

import pytest

from citewell.engine.base.errors import InputError
from citewell.engine.base.jobs import Job
from citewell.engine.base.settings import Settings
from citewell.engine.tuning.evaluation import Measurement
from citewell.engine.tuning.importance import importance
from citewell.engine.tuning.space import Space
from citewell.engine.tuning.stages import AnswerSearch, Budget, RetrievalSearch, leader
from citewell.engine.tuning.study import open_study
from citewell.engine.tuning.types import Trial

SPACE = Space(
    {"chunk_size": tuple(range(200, 2200, 200)), "keyword_weight": (0.0, 0.25, 0.5, 0.75, 1.0)},
    Settings(chunk_size=150, keyword_weight=0),
)


def hill(values):
    return 100 - abs(values["chunk_size"] - 1400) / 20 - 4 * abs(values["keyword_weight"] - 0.75)


def climb(search, score=hill):
    while (values := search.ask()) is not None:
        search.tell(values, Measurement(score(values), 0.1))
    return search.trials


def rank(key, trials):
    with open_study(key, "retrieval", SPACE) as study:
        return climb(RetrievalSearch(SPACE, study, Budget(trials), Job()))


def test_the_search_starts_at_the_baseline_finds_the_hill_and_says_what_mattered():
    trials = rank("hill", 20)
    assert trials[0].values == {"chunk_size": 150, "keyword_weight": 0}
    assert leader(trials).values["chunk_size"] == 1400
    assert importance(trials)["chunk_size"] > 0.8


def test_a_resumed_search_goes_on_as_an_unbroken_one():
    rank("broken", 10)
    resumed, unbroken = rank("broken", 14), rank("unbroken", 14)
    assert [trial.values for trial in resumed] == [trial.values for trial in unbroken]
    assert [trial.reused for trial in resumed] == [True] * 10 + [False] * 4


def test_the_search_ends_when_each_combination_was_tried_once():
    space = Space({"chunk_size": (400, 700), "keyword_weight": (0.0, 0.5, 1.0)}, SPACE.baseline)
    with open_study("small", "retrieval", space) as study:
        trials = climb(RetrievalSearch(space, study, Budget(), Job()))
    assert len({str(trial.values) for trial in trials}) == len(trials) == 1 + 2 * 3


def test_time_spent_earlier_counts_and_time_is_kept_for_the_unseen_rows():
    with open_study("timed", "retrieval", SPACE) as study:
        for size in (150, 400):
            study.record({"chunk_size": size, "keyword_weight": 0}, 50, 0.1, seconds=60)
        assert RetrievalSearch(SPACE, study, Budget(seconds=290), Job()).ask() is None
        assert RetrievalSearch(SPACE, study, Budget(seconds=310), Job()).ask() is not None
        with pytest.raises(InputError, match="already running"), open_study("timed", "retrieval", SPACE):
            pass


def test_answers_are_spent_on_the_finalists_then_on_one_change_at_a_time():
    space = Space({**SPACE.choices, "passages_kept": (2, 3, 5), "prompt": ("short", "sentence")}, SPACE.baseline)
    ranked = [Trial(n, "retrieval", {"chunk_size": 200 * n, "keyword_weight": 0.5}, 10.0 * n, 0) for n in range(1, 6)]
    with open_study("answers", "answers", space) as study:
        search = AnswerSearch(space, study, Budget(6), Job(), ranked)
        trials = climb(search, lambda values: hill(values) + 5 * (values["prompt"] == "sentence"))
    assert [trial.number for trial in trials] == [6, 7, 8, 9, 10, 11]
    assert [trial.values["chunk_size"] for trial in trials] == [150, 1000, 800, 1000, 1000, 1000]
    assert leader(trials).values["prompt"] == "sentence"


def test_a_lead_of_under_a_point_does_not_displace_an_earlier_trial():
    trials = [Trial(number, "answers", {}, score, 0) for number, score in enumerate((70.0, 80.0, 80.6))]
    assert leader(trials).number == 1


def test_a_study_is_kept_in_a_data_folder_with_url_signs_in_its_name(tmp_path, monkeypatch):
    home = tmp_path / ("100%25 sure" if sys.platform == "win32" else "100%25 sure?")
    monkeypatch.setenv("CITEWELL_HOME", str(home))
    space = Space({"chunk_size": (400, 700)}, Settings())
    with open_study("key", "retrieval", space) as study:
        study.record({"chunk_size": 400}, 50, 1, 1)
    with open_study("key", "retrieval", space) as study:
        assert [trial.score for trial in study.trials(1)] == [50]
    assert list(tmp_path.iterdir()) == [home]
