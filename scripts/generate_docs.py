"""Writes the reference pages from the parsers, the settings and the catalogue. Run it with .venv's Python."""

import argparse
import sys
from collections.abc import Iterable, Iterator, Sequence

from environment import ROOT

from citewell.engine.base.settings import DECLARATIONS, Settings
from citewell.engine.cli.common import add_common_options
from citewell.engine.cli.main import COMMANDS, build_parser
from citewell.models import catalogue

NOTICE = "<!-- Written by scripts/generate_docs.py. Change the source and run it again. -->"
COMMANDS_OPENING = """\
`citewell` alone opens the window, and `citewell FILE...` opens it with those files dropped in.

The exit status is 0 when done, 1 when a `--fail-under` gate is missed, 2 for bad input or usage, and 130 when stopped.

Every command takes these options:"""
SETTINGS_OPENING = """\
Change a setting in the window's Settings view, with `--set KEY=VALUE`, or in a TOML file given with `--settings`. \
The window saves yours to `settings.toml` in the data folder."""


def table(heading: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [heading, ["---"] * len(heading), *rows]
    return "\n".join("| " + " | ".join(str(cell).replace("|", "\\|") for cell in line) + " |" for line in lines)


def argument_row(action: argparse.Action) -> tuple[str, str]:
    choices = "{" + ",".join(map(str, action.choices)) + "}" if action.choices else ""
    value = "" if action.nargs == 0 else str(action.metavar or choices or action.dest.upper())
    forms = {"?": f"[{value}]", "*": f"[{value}...]", "+": f"{value}..."}
    usage = f"{', '.join(action.option_strings)} {forms.get(str(action.nargs), value)}".strip()
    return f"`{usage}`", (action.help or "") % vars(action)


def command_sections(parser: argparse.ArgumentParser, common: set[str], level: int = 2) -> Iterator[str]:
    branches = [action for action in parser._actions if isinstance(action, argparse._SubParsersAction)]
    own = [a for a in parser._actions if a not in branches and a.dest not in common and a.help != argparse.SUPPRESS]
    yield f"{'#' * level} {parser.prog.removeprefix('citewell ')}"
    if parser.description:
        yield parser.description
    if own:
        yield table(("Argument", "Meaning"), map(argument_row, own))
    for branch in branches:
        for subparser in branch.choices.values():
            yield from command_sections(subparser, common, level + 1)


def commands_page() -> list[str]:
    shared = argparse.ArgumentParser()
    add_common_options(shared)
    parts = ["# Commands", COMMANDS_OPENING, table(("Option", "Meaning"), map(argument_row, shared._actions))]
    parser = build_parser(list(COMMANDS))
    commands = next(action for action in parser._actions if isinstance(action, argparse._SubParsersAction))
    for subparser in commands.choices.values():
        parts += command_sections(subparser, {action.dest for action in shared._actions})
    return parts


def settings_page() -> list[str]:
    rows = []
    for name, default in Settings().to_dict().items():
        declared = DECLARATIONS[name]
        accepted = f"{declared.minimum} to {declared.maximum}" if declared.minimum is not None else ""
        accepted = "true, false" if isinstance(default, bool) else accepted or ", ".join(declared.choices)
        rows.append((f"`{name}`", f"`{str(default).lower()}`", accepted, declared.help))
    return ["# Settings", SETTINGS_OPENING, table(("Key", "Default", "Accepts", "Meaning"), rows)]


def catalogue_page() -> list[str]:
    heading = ("Name", "Kind", "Download (MB)", "On disk (MB)", "Memory (GB)", "Licence", "Languages", "Note")
    rows = [
        (
            f"[{model.name}](https://huggingface.co/{model.repository})",
            *(model.kind, model.download_mb, model.size_mb, model.memory_gb, model.licence, model.languages),
            model.note,
        )
        for model in catalogue.entries()
    ]
    opening = "Memory is an estimate. [Models](models.md) says how to get these, and which have been tried."
    return ["# Model catalogue", opening, table(heading, rows)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="only check that the pages are current")
    check = parser.parse_args().check
    stale = []
    for name, page in (("commands", commands_page), ("settings", settings_page), ("catalogue", catalogue_page)):
        path, text = ROOT / "docs" / f"{name}.md", "\n\n".join([NOTICE, *page()]) + "\n"
        if not check:
            path.write_text(text, encoding="utf-8", newline="\n")
        elif not path.exists() or path.read_text(encoding="utf-8") != text:
            stale.append(f"docs/{path.name}")
    if stale:
        sys.exit(f"Out of date: {', '.join(stale)}. Run scripts/generate_docs.py.")


if __name__ == "__main__":
    main()
