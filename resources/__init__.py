"""Files that ship with the app: prompts, tasks, samples, icons and translations."""

from functools import cache
from pathlib import Path


def resource_path(*parts: str) -> Path:
    return Path(__file__).parent.joinpath(*parts)


@cache
def resource_text(*parts: str) -> str:
    return resource_path(*parts).read_text(encoding="utf-8")
