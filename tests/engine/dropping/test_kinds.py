import pytest
from support.scorecards import worked_example, write
from support.workbooks import make_book

from citewell.engine.dropping.kinds import classify, classify_all


@pytest.mark.parametrize(
    ("name", "text", "kinds"),
    [
        ("notes.txt", "Tea is dried in August.", ("document",)),
        ("essay.txt", "Why dry tea?\n" + "It keeps far longer. " * 20, ("document",)),
        ("prices.csv", "tea,price\nmint,3\nlime,4\n", ("document",)),
        ("damaged.xlsx", "not a workbook", ("document",)),
        ("damaged.json", "{", ("document",)),
        ("ANKETA.CSV", "kods;jautājums\nA.1;Vai ir plāns?\n", ("questions",)),
        ("chitchat.csv", "Climate,A.1,v1,Is there a plan?\n", ("questions",)),
        ("both.csv", "code,question,answer\nA.1,Is there a plan?,yes\n", ("questions", "pairs")),
        ("faq.csv", "question,answer\nWho dries the tea?,Anna\n", ("pairs", "document")),
        ("faq.txt", "Q: Who dries the tea?\nA: Anna\n", ("document", "pairs")),
        ("program.txt", "Input: 1 + 1\nQ1: [execute code] print(2)\n", ("program",)),
        ("memo.txt", "Task: buy tea before Friday.", ("document",)),
        ("config.ini", "[files]\n", ("config",)),
        ("best.toml", "chunk_size = 300\n", ("settings",)),
        ("renamed.bin", "GGUF....", ("model",)),
    ],
)
def test_a_file_is_known_by_its_content(tmp_path, name, text, kinds):
    assert classify(write(tmp_path / name, text)) == kinds


def test_workbooks_answer_files_and_missing_files(tmp_path):
    assert classify(make_book(tmp_path / "book.xlsx")) == ("workbook",)
    assert classify(make_book(tmp_path / "sums.xlsx", [["rent", 100]], ["item", "euros"])) == ("document",)
    assert classify(worked_example(tmp_path / "answer.json")) == ("answers",)
    assert classify(tmp_path / "gone.pdf") == ("document",)


def test_folders(tmp_path):
    book = make_book(tmp_path / "tests.xlsx")
    assert [(each.path, each.kinds) for each in classify_all([tmp_path])] == [
        (tmp_path, ("document",)),
        (book, ("workbook",)),
    ]
    assert [each.kinds for each in classify_all([tmp_path], scoring=True)] == [("reports", "document")]
    write(tmp_path / "model.gguf", "GGUF")
    assert classify(tmp_path) == ("model", "document")
    book.unlink()
    assert classify(tmp_path) == ("model",)
