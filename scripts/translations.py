"""Brings the Latvian translation file up to date with the code, and compiles it.

Run `python scripts/translations.py`, translate what it lists (in Qt Linguist or any editor), and run it again.
"""

import ast
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree

from citewell.desktop.translation import CONTEXT
from citewell.engine.base.settings import DECLARATIONS
from citewell.engine.judging.weights import MEANINGS
from citewell.engine.summaries.types import STRATEGIES
from citewell.models import catalogue

ROOT = Path(__file__).resolve().parents[1]
SOURCE = ROOT / "resources" / "translations" / "citewell_lv.ts"


def first_arguments(folder: str, function: str) -> Iterator[str]:
    """The text that each call of this function or method begins with, where it is written out."""
    for path in sorted((ROOT / folder).rglob("*.py")):
        text = path.read_text(encoding="utf-8")
        for node in ast.walk(ast.parse(text)) if f"{function}(" in text else ():
            match node:
                case ast.Call(ast.Name(name) | ast.Attribute(attr=name), [ast.Constant(str(phrase)), *_]):
                    if name == function:
                        yield phrase


def phrases() -> list[str]:
    """The window's own texts, and those of the engine that it shows."""
    found = {*first_arguments("desktop", "tr"), *first_arguments("engine", "report"), *STRATEGIES.values()}
    for declared in DECLARATIONS.values():
        found |= {declared.label, declared.help, *declared.choices}
    for model in catalogue.entries():
        found |= {model.note, model.languages}
    found |= {meaning.partition(" Multiplies ")[0] for meaning in MEANINGS.values()}
    return sorted((found | {"auto", "same", "none"}) - {""})


def translations() -> dict[str, str]:
    """The finished ones."""
    pairs = (
        (message.findtext("source"), message.find("translation"))
        for message in ElementTree.parse(SOURCE).iter("message")
    )
    return {
        source: each.text
        for source, each in pairs
        if source and each is not None and each.text and not each.get("type")
    }


def main() -> int:
    tools = Path(sys.executable).parent
    with tempfile.TemporaryDirectory() as folder:
        # lupdate would file each phrase under its class; one list keeps them in one context, with the engine's.
        listing = Path(folder, "phrases.py")
        lines = (f"QT_TRANSLATE_NOOP({CONTEXT!r}, {phrase!r})\n" for phrase in phrases())
        listing.write_text("".join(lines), encoding="utf-8")
        options = ["-silent", "-no-obsolete", "-locations", "none", "-disable-heuristic", "similartext"]
        subprocess.run([tools / "pyside6-lupdate", *options, listing, "-ts", SOURCE], check=True)
    subprocess.run([tools / "pyside6-lrelease", "-silent", SOURCE], check=True)
    missing = sorted(set(phrases()) - translations().keys())
    for phrase in missing:
        print(f"Not translated: {phrase}")
    return int(bool(missing))


if __name__ == "__main__":
    sys.exit(main())
