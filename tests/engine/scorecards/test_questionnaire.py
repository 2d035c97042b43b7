import openpyxl
import pytest
from support.scorecards import write

from citewell.engine.base.errors import InputError
from citewell.engine.scorecards.api import read_questionnaire, recognise, sample_questionnaire
from citewell.engine.scorecards.questionnaire import write_questionnaire
from citewell.engine.scorecards.questions import Rule

EXPECTED = [("A.1", 1, "Kā, piemēram, šķiro?", "open"), ("A.1", 2, "Vai šķiro?", "yes/no")]


def summary(path):
    return [(each.code, each.variation, each.text, each.kind) for each in read_questionnaire(path).questions]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1257"])
@pytest.mark.parametrize(
    "text",
    [
        'code,variation,question\nA.1,v1,"Kā, piemēram, šķiro?"\nA.1,v2,Vai šķiro?\n',
        'code,question,variation\nA.1,"Kā, piemēram, šķiro?",Vai šķiro?\n',
        "Anketa\r\nJautājums ;Kods;Variation;x\r\nKā,\xa0piemēram, šķiro?;A.1;;x\r\n;;;\r\nVai šķiro?;A.1;V2;\r\n",
        'Vide,A.1,v1,"Kā, piemēram, šķiro?"\nVide,A.1,v2,Vai šķiro?',
        'Anketa\n"Kā, piemēram, šķiro?",v1,A.1,Vide\nVai šķiro?,v2,A.1,Vide\n,,,Kopā\n',
    ],
)
def test_every_form_reads_alike(tmp_path, text, encoding):
    (tmp_path / "q.csv").write_bytes(text.encode(encoding))
    assert summary(tmp_path / "q.csv") == EXPECTED


def test_a_workbook_keeps_numeric_codes_and_limits(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Read me first"])
    sheet = book.create_sheet("Questions")
    for row in (["Code", "Question", "Type", "Max"], [1.1, "Is it?", None, 1.125], [1.1, "Is it not?", "open", 0.3]):
        sheet.append(row)
    sheet["A3"].number_format, sheet["D3"].number_format = "0.00", "0%"
    book.save(tmp_path / "q.xlsx")
    questions = read_questionnaire(tmp_path / "q.xlsx").questions
    assert [(q.code, q.kind, q.rule.maximum) for q in questions] == [("1.1", "yes/no", 1.125), ("1.10", "open", 30)]

    sheet["B2"] = "=Sheet!A1"
    book.save(tmp_path / "q.xlsx")
    with pytest.raises(InputError, match="sheet Questions, row 2: the question is a formula"):
        read_questionnaire(tmp_path / "q.xlsx")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "is empty"),
        ("code,question\n", "has no questions"),
        ("code,text\nA,Is it?", "no column headed Question"),
        ("code,question\nA.1,Is it?\nA.1,Was it?", "row 3: the code A.1 .* already used in row 2"),
        ("code,question\nA.1,Is it?\nA.2,", "row 3: the question is empty"),
        ("code,question\n,Is it?", "row 2: the code is empty"),
        ("code,question\nA.1,Is it, then, so?", "row 2: the question seems split at a comma"),
        ("code,question,variation\nA.1,Is it, then so?", "row 2: the question seems split"),
        ("S,A.1,v1,Is it?\nS,A.2,v2,Was it?", "row 2: A.2 has a v2 but no v1"),
        ("S,A.1,,Is it?\nS,A.2,v1,Was it?", "row 1: v1 or v2 should stand in column 3"),
        ("code,question,kind\nA.1,Is it?,maybe", "row 2: the kind 'maybe' is unknown"),
        ("code,question,min\nA.1,Vai tā ir?,1.234", "row 2: the limit 1.234 is ambiguous"),
        ("code,question,min\nA.1,Is it?,NaN", "row 2: the limit .* not a number"),
        ("code,question,min,max\nA.1,Is it?,5,2", "row 2: the minimum .* above the maximum"),
    ],
)
def test_faults_are_named(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        read_questionnaire(write(tmp_path / "q.csv", text))


@pytest.mark.parametrize("header", ["Topic,Question,Weight,Min", "Tēma,Audita jautājums,Weight,Minimums"])
def test_peoples_own_headers_need_no_code(tmp_path, header):
    path = write(
        tmp_path / "q.csv", f'Questions\n{header}\nStaff,Is there a union?,2,n/a\n,How many work here?,1,"1,500"'
    )
    result = read_questionnaire(path)
    assert [(each.code, each.section, each.rule) for each in result.questions] == [
        ("Q1", "Staff", None),
        ("Q2", "Staff", Rule(minimum=1500)),
    ]
    assert "= question" in result.notices[0] and "Not used: Weight" in result.notices[0]
    assert recognise(path) == "questions"
    assert (
        recognise(write(tmp_path / "faq.csv", "Topic,Question,Reply\nBills,When do I pay?,By the tenth of each month."))
        is None
    )


def test_a_heading_row_is_reported_and_left_out(tmp_path):
    result = read_questionnaire(write(tmp_path / "q.csv", "code,question\nGovernance,\nA.1,Is it?"))
    assert [question.code for question in result.questions] == ["A.1"]
    assert "row 2" in result.notices[0]


def test_writing_keeps_everything(tmp_path):
    text = "code;question;must mention;minimum;maximum;Human answer (Acme)\nA;Is it?;a b | c, d;-5;1,1250;Jā\n"
    questions = read_questionnaire(write(tmp_path / "q.csv", text)).questions
    assert questions[0].rule == Rule((("a b", "c"), ("d",)), -5, 1.125)
    write_questionnaire(questions, tmp_path / "again.csv")
    assert read_questionnaire(tmp_path / "again.csv").questions == questions


def test_the_sample_is_sound_and_dropped_files_are_recognised(tmp_path):
    sample = read_questionnaire(sample_questionnaire())
    assert {question.kind for question in sample.questions} == {"open", "yes/no"} and not sample.notices
    assert recognise(sample_questionnaire()) == "questions"
    assert recognise(write(tmp_path / "c.ini", "[files]\n")) == "config"
    assert recognise(write(tmp_path / "sales.csv", "code,price\n1,2")) is None
    assert recognise(write(tmp_path / "other.json", "{}")) is None
