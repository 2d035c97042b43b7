import hashlib
import json
import re
import zipfile
from dataclasses import asdict
from pathlib import Path

import pytest
from released import commands, stored

import citewell
from citewell.engine.asking import conversations
from citewell.engine.base.store import Store
from citewell.engine.summaries.draft import Draft
from citewell.engine.tuning.space import Space
from citewell.engine.tuning.study import open_study

RELEASED = commands.recorded("stored")


def cut_to(new, old):
    """`new` without the keys that have been added since."""
    if isinstance(old, dict) and isinstance(new, dict):
        return {key: cut_to(new[key], old[key]) for key in old if key in new}
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return list(map(cut_to, new, old))
    return new


@pytest.mark.parametrize("reading", stored.READINGS)
def test_it_reads_as_it_did_in_the_release(user, reading):
    expected = RELEASED[reading.__name__]
    assert cut_to(stored.read(reading), expected) == expected


def test_a_document_that_was_removed_from_a_watched_folder_stays_out(user):
    Path("docs/later.txt").write_text("Parking is free on Sundays.")
    files = {hit.file for hit in citewell.search("parking, removed from the folder", library="work", top=20).hits}
    assert "later.txt" in files and "dropped.txt" not in files


def test_a_conversation_goes_on(user):
    (chat,) = conversations.find_conversations("work")
    question = "How much does a ferry ticket cost?"
    conversations.add_exchange(chat, question, citewell.ask(question, library="work", history=chat.history))
    assert conversations.load_conversation(chat.id).exchanges[:-1] == chat.exchanges


@pytest.mark.parametrize("book", ["tests.xlsx", "towns/tests.xlsx"])
def test_a_new_run_leaves_the_earlier_sheets_as_they_were(user, book):
    def results():
        with zipfile.ZipFile(book) as archive:
            sheets = [archive.read(name) for name in archive.namelist() if "worksheets/sheet" in name]
        return {sheet for sheet in sheets if re.search(rb"output_|seconds_per_answer", sheet)}

    before = results()
    run = citewell.validate(book)
    assert before and before < results()
    assert run.comparison is None
    assert any("another version of the formula" in note for note in run.notes) == (book == "tests.xlsx")


def test_a_review_of_a_folder_is_found_under_the_key_that_the_release_gave_it(user):
    parts = [str(user / "acme"), "A.3", 1, ["are", "solar", "panels", "fitted", "to", "warehouses"]]
    key = hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:32]
    reviews = Store("scorecard reviews 1")
    reviews.put(key, next(iter(reviews.items().values())))
    row = citewell.score("questions.csv", docs="acme").companies[0].rows[2]
    assert row.main.review.note == "Skatīt 14. lappusi"


def test_summary_drafts_open_whole(user):
    saved = {key: asdict(Draft.from_dict(draft)) for key, draft in Store("summary drafts").items().items()}
    assert cut_to(saved, RELEASED["drafts"]) == RELEASED["drafts"]


def test_a_tuning_study_opens_whole(user):
    (path,) = user.glob("home/tuning/*.sqlite")
    space = Space.load(Path("towns/space.toml"), citewell.Settings(), retrieval_only=True)
    with open_study(path.stem, "retrieval", space) as study:
        trials = [trial.to_dict() for trial in study.trials(1)]
    expected = [{**trial, "reused": True} for trial in RELEASED["trials"]]
    assert cut_to(trials, expected) == expected
