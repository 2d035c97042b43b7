"""Files that ship with the app: prompts, tasks, samples, icons and languages."""

from functools import cache
from pathlib import Path


def resource_path(*parts: str) -> Path:
    return Path(__file__).parent.joinpath(*parts)


@cache
def resource_text(*parts: str) -> str:
    return resource_path(*parts).read_text(encoding="utf-8")


def language_files(name: str) -> dict[str, Path]:
    """The file of this name in each language's folder that has one, by the language's code. English comes first."""
    paths = sorted(resource_path("languages").glob(f"*/{name}"), key=lambda path: (path.parent.name != "en", path))
    return {path.parent.name: path for path in paths}
