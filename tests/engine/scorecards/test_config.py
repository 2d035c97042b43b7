import traceback
from pathlib import Path

import pytest
from support.scorecards import write

from citewell.engine.base.errors import InputError
from citewell.engine.scorecards.config import read_config

SECRET = "made-up-key-123"
CONFIG = f"""[API]
openai_api_key = {SECRET}
model_engine = any

[files]
candidate_files = [
    "new/a, 100% [final] #1.txt",
    "new/b.txt",
    ]
question_file = "q.csv"
answer_file = "out/answer.json"
score_file = "out/score.csv"
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("new/a, 100% [final] #1.txt", "new/b.txt", "q.csv"):
        write(tmp_path / name, "text")


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("", ""),
        ("\n", "\r\n"),
        ("    ", ""),
        ('"', "'"),
        ("/", "\\"),
        ("/", "\\\\"),
        ('"q.csv"', "q.csv  ; the questions"),
        ('"q.csv"', "“q.csv”"),
        ('b.txt",', 'b.txt"  # newest\n    # "new/old.txt",'),
        ("[files]\ncandidate_files ", "[Files]\nCandidate_Files\xa0"),
    ],
)
def test_ways_of_writing_it_read_alike(old, new):
    config = read_config(write(Path("settings/config.ini"), CONFIG.replace(old, new)))
    assert config.candidate_files == (Path("new/a, 100% [final] #1.txt"), Path("new/b.txt"))
    assert (config.question_file, config.score_file) == (Path("q.csv"), Path("out/score.csv"))
    assert "local model" in config.notices[0] and SECRET not in repr(config)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("    ]\n", "", "line 6: the list is never closed"),
        ("new/b.txt", "new/gone.txt", "gone.txt, which does not exist"),
        ('"new/b.txt"', "new/b.txt", "candidate_files has text outside quotes"),
        ('question_file = "q.csv"', "", "question_file is missing"),
        ("[files]", "[other]", r"no \[files\] section"),
        ("openai_api_key = ", "", "line 2: is not key = value"),
        ("[API]\nopenai_api_key", "key", "line 1: comes before any section"),
        ("answer_file", "score_file", "line 12: repeats"),
    ],
)
def test_faults_are_named_without_the_key(old, new, message):
    with pytest.raises(InputError, match=message) as caught:
        read_config(write(Path("config.ini"), CONFIG.replace(old, new)))
    assert SECRET not in "".join(traceback.format_exception(caught.value))


def test_paths_fall_back_to_the_configs_folder(tmp_path, monkeypatch):
    monkeypatch.chdir("new")
    config = read_config(write(tmp_path / "config.ini", CONFIG))
    assert config.answer_file == tmp_path / "out/answer.json"
    assert str(tmp_path) in config.notices[-1]
