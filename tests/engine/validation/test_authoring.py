import json

import docx
import openpyxl
import pytest
from support.workbooks import LISTS, edit, make_book, parts, records

from citewell.engine.base.errors import InputError
from citewell.engine.documents.reader import read_document
from citewell.engine.text.refusals import is_refusal
from citewell.engine.validation.api import copy_samples
from citewell.engine.validation.authoring import append_cases
from citewell.engine.validation.cases import read_cases
from citewell.engine.validation.types import TestCase
from citewell.engine.validation.workbook import import_rows, template

PAIRS = [("Kurā gadā to uzcēla?", ("1870. gadā",)), ("Where is it?", ("Cēsis", "Cesis"))]
FIRST, SECOND = (question for question, _ in PAIRS)
RAW = {
    "excel.csv": f"Testi;\r\nNr.;Jautājums;Atbilde\r\n1;{FIRST};1870. gadā\r\n;;\r\n2;{SECOND};Cēsis | Cesis".encode(
        "cp1257"
    ),
    "bare.tsv": f"{FIRST}\t1870. gadā\n{SECOND}\tCēsis | Cesis\n",
    "list.json": json.dumps([{"Question": question, "answers": answers} for question, answers in PAIRS]),
    "map.json": json.dumps(dict(PAIRS)),
    "lines.jsonl": "\n".join(json.dumps({"input": question, "target": answers}) for question, answers in PAIRS),
    "nested.json": json.dumps(
        {"data": [{"qas": [{"question": q, "answers": [{"text": t} for t in a]} for q, a in PAIRS]}]}
    ),
    "labels.txt": f"Tests\n1. Jautājums: {FIRST}\nAtbilde: 1870. gadā\n\nII\nQ2: {SECOND}\nA: Cēsis\nA: Cesis".encode(
        "utf-16"
    ),
    "dots.txt": f"Q. {FIRST}\nA. 1870. gadā\nQ. {SECOND}\nA. Cēsis | Cesis",
    "plain.txt": f"Tests\n\n1. {FIRST}\n\n1870. gadā\n\n2) {SECOND} - Cēsis | Cesis\n",
}


def imported(source):
    return [(case.question, case.answers) for case in read_cases(import_rows(source).path)]


@pytest.mark.parametrize("name", RAW)
def test_import(tmp_path, name):
    (tmp_path / name).write_bytes(RAW[name] if isinstance(RAW[name], bytes) else RAW[name].encode())
    assert imported(tmp_path / name) == PAIRS


def test_import_from_word_tables_and_paragraphs(tmp_path):
    document = docx.Document()
    table = document.add_table(2, 2)
    for at, text in enumerate(("Question", "Answer", FIRST, "1870. gadā")):
        table.cell(*divmod(at, 2)).text = text
    document.add_paragraph(f"Q: {SECOND}\nA: Cēsis | Cesis")
    document.save(tmp_path / "raw.docx")
    assert imported(tmp_path / "raw.docx") == PAIRS


def test_import_keeps_every_column_and_adds_nothing_twice(tmp_path, cli):
    source, book = tmp_path / "raw.csv", tmp_path / "book.xlsx"
    source.write_text(
        f"question,answer,file,page,follow-up,owner\n{FIRST},=1+1,a.pdf,3-4,,us\nWhy?,,,two,yes,\n", "utf-8"
    )
    status, result, _ = cli("workbook", "import", source, book)
    assert (status, result["path"], len(result["rows"])) == (0, str(book), 2)
    assert "q002 needs mending" in result["notes"][0]
    first, second = read_cases(book)
    assert (first.answers, first.pages, first.language, first.cells["owner"]) == (("=1+1",), (3, 4), "lv", "us")
    assert second.is_followup and "'two'" in second.problem
    assert not import_rows(source, book).cases
    assert len(read_cases(book)) == 2


def test_record_without_a_question_is_reported_and_not_lost(tmp_path):
    (tmp_path / "raw.json").write_text('[{"question": null, "answer": "So"}, {"question": "Why?", "answer": NaN}]')
    lost, refusal = import_rows(tmp_path / "raw.json").cases
    assert (lost.answers, bool(lost.problem), refusal.answers) == (("So",), True, ())


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "question,solution\nWhy?,So\n", "no column of answers"),
        ("a.csv", "question,answer\nWhy?,So\nWhere?,Here, there\n", "more cells than the header"),
        ("a.json", '[{"question": "Why?", "solution": "So"}]', "no answers"),
        ("a.json", '[\n{"question": }]', "line 2"),
        ("a.txt", "Nothing here.", "no questions"),
        ("a.docx", "text", "not a Word document"),
        ("a.pdf", "text", "cannot be imported"),
    ],
)
def test_unclear_source_is_refused_and_nothing_is_written(tmp_path, name, content, message):
    (tmp_path / name).write_text(content)
    with pytest.raises(InputError, match=message):
        import_rows(tmp_path / name)
    assert not (tmp_path / "a.xlsx").exists()


def test_rows_are_added_under_the_users_own_layout(tmp_path):
    book = make_book(
        tmp_path / "book.xlsx",
        [["So", "=1+1", "Why?", "q002"]],
        ["Input_Answer", "Mine", "input_question", "test_id"],
        above=[["Title"]],
    )
    edit(book, lambda workbook: workbook.create_sheet("other"))
    before = parts(book)
    written = append_cases(
        book, [TestCase("", "How?", ("=A1",), kind="typos"), {"test_id": "q002", "input_question": "Who?"}]
    )
    assert [name for name in before if before[name] != parts(book)[name]] == ["xl/worksheets/sheet1.xml"]
    assert [case.test_id for case in written.cases] == ["q003", "q002-2"]
    old, new, _ = records(book, "tests", values=False)
    assert (old["Mine"], new["input_question"], new["test_kind"]) == ("=1+1", "How?", "typos")
    assert read_cases(book)[1].answers == ("=A1",)


def test_workbook_with_no_tests_is_given_a_sheet(tmp_path):
    book = make_book(tmp_path / "book.xlsx", [[1, 2]], ["Income", "Cost"], title="Tests")
    before = parts(book)
    assert append_cases(book, [TestCase("", "How?")]).sheet == "tests 2"
    assert {name for name in before if before[name] != parts(book)[name]} <= LISTS


def test_template_reads_back_and_overwrites_nothing(tmp_path, cli):
    status, result, _ = cli("workbook", "template", tmp_path / "new.xlsx")
    assert (status, [row["test_id"] for row in result["rows"]]) == (
        0,
        [case.test_id for case in read_cases(result["path"])],
    )
    assert openpyxl.load_workbook(result["path"]).sheetnames == ["tests", "guide"]
    with pytest.raises(InputError, match="is there already"):
        template(result["path"])


def test_generate_is_wired(tmp_path, cli, scripted):
    book = make_book(tmp_path / "book.xlsx")
    status, result, _ = cli("workbook", "generate", book, "--kind", "typos", "--count", 2)
    assert (status, [row["test_kind"] for row in result["rows"]]) == (0, ["typos"] * 2)
    assert all(case.group in ("t1", "t3", "t4") for case in read_cases(book))


def test_each_sample_answer_stands_on_its_page(tmp_path):
    cases = read_cases(copy_samples(tmp_path)) + read_cases(template(tmp_path / "template.xlsx").path)
    documents = {path.name: read_document(path) for path in (tmp_path / "docs").iterdir()}
    assert {case.language for case in cases} == {"en", "lv"}
    for case in cases:
        assert not case.problem and bool(case.files) == any(not is_refusal(answer) for answer in case.answers)
        for page in case.pages:
            assert case.answers[0].lower() in documents[case.files[0]].pages[page - 1].text.lower(), case


def test_a_chat_gives_a_row_for_each_exchange(tmp_path):
    (tmp_path / "chat.txt").write_text(
        "Saruna 14\n[10:02] Operators: Labdien! Kā varu palīdzēt?\n"
        "[10:02] Klients: sveiki\n[10:03] Klients: cik maksa\n"
        "[10:03] Operators: Divi varianti.\nMazais: 5 EUR\n[10:04] Klients: un lielais\n[10:04] Operators: 9 EUR.\n\n"
        "Klients: kur jus esat\nOperators: Cēsīs. Vai vēl kas?\nKlients: paldies\n",
        "utf-8",
    )
    written = import_rows(tmp_path / "chat.txt")
    assert [(case.question, *case.answers, case.is_followup) for case in written.cases] == [
        ("sveiki\ncik maksa", "Divi varianti.\nMazais: 5 EUR", False),
        ("un lielais", "9 EUR.", True),
        ("kur jus esat", "Cēsīs. Vai vēl kas?", False),
    ]
    assert "in which Klients asks" in written.notes[0]
    assert written.notes[1] == "Left over (3): “Saruna 14”, “Labdien! Kā varu palīdzēt?”, “paldies”."


def test_a_chat_between_any_two_names_and_a_list_of_messages(tmp_path):
    turns = ["hi, price", "5 EUR", "and abroad", "7 EUR"]
    (tmp_path / "a.txt").write_text("\n".join(f"{('Anna', 'Mia')[at % 2]}: {text}" for at, text in enumerate(turns)))
    messages = [{"role": ("user", "assistant")[at % 2], "content": text} for at, text in enumerate(turns)]
    (tmp_path / "b.jsonl").write_text(json.dumps({"messages": [{"role": "system", "content": "Be kind."}, *messages]}))
    for name in ("a.txt", "b.jsonl"):
        assert imported(tmp_path / name) == [("hi, price", ("5 EUR",)), ("and abroad", ("7 EUR",))]


def test_an_faq_keeps_its_steps_and_not_its_section_titles(tmp_path):
    (tmp_path / "a.txt").write_text(
        "How do I pay?\nIn two steps:\n\n1. Press “Forgot it?” there\n2. Pay\n\nIt takes a day.\n\nDelivery\n\n"
        "I am moving. What now? Tell us.",
        "utf-8",
    )
    assert imported(tmp_path / "a.txt") == [
        ("How do I pay?", ("In two steps:\n1. Press “Forgot it?” there\n2. Pay\nIt takes a day.",)),
        ("I am moving. What now?", ("Tell us.",)),
    ]
    document = docx.Document()
    styles = {"1": "Heading 1", "2": "Heading 2", "-": "List Number", " ": "Normal"}
    for line in ("1Bills", "2How do I pay?", " Why not online?", "-Log in", "1Help", "2I lost my card.", " Ring us."):
        document.add_paragraph(line[1:], styles[line[0]])
    document.save(tmp_path / "b.docx")
    written = import_rows(tmp_path / "b.docx")
    assert [(case.question, *case.answers) for case in written.cases] == [
        ("How do I pay?", "Why not online?\n- Log in"),
        ("I lost my card.", "Ring us."),
    ]
    assert "“Bills”, “Help”" in written.notes[-1]


@pytest.mark.parametrize(
    ("source", "files", "pages"),
    [
        ("noteikumi.pdf, 3. lpp.", ("noteikumi.pdf",), (3,)),
        ("terms v1.2.pdf (pp. 3-4)", ("terms v1.2.pdf",), (3, 4)),
        ("a.pdf#page=2; b.docx, S. 5", ("a.pdf", "b.docx"), (2, 5)),
        ("a.pdf, 2024.pdf", ("a.pdf", "2024.pdf"), ()),
    ],
)
def test_a_source_may_name_its_pages(tmp_path, source, files, pages):
    (tmp_path / "raw.txt").write_text(f"Jautājums: Kad?\nAtbilde: Rīt\nAvots: {source}", "utf-8")
    [case] = read_cases(import_rows(tmp_path / "raw.txt").path)
    assert (case.files, case.pages) == (files, pages)


def test_every_sheet_of_questions_is_imported_and_the_others_are_named(tmp_path):
    source = make_book(tmp_path / "raw.xlsx", [["Why?", "So", "us"]], ["Question", "Answer", "Owner"])

    def add_sheets(workbook):
        workbook.create_sheet("prices").append([1, 2])
        for row in (["Jautājums", "Atbilde"], ["Kur?", "Te"]):
            (workbook["lv"] if "lv" in workbook else workbook.create_sheet("lv")).append(row)

    edit(source, add_sheets)
    written = import_rows(source)
    assert [case.question for case in written.cases] == ["Why?", "Kur?"]
    assert "no meaning to Citewell: 'Owner'" in written.notes[0] and "sheet prices" in written.notes[-1]
