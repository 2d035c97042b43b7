import tomllib
from pathlib import Path

from citewell.engine.judging import Pair


def pair(question, true, given, **details):
    return Pair(question, tuple(true.split(" | ")), given, **details)


TABLE = [
    (pair(question, true, given), verdict)
    for question, true, given, verdict in tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))["pairs"]
]
