import functools
import os
import signal
import subprocess
import sys
import zipfile
from collections import Counter
from pathlib import Path

import openpyxl
import pytest
from support.tuning import SCRAPS, TOWNS, make_test_set

import citewell
from citewell.engine.base.errors import Cancelled, PromptTooLong
from citewell.engine.base.jobs import Job
from citewell.engine.base.runtime import load_embedder
from citewell.engine.base.settings import Settings
from citewell.engine.tuning.types import Trial
from citewell.engine.validation import runner


@pytest.fixture
def book(tmp_path):
    return make_test_set(tmp_path)


@pytest.fixture
def scorings(monkeypatch):
    """Each call that scored rows: (function, test ids, library's settings, the scorer if any)."""
    calls = []

    def watched(original, cases, library, *scorer, **options):
        calls.append((original.__name__, {case.test_id for case in cases}, library.settings, scorer))
        return original(cases, library, *scorer, **options)

    for function in (runner.retrieve_cases, runner.run_cases):
        monkeypatch.setattr(runner, function.__name__, functools.partial(watched, function))
    return calls


def tune(book, settings=SCRAPS, **options):
    return citewell.tune(book, space=book.with_name("space.toml"), settings=settings, **options)


def test_bad_settings_are_mended_and_the_gain_is_shown_on_rows_the_search_never_saw(scripted, book, scorings):
    result = tune(book, trials=6, retrieval_only=True)
    assert (result.verdict, result.best.settings.chunk_size) == ("real gain", 700)
    assert 0 < result.interval[0] <= result.gain == pytest.approx(result.best.score - result.baseline.score)
    *searched, before, after = (ids for _, ids, _, _ in scorings)
    assert len(searched) == 6
    assert before == after and len(before) == result.unseen_rows == 8
    assert not before & set().union(*searched)
    assert not scripted.requests and not scripted.questions
    assert max(Counter(load_embedder(SCRAPS).embedded).values()) == 1


def test_the_command_leaves_a_sheet_a_plot_and_settings_that_it_can_apply(scripted, cli, book):
    SCRAPS.save(book.with_name("start.toml"))
    tests = zipfile.ZipFile(book).read("xl/worksheets/sheet1.xml")
    options = ["--space", book.with_name("space.toml"), "--settings", book.with_name("start.toml")]
    status, result, _ = cli("tune", book, "--trials", 3, "--retrieval-only", "--apply", *options)

    assert status == 0
    assert Settings.load() == Settings.load(Path(result["settings_file"])) == Settings(**result["best"]["settings"])
    assert Settings.load() != SCRAPS == Settings(**result["baseline"]["settings"])
    assert Path(result["plot"]).read_bytes().startswith(b"\x89PNG")
    assert zipfile.ZipFile(book).read("xl/worksheets/sheet1.xml") == tests
    rows = list(openpyxl.load_workbook(book)[result["sheet"]].values)
    assert rows[0][0].startswith("Real gain")
    assert [row[2] for row in rows[-3:]] == pytest.approx([trial["score"] for trial in result["trials"]])


def test_a_gain_is_applied_in_any_language(scripted, cli, book, monkeypatch):
    monkeypatch.setenv("CITEWELL_LANGUAGE", "lv")
    SCRAPS.save(book.with_name("start.toml"))
    options = ["--space", book.with_name("space.toml"), "--settings", book.with_name("start.toml")]
    _, result, _ = cli("tune", book, "--trials", 3, "--retrieval-only", "--apply", *options)
    assert (result["verdict"], result["applied"]) == ("real gain", True)


def test_good_settings_give_no_real_gain_and_are_not_applied(scripted, cli, book):
    good = ["--set", "keyword_weight=1", "--space", book.with_name("space.toml")]
    _, result, _ = cli("tune", book, "--trials", 3, "--retrieval-only", "--apply", *good)
    assert (result["verdict"], result["changes"], result["applied"]) == ("no real gain", {}, False)
    assert Settings.load() == Settings()


def test_generation_is_spent_on_finalists_under_one_judge_and_never_twice(scripted, book, scorings):
    scripted.reply = lambda request: "1803"
    result = tune(book, trials=5)
    assert [trial.stage for trial in result.trials] == ["retrieval"] * 3 + ["answers"] * 2
    answering = [(settings, *scorer) for name, _, settings, scorer in scorings if name == "run_cases"]
    assert len({settings for settings, _ in answering}) == 2
    assert {scorer.settings for _, scorer in answering} == {SCRAPS}
    assert scripted.requests and len(set(scripted.requests)) == len(scripted.requests)

    asked = len(scripted.requests), len(scripted.questions)
    again = tune(book, trials=5)
    assert (len(scripted.requests), len(scripted.questions)) == asked
    assert (again.best, again.sheet) == (result.best, "Trials 2")


def test_rows_that_fail_to_run_count_against_the_settings(scripted, tmp_path, monkeypatch):
    def overflow(*arguments, **options):
        raise PromptTooLong("It does not fit.")

    monkeypatch.setattr("citewell.engine.asking.respond.respond_many", overflow)
    assert tune(make_test_set(tmp_path, TOWNS[:2]), trials=1).trials[0].score == 1


def test_a_stopped_search_repeats_no_trial_unless_the_documents_changed(scripted, book, scorings):
    job = Job(lambda progress: isinstance(progress.item, Trial) and progress.done == 2 and job.cancel.set())
    with pytest.raises(Cancelled):
        tune(book, trials=4, retrieval_only=True, job=job)
    assert [trial.reused for trial in tune(book, trials=4, retrieval_only=True).trials] == [True, True, False, False]
    assert len({settings for _, _, settings, _ in scorings[:4]}) == 4

    (book.parent / "docs" / "more.txt").write_text("A new document.")
    assert not tune(book, trials=1, retrieval_only=True).trials[0].reused


@pytest.mark.parametrize(
    ("towns", "options", "message"),
    [
        (TOWNS[:1], [], "at least two usable rows"),
        (TOWNS[:2], ["--trials", 0], "at least 1"),
        (TOWNS[:2], ["--minutes", "nan"], "above 0"),
        (TOWNS[:2], ["--space", "absent.toml"], "absent.toml"),
        (TOWNS[:2], [], "No language model"),
    ],
)
def test_bad_input_stops_the_search_before_it_starts(cli, tmp_path, towns, options, message):
    book = make_test_set(tmp_path, towns)
    before = book.read_bytes()
    status, result, _ = cli("tune", book, *options)
    assert status == 2
    assert message in result["error"]
    assert book.read_bytes() == before


def test_a_killed_search_resumes(book):
    """By keywords alone, so that the process needs no encoder."""
    book.with_name("space.toml").write_text("chunk_size = { low = 200, high = 2000, step = 100 }")
    settings = Settings(keyword_weight=1, reranker="none")
    script = (
        "import os, sys, citewell\n"
        "job = citewell.Job(lambda progress: getattr(progress.item, 'number', 0) == 3 and os.kill(os.getpid(), 9))\n"
        "settings = citewell.Settings(keyword_weight=1, reranker='none')\n"
        "citewell.tune(sys.argv[1], space=sys.argv[2], trials=5, retrieval_only=True, settings=settings, job=job)"
    )
    killed = subprocess.run([sys.executable, "-c", script, book, book.with_name("space.toml")], check=False)
    assert killed.returncode == (9 if os.name == "nt" else -signal.SIGKILL)
    result = tune(book, settings, trials=5, retrieval_only=True)
    assert [trial.reused for trial in result.trials] == [True] * 3 + [False] * 2


def test_a_real_model_is_tuned(real, tmp_path):
    book = make_test_set(tmp_path, TOWNS[:2])
    book.with_name("space.toml").write_text("refusal_threshold = [0.0]")
    result = tune(book, real.changed(refusal_threshold=1), trials=2)
    assert result.changes == {"refusal_threshold": 0}
    assert result.best.score > result.baseline.score
