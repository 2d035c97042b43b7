"""Writes the reference pages from the parsers, the settings and the catalogue. Run it with .venv's Python."""

import argparse
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import starmap

from environment import ROOT

from citewell.engine.base.settings import DECLARATIONS, Settings
from citewell.engine.cli.main import COMMANDS, build_parser
from citewell.models import catalogue

NOTICE = "<!-- Written by scripts/generate_docs.py. -->"
COMMANDS_OPENING = """\
`citewell` alone opens the window, and `citewell FILE...` opens it with those files dropped in. The exit status is 0 \
when done, 1 when a `--fail-under` gate is missed, 2 for bad input or usage, and 130 when stopped."""
SETTINGS_OPENING = """\
Change a setting in the window, with `--set KEY=VALUE`, or in a TOML file given with `--settings`. The window saves \
yours to `settings.toml` in the data folder. Each is shown with its default."""
CATALOGUE_OPENING = """\
Each has its megabytes to download/on disk/in memory (an estimate), its licence and its languages. \
[Models](models.md) says how to get these."""

Argument = tuple[str, str]
"""How it is typed, and what it means."""


def bullets(items: Iterable[tuple[str, str]]) -> str:
    return "\n".join(f"- {term}: {text}" for term, text in items)


def usage(action: argparse.Action) -> str:
    choices = "{" + ",".join(map(str, action.choices)) + "}" if action.choices else ""
    named = " ".join(action.metavar) if isinstance(action.metavar, tuple) else action.metavar
    value = "" if action.nargs == 0 else named or choices or action.dest.upper()
    forms = {"?": f"[{value}]", "*": f"[{value}...]", "+": f"{value}..."}
    return f"{'/'.join(action.option_strings)} {forms.get(str(action.nargs), value)}".strip()


def meaning(action: argparse.Action) -> str:
    if action.dest == "set":
        return "change a [setting](settings.md)"
    text = (action.help or "") % vars(action)
    # Such as "NAME: the model", which the heading says already.
    return "" if not action.option_strings and len(text.split()) <= 5 else text


def arguments(parser: argparse.ArgumentParser) -> list[Argument]:
    shown = [action for action in parser._actions if action.dest != "help" and action.help != argparse.SUPPRESS]
    return [(usage(action), meaning(action)) for action in shown]


def commands(parser: argparse.ArgumentParser) -> Iterator[argparse.ArgumentParser]:
    branches = [action for action in parser._actions if isinstance(action, argparse._SubParsersAction)]
    if not branches:
        yield parser
    for branch in branches:
        for subparser in branch.choices.values():
            yield from commands(subparser)


def commands_page() -> Iterator[str]:
    """An option that several commands share is explained once, and then only named."""
    parsers = {parser: arguments(parser) for parser in commands(build_parser(list(COMMANDS)))}
    options = Counter(each for listed in parsers.values() for each in listed if each[0].startswith("-"))
    everywhere = [each for each, count in options.items() if count == len(parsers)]
    shared = [each for each, count in options.items() if 1 < count < len(parsers)]

    def explained(listed: Iterable[Argument]) -> str:
        return bullets((f"`{form}`", text) for form, text in listed if text)

    yield from ("# Commands", COMMANDS_OPENING, "Every command takes:", explained(everywhere))
    yield from ("These mean the same in each command that names them:", explained(shared))
    for parser, listed in parsers.items():
        values = [form for form, _ in listed if not form.startswith("-")]
        named = [f"[{form.split()[0].split('/')[0]}]" for form, text in listed if (form, text) in shared]
        bare = [form for form, text in listed if form.startswith("-") and not text]
        yield f"## `{' '.join([parser.prog.removeprefix('citewell '), *values, *bare, *named])}`"
        yield parser.description or ""
        yield explained(each for each in listed if each not in everywhere and each not in shared)


def settings_page() -> Iterator[str]:
    def described(name: str, default: object) -> tuple[str, str]:
        declared = DECLARATIONS[name]
        span = f"{declared.minimum} to {declared.maximum}" if declared.minimum is not None else ""
        accepted = span or ", ".join(declared.choices)
        return f"`{name}={str(default).lower()}`" + (f" ({accepted})" if accepted else ""), declared.help

    yield from ("# Settings", SETTINGS_OPENING, bullets(starmap(described, Settings().to_dict().items())))


def catalogue_page() -> Iterator[str]:
    def described(model: catalogue.ModelInfo) -> tuple[str, str]:
        sizes = "/".join(str(round(size)) for size in (model.download_mb, model.size_mb, 1000 * model.memory_gb))
        codes = model.language_codes
        languages = ", ".join(codes) if len(codes) <= 8 else f"{len(codes)} languages"
        facts = (
            f"{sizes}; {model.licence}; {languages.replace(catalogue.MANY_LANGUAGES, 'many languages')}. {model.note}"
        )
        return f"[{model.name}](https://huggingface.co/{model.repository})", facts

    yield from ("# Model catalogue", CATALOGUE_OPENING)
    for kind in catalogue.KINDS:
        yield f"## {kind.capitalize()}"
        yield bullets(described(model) for model in catalogue.entries() if model.kind == kind)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="only check that the pages are current")
    check = parser.parse_args().check
    stale = []
    for name, page in (("commands", commands_page), ("settings", settings_page), ("catalogue", catalogue_page)):
        path, text = ROOT / "docs" / f"{name}.md", "\n\n".join(filter(None, [NOTICE, *page()])) + "\n"
        if not check:
            path.write_text(text, encoding="utf-8", newline="\n")
        elif not path.exists() or path.read_text(encoding="utf-8") != text:
            stale.append(f"docs/{path.name}")
    if stale:
        sys.exit(f"Out of date: {', '.join(stale)}. Run scripts/generate_docs.py.")


if __name__ == "__main__":
    main()
