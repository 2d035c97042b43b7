import json
import pickle
from pathlib import Path

import pytest
from support.scorecards import REPORT, grading_chooser, reading_reply, write

import citewell
from citewell.engine.base.errors import Cancelled
from citewell.engine.base.jobs import Job
from citewell.engine.base.store import Store
from citewell.engine.scorecards import api

QUESTIONS = """Ethics,A.1,v1,Does the company publish a whistleblowing policy?
Waste,A.2,v1,How does the company reduce its waste?
Energy,A.3,v1,Does the company buy renewable electricity?
Energy,A.4,v1,Are solar panels fitted to warehouses?
"""


@pytest.fixture
def model(scripted, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write(Path("docs/acme/report.txt"), REPORT)
    write(Path("q.csv"), QUESTIONS)
    scripted.chooser, scripted.reply = grading_chooser, reading_reply
    return scripted


def test_a_config_run_writes_chitchats_files(model, cli, home):
    write(
        Path("config.ini"),
        '[API]\nopenai_api_key = made-up-key\n[files]\ncandidate_files = [\n  "docs/acme/report.txt",\n  ]\n'
        'question_file = "q.csv"\nanswer_file = "out/a.json"\nscore_file = "out/s.csv"\n',
    )
    status, result, errors = cli("score", "--config", "config.ini")
    assert (status, result["open_ideal"], result["score"]) == (0, 2, 0.5)
    assert [(row["verdict"], row["score"]) for row in result["rows"]] == [
        ("YES", 2),
        ("ANSWERED", 2),
        ("NO", 0),
        ("NOT FOUND", 0),
    ]
    first = json.loads(Path("out/a.json").read_text())[0]
    assert first["answer"].startswith("YES") and first["source_pages"][0] == "report.txt-1-0"
    assert first["source_contents"][0] == REPORT.splitlines()[0]

    assert "local model" in errors and "made-up-key" not in errors + json.dumps(result)
    stored = [path for folder in (home, Path("out")) for path in folder.rglob("*") if path.is_file()]
    assert not any(b"made-up-key" in path.read_bytes() for path in stored)

    citewell.score(answers="out/a.json", open_ideal=2, score_file="again.csv")
    assert Path("again.csv").read_bytes() == Path("out/s.csv").read_bytes()
    assert cli("score", "--config", "config.ini", "--set", "open_ideal=3")[1]["rows"][1]["ideal"] == 3


def test_companies_are_kept_apart_and_a_stopped_run_resumes(model):
    write(Path("docs/bolt/report.txt"), "Bolts are sold by weight.")
    write(Path("docs/broken/report.pdf"), "")
    seen = []

    def stop_after_two(progress):
        if progress.stage == "Scoring" and progress.item:
            seen.append(pickle.loads(pickle.dumps(progress.item)))
            if len(seen) == 2:
                job.cancel.set()

    job = Job(stop_after_two)
    with pytest.raises(Cancelled):
        citewell.score("q.csv", docs="docs", job=job)
    Store("model-results").clear()
    model.requests.clear()
    model.questions.clear()

    scorecard = citewell.score("q.csv", docs="docs")
    asked_of_acme = [text for each in model.requests if "composting" in (text := each.prompt.messages[-1].text)]
    assert asked_of_acme and not any(each.question.text in text for each in seen for text in asked_of_acme)
    assert all(each in list(scorecard.findings()) for each in seen)
    assert [(card.name, card.points) for _, card in scorecard.ranking()] == [("acme", 4), ("bolt", 0)]
    assert any(notice.startswith("broken was not scored") for notice in scorecard.notices)


def test_a_review_outlasts_new_documents_and_is_flagged_when_the_answer_moves(model):
    scorecard = citewell.score("q.csv", docs="docs/acme")
    api.review(scorecard, scorecard.rows[3].main, 1, "Seen on site")
    write(Path("docs/acme/annex.txt"), "Solar panels are fitted to warehouses.")
    again = citewell.score("q.csv", docs="docs")
    finding = again.rows[3].main
    assert (finding.verdict, finding.score, finding.review.note) == ("YES", 1, "Seen on site")
    assert finding.changed_since_review and finding in again.least_confident_first(unreviewed_only=True)


def test_a_review_stays_with_a_question_that_has_no_code(model):
    path = write(Path("own.csv"), "Question\nIs there a canteen?")
    scorecard = citewell.score(path, docs="docs/acme")
    api.review(scorecard, scorecard.rows[0].main, 2)
    write(path, "Question\nIs there a gym?\nIs there a canteen?")
    assert [row.main.status for row in citewell.score(path, docs="docs/acme").rows] == ["unreviewed", "overridden"]


def test_the_judge_compares_an_open_answer_with_a_persons(model):
    humans = ("It reduces its waste by composting all kitchen scraps.", "It burns 40 tonnes of its waste in a furnace.")
    rows = [f"How does the company reduce its waste?,{human}" for human in humans]
    right, wrong = (
        row.main.comparison
        for row in citewell.score(write(Path("h.csv"), "\n".join(["Question,Answer", *rows])), docs="docs/acme").rows
    )
    assert (right.agrees, wrong.agrees) == (True, False) and wrong.judge_reason


def test_rules_need_no_model(model):
    rows = [
        "code,question,must_mention,minimum",
        "A,Do women hold enough seats on the board?,,30",
        "B,Do women hold most seats on the board?,,50",
        "C,Does the company publish a policy?,whistleblowing,",
        "D,Does the company buy electricity?,renewable,",
        "E,Are warehouses heated?,geothermal,",
    ]
    scorecard = citewell.score(write(Path("rules.csv"), "\n".join(rows)), docs="docs")
    assert [row.main.verdict for row in scorecard.rows] == ["YES", "NO", "YES", "NO", "NOT FOUND"]
    assert "40 is below 50" in scorecard.rows[1].main.answer.note
    assert "40%" in scorecard.rows[0].main.answer.sources[0].quote
    assert not model.questions and not model.requests


def test_drafts_are_marked_and_repeats_are_dropped(model, cli):
    write(Path("two.csv"), "code,question\nA,Is there a policy?\nB,Does the company buy renewable electricity?")
    model.replies = [" the company publish a whistleblowing policy", " the company buy renewable electricity"]
    _, result, errors = cli("score", "--questions", "two.csv", "--save-drafts", "drafts.csv")
    assert result["drafts"] == {"A": "Does the company publish a whistleblowing policy?"}
    assert "no usable variation for B" in errors
    for arguments in (["two.csv", "--draft-variations"], ["drafts.csv"]):
        first, second = cli("score", "--docs", "docs", "--questions", *arguments)[1]["rows"]
        assert (first["variations"][0]["drafted"], first["score_v2"], first["ideal"], second["ideal"]) == (
            True,
            2,
            3,
            2,
        )


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "Give --questions"),
        (["--questions", "q.csv"], "either --docs"),
        (["--questions", "q.csv", "--docs", "gone"], "no such file or folder"),
        (["--questions", "q.csv", "--docs", "docs", "--export", "card.doc"], "End the name"),
        (["--questions", "q.csv", "--docs", "docs", "--score-file", "q.csv"], "already an input"),
        (["--config", "c.ini", "--docs", "docs"], "Give it alone"),
    ],
)
def test_bad_usage_fails_before_any_work(model, cli, arguments, message):
    status, _, errors = cli("score", *arguments)
    assert status == 2 and message in errors and not model.questions


def test_a_real_model_scores_a_report(real, tmp_path):
    report, questions = write(tmp_path / "report.txt", REPORT), write(tmp_path / "q.csv", QUESTIONS)
    policy, waste, _, solar = (row.main for row in citewell.score(questions, docs=report, settings=real).rows)
    assert (policy.verdict, policy.answer.sources[0].quote) == ("YES", REPORT.splitlines()[0])
    assert "composting" in waste.answer.text and waste.scored_by == "model"
    assert (solar.verdict, solar.score) == ("NOT FOUND", 0)
