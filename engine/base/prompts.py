"""The prompts, which are TOML files under resources/prompts, and the grammars and fields of their replies."""

import json
import re
import tomllib
from collections.abc import Iterable
from functools import cache
from importlib.resources import files
from typing import Any

from citewell.models.interface import Prompt


@cache
def load_prompts(name: str) -> dict[str, Any]:
    return tomllib.loads(files("citewell.resources").joinpath(f"prompts/{name}.toml").read_text(encoding="utf-8"))


def few_shot(name: str, **values: str) -> Prompt:
    """From a file with `system`, a template `user`, and `examples` that each have its values and a `reply`.

    The name "file.table" stands for one table of a file.
    """
    file, _, table = name.partition(".")
    words = load_prompts(file)[table] if table else load_prompts(file)
    examples = [(words["user"].format(**example), example["reply"]) for example in words["examples"]]
    return Prompt.of(words["user"].format(**values), system=words["system"], examples=examples)


def one_of(texts: Iterable[str]) -> str:
    """A GBNF expression for exactly one of the texts."""
    return "(" + " | ".join(json.dumps(text, ensure_ascii=False) for text in dict.fromkeys(texts)) + ")"


def fields_of(reply: str) -> dict[str, str]:
    """Its lines of the form "Name: value". Where a name repeats, the first counts."""
    return {name: value.strip() for name, value in reversed(re.findall(r"(?m)^(\w+):(.*)$", reply))}
