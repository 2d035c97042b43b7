"""The prompts, which are TOML files under resources/prompts."""

import tomllib
from functools import cache
from importlib.resources import files
from typing import Any


@cache
def load_prompts(name: str) -> dict[str, Any]:
    return tomllib.loads(files("citewell.resources").joinpath(f"prompts/{name}.toml").read_text(encoding="utf-8"))
