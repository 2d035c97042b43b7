import random
import shutil
import subprocess

import openpyxl
import pytest
from openpyxl.utils import get_column_letter

from citewell.engine.base.errors import InputError
from citewell.engine.judging import COLUMNS, Weights, agreement, excel_formulas, refit, results
from citewell.engine.judging.weights import TERMS

ANSWERED = {"metric_is_answered": True, "metric_is_answer_accepted": True}
RARE = ("metric_is_hedged", "metric_is_decoy", "metric_is_instruction_followed")


def random_row(chance):
    def value(column):
        if column.name == "metric_is_sentence":
            return chance.random() < 0.6
        if chance.random() < 0.15:
            return None
        return chance.random() < (0.1 if column.name in RARE else 0.85) if column.kind == "flag" else chance.random()

    metrics = {column.name: value(column) for column in COLUMNS if column.name.startswith("metric_")}
    return metrics | {"human_is_correct": chance.choice([None, None, None, True, False])}


@pytest.mark.skipif(not shutil.which("soffice"), reason="needs LibreOffice")
def test_libreoffice_works_out_what_python_does(tmp_path):
    chance, book = random.Random(1), openpyxl.Workbook()
    weights = Weights.default().changed({"bias": Weights.default()["bias"] - 3, "sharpness": 1.5, "wrong_refusal": 9})
    rows, sheet, listed = [random_row(chance) for _ in range(150)], book.active, book.create_sheet("weights")
    for line in weights.rows():
        listed.append(line)
    addresses = {name: f"weights!$B${number}" for number, (name, *_) in enumerate(weights.rows(), 1)}
    for number, row in enumerate(rows, 1):
        cells = {column.name: f"{get_column_letter(index)}{number}" for index, column in enumerate(COLUMNS, 1)}
        cells["human_is_correct"] = f"{get_column_letter(len(COLUMNS) + 1)}{number}"
        for name, value in (row | excel_formulas(cells, addresses)).items():
            sheet[cells[name]] = value
    book.save(tmp_path / "in.xlsx")
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    command = [
        "soffice",
        profile,
        "--headless",
        "--convert-to",
        "xlsx",
        "--outdir",
        tmp_path / "out",
        tmp_path / "in.xlsx",
    ]
    subprocess.run(command, check=True, capture_output=True)
    lines = openpyxl.load_workbook(tmp_path / "out" / "in.xlsx", data_only=True).worksheets[0].values
    for row, line in zip(rows, lines, strict=True):
        theirs, ours = dict(zip((column.name for column in COLUMNS), line, strict=False)), results(row, weights)
        assert theirs["result_match"] == pytest.approx(ours["result_match"], abs=1e-9)
        assert bool(theirs["result_is_correct"]) == ours["result_is_correct"]
        assert bool(theirs["result_is_unsure"]) == ours["result_is_unsure"]
        assert (theirs["result_score"] or None) == pytest.approx(ours["result_score"])


def test_the_shipped_weights_keep_their_signs_and_bounds():
    weights = Weights.default()
    assert [term.name for term in TERMS if not term.low <= weights[term.name] <= term.high] == []


def test_a_bare_verdict_does_not_outweigh_the_words():
    words = {term.column: 1 for term in TERMS if term.low > 0 and not term.column.startswith("metric_is_match")}
    no, yes = ({"metric_is_answers_match": said, "metric_judge_probability": said} for said in (0, 1))
    assert results(ANSWERED | words | no, Weights.default())["result_is_correct"]
    assert not results(ANSWERED | dict.fromkeys(words, 0) | yes, Weights.default())["result_is_correct"]


def test_refitting_follows_a_strict_tester():
    rows = [ANSWERED | {"metric_recall": 1, "metric_is_contained": 1, "metric_precision": i % 2} for i in range(80)]
    verdicts = [bool(i % 2) for i in range(80)]

    def agreed(weights):
        return agreement([row | results(row, weights) for row in rows], verdicts)

    assert (agreed(Weights.default()).result, agreed(Weights.default()).kappa) == (0.5, 0)
    assert agreed(refit(rows, verdicts)).result == 1
    few, many = (refit(rows, verdicts[:count] + [None] * (80 - count))["precision"] for count in (4, 80))
    assert Weights.default()["precision"] < few < many


@pytest.mark.parametrize("changes", [{"recal": 1}, {"recall": "high"}, {"recall": "nan"}, {"sharpness": 0}])
def test_a_bad_weight_is_named(changes):
    with pytest.raises(InputError, match=next(iter(changes))):
        Weights.default().changed(changes)
