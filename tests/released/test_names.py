import functools
import importlib
import inspect
import subprocess
import sys
from pathlib import Path

import pytest
from released import commands

import citewell.engine
from citewell.engine.base.moved import ENGINE, MOVED

RELEASED = commands.recorded("names")


def fault(module, name, parameters):
    """Why a use of the released name would fail today, if it would."""
    try:
        value = functools.reduce(getattr, name.split("."), module)
    except AttributeError:
        owner, _, member = name.rpartition(".")
        return None if member in getattr(getattr(module, owner, None), "__dataclass_fields__", ()) else "is gone"
    if parameters is None:
        return None
    old = inspect.signature(eval(f"lambda {parameters[1:-1]}: None")).parameters.values()
    named = [each for each in old if each.kind not in (each.VAR_POSITIONAL, each.VAR_KEYWORD) and each.name[0] != "_"]
    by_place = [each.name for each in named if each.kind != each.KEYWORD_ONLY]
    new = inspect.signature(value)
    try:
        bound = new.bind(*by_place, **{each.name: each.name for each in named if each.name not in by_place})
        required = [each for each in named if each.default is each.empty]
        new.bind(
            *(each.name for each in required if each.name in by_place),
            **{each.name: 0 for each in required if each.name not in by_place},
        )
    except TypeError as error:
        return f"{parameters}: {error}"
    moved = [given for taken, given in bound.arguments.items() if isinstance(given, str) and given != taken]
    return f"{parameters}: {moved} moved or renamed" if moved else None


@pytest.mark.parametrize("path", RELEASED)
def test_every_name_imports_and_takes_the_old_calls(path):
    module = importlib.import_module(path)
    faults = {name: fault(module, name, parameters) for name, parameters in RELEASED[path].items()}
    assert {name: reason for name, reason in faults.items() if reason} == {}


@pytest.mark.parametrize("old", MOVED)
def test_an_old_module_imports_and_hides_no_real_one(old):
    assert importlib.import_module(ENGINE + old).__name__ == ENGINE + old
    place = Path(citewell.engine.__file__).parent / old.replace(".", "/")
    assert not place.with_suffix(".py").exists() and not (place / "__init__.py").exists()


def test_old_imports_give_todays_objects_and_cost_nothing_until_used():
    program = """
import sys, citewell.engine
assert len([name for name in sys.modules if name.startswith("citewell")]) <= 4
from citewell.engine import conversations
from citewell.engine.answering.types import *
from citewell.engine.validation.scoring import weights
import citewell.engine.settings
assert Answer is citewell.Answer and citewell.engine.settings.Settings is citewell.Settings
assert conversations.Conversation is sys.modules["citewell.engine.asking.conversations"].Conversation
assert weights.Weights.default()
"""
    subprocess.run([sys.executable, "-c", program], check=True)
