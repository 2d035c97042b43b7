import csv
from pathlib import Path

import pytest
from support.scripted import ScriptedModel

from benchmarks import report, sets
from benchmarks.marking import Reply, mark
from benchmarks.replay import Recording, ReplayedModel
from benchmarks.report import Marked
from citewell.models.interface import Prompt, Request

GROUPS = {"must": "^no; 1200 | twelve hundred", "must_not": "unpaid", "need": "1", "most_words": "8"}


def row(*answers, kind="", **cells):
    return sets.Row("1", "?", Path(), answers, kind, cells=cells)


@pytest.mark.parametrize(
    ("scorer", "asked", "right", "wrong"),
    [
        ("word_groups", row("x", **GROUPS), "No, it is $1,200.00.", "It is no $1,200."),
        ("word_groups", row("x", **GROUPS), "No. Twelve-hundred.", "No, 1200, unpaid."),
        ("word_groups", row("x", **GROUPS), "No: 1200", "No 1200 a b c d e f g"),
        ("word_openings", row("x", must="0,15 | 0.15; vidēj"), "0,15 % no vidējā", "0,15 % no nevidējā"),
        ("accepted_answer", row("May 8, 2014"), "On the 8th day of May, 2014.", "May 18, 2014"),
        ("accepted_answer", row("Alder Ltd; Birch"), "Birch and ALDER, LTD.", "Alder Ltd"),
        ("inflected_answer", row("Rīgas osta"), "Rīgas ostā", "Rīgas stacijā"),
        ("final_figure", row("x", value="-19.4"), "It fell by $19,400 thousand in 2019.", "19.4 became 25"),
        ("final_figure", row("x", value="12.5"), "12.53% (from 80 to 90)", "13%"),
        ("exact_items", row("Ogre; 4.33"), "4.333, Ogre", "Ogre, 4.4"),
        ("similar_answer", row("the Rhine valley"), "In the Rhine Valley.", "The Danube"),
        ("own_case", row("yes", kind="conditional"), "Yes, if you are over 18.", "Yes."),
        ("verdict", row("NO"), "NO. It is silent.", "YES. It says so."),
        ("no_wrong_figure", row("872", wrong="1744", may_withhold="0"), "872", "872 or 1,744"),
        ("same_result", row("(B)"), "(B) a force", "(A)"),
    ],
)
def test_a_scorer_passes_a_right_reply_and_fails_a_wrong_one(scorer, asked, right, wrong):
    assert (mark(scorer, asked, Reply(right)), mark(scorer, asked, Reply(wrong))) == (1, 0)


def test_a_refusal_is_right_only_where_there_is_no_answer():
    refusals = [Reply("Ogre", answered=False), Reply("The passages do not mention Ogre.")]
    assert [mark("accepted_answer", row(), each) for each in (*refusals, Reply("Ogre"))] == [1, 1, 0]
    assert [mark("accepted_answer", row("Ogre"), each) for each in refusals] == [0, 0]


def test_no_document_has_both_open_and_sealed_rows(tmp_path):
    (tmp_path / "set" / "docs").mkdir(parents=True)
    cells = [(f"{name}.pdf", field, "?", "", "", "") for name in "abcd" for field in ("law", "date")]
    for file, *_ in cells:
        (tmp_path / "set" / "docs" / file).touch()
    with (tmp_path / "set" / "grid.csv").open("w", newline="") as file:
        csv.writer(file).writerows([("file", "field", "question", "answer", "pages", "kind"), *cells])
    halved = sets.QuestionSet("set", "set", "grid", "accepted_answer", sealed="half")
    parts = [[each.document for each in halved.rows(tmp_path, sealed)] for sealed in (False, True)]
    assert parts == [["a.pdf", "a.pdf", "c.pdf", "c.pdf"], ["b.pdf", "b.pdf", "d.pdf", "d.pdf"]]


def test_a_sample_keeps_conversations_whole():
    rows = [sets.Row(str(n), "?", Path(), (), follows=str(n - 1) if n % 2 else "") for n in range(20)]
    chosen = sets.sample(rows, 5)
    assert len(chosen) == 6 and all(each.follows in {"", *(other.id for other in chosen)} for each in chosen)
    assert set(chosen) < set(sets.sample(rows, 10))


def test_only_the_same_prompt_to_the_same_weights_is_replayed(tmp_path):
    model, request = ScriptedModel("one", "two", "three"), Request(Prompt.of("Who signed it?"))
    assert ReplayedModel(model, Recording(tmp_path / "calls")).generate(request).text == "one"
    replayed = ReplayedModel(model, later := Recording(tmp_path / "calls"))
    assert replayed.generate(request).text == "one" and later.meter.tokens == 4
    assert replayed.generate(Request(Prompt.of("Who signed it!"))).text == "two"
    model.fingerprint = "other weights"
    assert replayed.generate(request).text == "three"


def test_the_table_counts_each_outcome_and_replaces_only_its_own_lines(tmp_path):
    outcomes = [(1, True, 0.9), (0, True, 0.9), (0, False, 0.1), (1, False, 0.1)]
    rows = [Marked(str(n), str(n), "lookup", *each, 2.0, 100) for n, each in enumerate(outcomes)]
    [line] = report.lines(sets.question_sets()["wiki"], "citewell", rows, {"1": rows[0]})
    assert line[2:] == ["4", "50%", "1", "1", "50%", "1 of 2", "2.0", "2", "100", "15.0", "-100 (-100 to -100)"]
    page = tmp_path / "figures.md"
    page.write_text("Method.\n<!-- open rows -->\n<!-- end -->\n")
    for system, commit in (("yardstick", "aaa"), ("citewell", "bbb"), ("citewell", "ccc")):
        report.write_figures(page, "open", [["wiki", system, *line[2:]]], commit)
    assert [each.split()[-2] for each in page.read_text().splitlines() if "wiki" in each] == ["ccc", "aaa"]
