import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.scorecards import answer_file, entry, worked_example, write

import citewell
from citewell.engine.base.errors import InputError
from citewell.engine.scorecards import api, scoring
from citewell.engine.scorecards.wording import shown_score


def test_the_worked_example_under_both_rules(tmp_path, cli):
    path = worked_example(tmp_path / "answer.json")
    status, result, _ = cli("score", "--answers", path, "--set", "open_ideal=2")
    assert [row["ideal"] for row in result["rows"]] == [2, 2, 3, 2, 3, 3, 3]
    assert [row["score"] for row in result["rows"]] == [0, 2, 3, 2, 2, 3, 3]
    assert (status, round(result["score"], 2), result["band"]) == (0, 0.81, "Leadership")
    assert result["points_share"] == 15 / 21 and "open_ideal 2" in result["rule"]

    status, result, _ = cli("score", "--answers", path, "--fail-under", "0.8")
    assert (status, round(result["score"], 2), result["open_ideal"]) == (1, 0.76, 3)


@given(st.integers(0, 3), st.none() | st.integers(0, 3), st.sampled_from(["open", "yes/no"]), st.sampled_from([2, 3]))
def test_the_cap_always_holds(base, variation, kind, open_ideal):
    ideal = scoring.ideal_score(kind, variation is not None, open_ideal)
    assert min(base, ideal) <= scoring.combined_score(base, variation, ideal) <= min(base + 1, ideal)


def test_band_edges():
    bands = [scoring.band_of(score) for score in (0.75, 0.7499, 0.65, 0.5, 0.4999)]
    assert bands == ["Leadership", "Good", "Good", "Fair", "Needs improvement"]
    assert scoring.band_of(scoring.mean_ratio([(2, 3)] * 3 + [(1, 1)] * 11 + [(0, 1)] * 6)) == "Good"
    assert [shown_score(0.7499), shown_score(0.8095)] == ["0.7499", "0.81"]


def test_the_score_file_is_chitchats(tmp_path):
    entries = entry("B.2", 3, answer='Ā, "b"'), entry("B.10", 2, answer="=1+1"), entry("B.10", 0, "v2")
    citewell.score(answers=answer_file(tmp_path / "a.json", *entries), score_file=tmp_path / "s.csv")
    assert (tmp_path / "s.csv").read_bytes().decode() == (
        "code,answer,score_v1,score_v2,score,ideal,score_ideal_ratio\n"
        "B.10,'=1+1,2,0.0,2,3,0.6666666666666666\n"
        'B.2,"Ā, ""b""",3,,2,2,1.0\n'
    )


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("[{", "line 1: is not valid JSON"),
        ("{}", "holds no list"),
        ("[1]", "entry 1: is not an object"),
        (json.dumps([entry("A", None)]), "entry 1: the score is missing"),
        (json.dumps([entry("A", 2), entry("B", 7)]), "entry 2: the score is 7"),
        (json.dumps([entry("A", 2), entry("A", 0)]), "entry 2: the code A .* already used in entry 1"),
    ],
)
def test_faults_are_named(tmp_path, content, message):
    with pytest.raises(InputError, match=message):
        citewell.score(answers=write(tmp_path / "a.json", content))


def test_an_input_is_never_overwritten(tmp_path):
    path = worked_example(tmp_path / "a.json")
    with pytest.raises(InputError, match="already an input"):
        citewell.score(answers=path, exports=path)


def test_several_files_are_ranked(tmp_path):
    scores = {"x/answer.json": (0, 2), "y/answer.json": (2, 2), "answer-zeta.json": (2, 0)}
    files = [answer_file(tmp_path / name, entry("A", a), entry("B", b)) for name, (a, b) in scores.items()]
    scorecard = citewell.score(answers=files, answer_file=tmp_path / "all.json")
    assert [(rank, card.name) for rank, card in scorecard.ranking()] == [(1, "y/answer"), (2, "x/answer"), (2, "zeta")]
    assert scorecard.heat_map().ratios == ((1, 1), (0, 1), (1, 0))
    assert scorecard.score == pytest.approx(2 / 3)
    assert citewell.score(answers=tmp_path / "all.json").heat_map() == scorecard.heat_map()


def test_reviews_move_the_score_and_last(tmp_path, monkeypatch):
    path = answer_file(tmp_path / "a.json", entry("A", 2, confidence=0.9), entry("B", 0, confidence=0.55))
    scorecard = citewell.score(answers=path)
    doubtful, sure = scorecard.least_confident_first()
    scorecard = api.review(api.review(scorecard, doubtful, 2, "See page 4"), sure)
    assert (doubtful.question.code, scorecard.score, scorecard.least_confident_first(unreviewed_only=True)) == (
        "B",
        1,
        [],
    )
    with pytest.raises(InputError, match="0 to 2"):
        api.review(scorecard, sure, 3)

    again = citewell.score(answers=path, answer_file=tmp_path / "shared.json")
    assert [(f.status, f.verdict, f.model_score, f.score) for f in again.findings()] == [
        ("confirmed", "YES", 2, 2),
        ("overridden", "NO", 0, 2),
    ]

    monkeypatch.setenv("CITEWELL_HOME", str(tmp_path / "another computer"))
    shared = citewell.score(answers=tmp_path / "shared.json")
    assert (shared.score, shared.rows[1].main.review.note) == (1, "See page 4")
    assert api.clear_review(shared, shared.rows[1].main).score == 0.5
    assert citewell.score(answers=tmp_path / "shared.json").score == 0.5


def test_a_questionnaire_lends_rules_and_human_answers(tmp_path, scripted):
    path = answer_file(
        tmp_path / "a.json",
        entry("A", 2),
        entry("B", 2),
        entry("C", 0, answer="UNKNOWN"),
        entry("D", 3, question="How many sites?", answer="There are 12 sites."),
    )
    text = "code,question,max,human_answer\n"
    text += "A,Is it?,,yes\nB,Is it?,,no\nC,Is it?,,No\nD,How many sites?,10,14 sites\nE,Is it?,,"
    scorecard = citewell.score(write(tmp_path / "q.csv", text), answers=path)
    assert [row.main.comparison.agrees for row in scorecard.rows] == [True, False, True, False]
    assert (scorecard.agreement.agreement, scorecard.agreement.balanced_accuracy) == (0.5, 0.75)
    assert 0 < scorecard.rows[3].main.comparison.similarity < 1
    assert (scorecard.rows[3].score, scorecard.rows[3].main.scored_by) == (0, "rule")
    assert "no answer to E" in scorecard.notices[0] and not scripted.questions
