import pytest
from support.answer_pairs import pair

from citewell.engine.base.settings import Settings
from citewell.engine.judging import Scorer
from citewell.engine.judging.comparison import language_of
from citewell.engine.judging.marks import marks_in
from citewell.engine.library.api import open_library

TERMS = """A debt over 100 euros can be split into six instalments. Bills are sent on the 10th of each month.
Parādu virs 100 eiro var sadalīt sešos maksājumos. Rēķinus izsūta katra mēneša 10. datumā."""
QUESTION, TRUE = "Can I pay in parts?", "A debt over 100 euros can be split into six instalments."
EXTRA, INVENTED = "Bills are sent on the 10th of each month.", "We will cancel your debt."


@pytest.fixture
def documents(tmp_path):
    (tmp_path / "terms.txt").write_text(TERMS, "utf-8")
    return [tmp_path / "terms.txt"]


@pytest.fixture
def score(scripted, documents):
    with open_library(Settings(), docs=documents) as library:

        def one(given, true=TRUE, *, documents=library, **details):
            return Scorer(Settings(), documents=documents).score([pair(QUESTION, true, given, **details)])[0]

        yield one


@pytest.mark.parametrize(("true", "said"), [(TRUE, TRUE), ("six instalments", "In six instalments.")])
def test_manners_and_true_extra_facts_cost_nothing(score, true, said):
    row = score(f"Good morning.\n\n**{said}**\n- {EXTRA}\n\nDo you need anything else?", true)
    assert (row["result_score"], row["result_is_unsure"]) == (pytest.approx(score(said, true)["result_score"]), False)
    marks = [(mark.status, mark.file) for mark in marks_in(row["metric_claims"])]
    assert marks == [("matched", ""), ("borne out", "terms.txt")]


@pytest.mark.parametrize("reply", [f"{TRUE} {INVENTED}", f"{TRUE[:-1]}, and we will cancel your debt."])
def test_an_invented_claim_fails_the_row_and_is_named(score, reply):
    row = score(reply)
    assert (row["result_is_correct"], row["result_score"]) == (False, 1)
    assert row["result_reason"].startswith("unsupported claim") and "cancel your debt" in row["result_reason"]


def test_with_no_sources_an_extra_claim_makes_the_row_unsure(score):
    row = score(f"{TRUE} {INVENTED}", documents=None)
    assert (row["result_is_correct"], row["result_is_unsure"], row["metric_faithfulness"]) == (True, True, None)
    assert not score(f"Hello! {TRUE}", documents=None)["result_is_unsure"]


def test_documents_on_another_subject_fail_nothing(score):
    true = "Owls hunt mice during darkness."
    row = score(f"{true} {INVENTED}", true)
    assert (row["result_is_correct"], row["result_is_unsure"]) == (True, True)


def test_faithfulness_is_the_share_of_claims_that_any_context_bears_out(score):
    def faithfulness(*contexts):
        return score(f"Hello! {TRUE} {EXTRA}", documents=None, contexts=contexts)["metric_faithfulness"]

    other = "The shop is closed on Sundays."
    assert [faithfulness(other, EXTRA, TRUE), faithfulness(TRUE), faithfulness(other)] == [1, 0.5, 0]


def test_a_figure_is_faithful_only_to_a_quote_that_holds_it(score):
    quoted = {"documents": None, "quote": "The mast stands 42 metres high."}
    assert [score(given, "42 m", **quoted)["metric_faithfulness"] for given in ("42 m", "24 metres")] == [1, 0]


@pytest.mark.parametrize("reply", ["<think>It is 6.</think>It is 9.", "It is 9 [1].\n\nSources:\n[1] terms.pdf, p. 6"])
def test_the_true_answer_in_thoughts_or_sources_does_not_count(score, reply):
    assert not score(reply, "6")["result_is_correct"]


def test_a_dropped_condition_fails(score):
    true = "If you show a receipt, repairs to the frame are done free of charge."
    row = score("Repairs to the frame are done free of charge.", true)
    assert not row["result_is_correct"] and "If you show a receipt" in row["result_reason"]


def test_an_audit_goes_by_the_documents_alone(score):
    rows = [score(reply, "", is_audited=True) for reply in (TRUE, "The fee is 55 euros.", "I cannot answer this.")]
    verdicts = [(row["result_is_correct"], row["result_is_unsure"]) for row in rows]
    assert verdicts == [(True, False), (False, False), (True, True)]
    assert not score(TRUE, "")["result_is_correct"]


def test_the_reason_names_the_broken_point_of_a_rubric(score):
    rubric = "Must mention six instalments.\nMust not say that bills are sent each month."
    reasons = [
        score(reply, "", rubric=rubric)["result_reason"] for reply in (TRUE, f"{TRUE} {EXTRA}", "I do not know.")
    ]
    assert reasons == ["", *(f"broke the rubric: “{point}”" for point in reversed(rubric.splitlines()))]


def test_meaning_tells_courtesies_from_claims_with_real_models(real, documents):
    true = "Parādu virs 100 eiro var sadalīt sešos maksājumos."
    expected = {
        f"Labrīt! Prieks jūs sastapt. {true} Rēķinu saņemsiet 10. datumā. Rakstiet, ja vēl ko vajag!": "",
        f"Tere! {true} Kena päeva!": "",
        f"{true} Turklāt uzdāvināsim jums divus mēnešus bez maksas.": "unsupported claim",
        f"{true} Parādu virs 100 eiro nevar sadalīt maksājumos.": "unsupported claim",
    }
    with open_library(real, docs=documents) as library:
        rows = Scorer(real, documents=library).score(
            [pair("Vai var maksāt pa daļām?", true, each) for each in expected]
        )
    assert [row["result_reason"].partition(":")[0] for row in rows] == list(expected.values())


def test_with_no_true_answer_the_reply_tells_the_language():
    assert language_of(pair("OK?", "", "Rēķins jāapmaksā līdz mēneša beigām.", is_audited=True)) == "lv"
