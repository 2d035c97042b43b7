"""What users stored opens whole. No test here looks at what a new question is answered with."""

import hashlib
import json
import re
import tomllib
import zipfile
from dataclasses import asdict
from pathlib import Path

import pytest
from released import stored

import citewell
from citewell.desktop.job_queue import QueuedJob
from citewell.desktop.preferences import Preferences
from citewell.desktop.public import loaded
from citewell.engine.base.store import Store
from citewell.engine.summaries.draft import Draft
from citewell.engine.tuning.space import Space
from citewell.engine.tuning.study import open_study

RECORDED = {release: stored.recorded(release) for release in stored.RELEASES}
READINGS = [(release, name) for release in RECORDED for name in stored.READINGS if name in RECORDED[release]]
each_release = pytest.mark.parametrize("release", stored.RELEASES)
since_grids = pytest.mark.parametrize("release", stored.RELEASES[1:])


def cut_to(new, old):
    """`new` without the keys that have been added since."""
    if isinstance(old, dict) and isinstance(new, dict):
        return {key: cut_to(new[key], old[key]) for key in old if key in new}
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return list(map(cut_to, new, old))
    return new


@pytest.mark.parametrize(("release", "name"), READINGS)
def test_it_reads_as_it_did_in_the_release(user, release, name):
    expected = RECORDED[release][name]
    if name == "reviews":  # The first recording also says whether the model agreed, which depends on its answer.
        expected = [review[:3] for review in expected]
    assert cut_to(stored.read(name), expected) == expected


@each_release
def test_saved_and_tuned_settings_keep_their_values(user):
    def written(path):
        return tomllib.loads(Path(path).read_text("utf-8"))

    saved, tuned = written("home/settings.toml"), written("towns/tests Trials.toml")
    assert saved and cut_to(citewell.Settings.load().to_dict(), saved) == saved
    assert tuned and cut_to(citewell.apply_settings("towns/tests Trials.toml").to_dict(), tuned) == tuned


@each_release
def test_a_document_that_was_removed_from_a_watched_folder_stays_out(user):
    Path("docs/later.txt").write_text("Parking is free on Sundays.")
    files = {hit.file for hit in citewell.search("parking, removed from the folder", library="work", top=20).hits}
    assert "later.txt" in files and "dropped.txt" not in files


@each_release
def test_a_locked_file_keeps_its_text_without_its_password(user):
    citewell.libraries.rescan("work")
    assert citewell.search("safe code", library="work").hits[0].text == "The safe code is 4471."


@each_release
def test_a_conversation_goes_on(user):
    (before,) = citewell.conversations.find("work")
    citewell.conversations.ask(before, "How tall is the lighthouse?")
    (after,) = citewell.conversations.find("work")
    assert (after.title, after.exchanges[:-1]) == (before.title, before.exchanges)


@since_grids
def test_a_conversation_of_each_route_exports_with_its_quotes(user, release):
    for chat in citewell.conversations.find("shop"):
        text = citewell.conversations.export(chat, Path("chat.txt")).read_text("utf-8-sig")
        (said,) = RECORDED[release]["conversations_by_route"][chat.title]
        parts = [said["question"], said["answer"][:5], *(source["quote"] for source in said["sources"])]
        assert [part for part in parts if part not in text] == []


@since_grids
def test_a_grid_that_was_waiting_when_the_window_closed_is_filled(user):
    (record,) = Preferences("queue").get("jobs", [])
    job = QueuedJob.from_record(record)
    grid = loaded(job.function)(**job.arguments)
    assert list(grid.questions) == Preferences().get("grid questions", "").splitlines()
    assert job.arguments["settings"] == citewell.Settings.load()
    assert {cell.file for cell in grid.cells} == {"dārzi.txt", "harbour.pdf", "locked.pdf", "unplugged.txt"}


@each_release
@pytest.mark.parametrize("book", ["tests.xlsx", "towns/tests.xlsx"])
def test_a_new_run_leaves_the_earlier_sheets_as_they_were(user, book):
    def results():
        with zipfile.ZipFile(book) as archive:
            sheets = [archive.read(name) for name in archive.namelist() if "worksheets/sheet" in name]
        return {sheet for sheet in sheets if re.search(rb"output_|seconds_per_answer", sheet)}

    before = results()
    citewell.validate(book)
    assert before and before < results()


def test_a_run_is_not_compared_with_one_scored_by_an_older_formula(user):
    run = citewell.validate("tests.xlsx")
    assert run.comparison is None
    assert any("another version of the formula" in note for note in run.notes)


@each_release
def test_a_review_of_a_folder_is_found_under_the_key_that_the_release_gave_it(user):
    parts = [str(user / "acme"), "A.3", 1, ["are", "solar", "panels", "fitted", "to", "warehouses"]]
    key = hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:32]
    reviews = Store("scorecard reviews 1")
    reviews.put(key, next(iter(reviews.items().values())))
    row = citewell.score("questions.csv", docs="acme").companies[0].rows[2]
    assert row.main.review.note == "Skatīt 14. lappusi"


@each_release
def test_summary_drafts_open_whole(user, release):
    saved = {key: asdict(Draft.from_dict(draft)) for key, draft in Store("summary drafts").items().items()}
    assert cut_to(saved, RECORDED[release]["drafts"]) == RECORDED[release]["drafts"]


@each_release
def test_a_tuning_study_opens_whole(user, release):
    (path,) = user.glob("home/tuning/*.sqlite")
    space = Space.load(Path("towns/space.toml"), citewell.Settings(), retrieval_only=True)
    with open_study(path.stem, "retrieval", space) as study:
        trials = [trial.to_dict() for trial in study.trials(1)]
    expected = [{**trial, "reused": True} for trial in RECORDED[release]["trials"]]
    assert cut_to(trials, expected) == expected
