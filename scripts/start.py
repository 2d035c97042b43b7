"""Sets Citewell up, fetches a model if there is none, and opens the window. Arguments go to `citewell`."""

from __future__ import annotations

import argparse
import subprocess
import sys

from environment import hand_over, program, say, set_up

NEED_NO_MODEL = {"models", "read", "list", "remove"}
NEED_SEARCH_ALONE = {"add", "search"}


def models_to_get(arguments: list[str]) -> list[str] | None:
    """What follows `citewell models get` to fetch what these arguments need."""
    command = arguments[0] if arguments else ""
    if command in NEED_NO_MODEL or {"-h", "--help", "--version", "--answers"} & set(arguments):
        return None
    if command in NEED_SEARCH_ALONE or "--retrieval-only" in arguments:
        return ["search"]
    parser = argparse.ArgumentParser(prog="citewell", add_help=False, allow_abbrev=False)
    for option in ("--model", "--settings", "--set"):
        parser.add_argument(option, action="append", default=[])
    chosen = vars(parser.parse_known_args(arguments)[0])
    return [f"--{option}={value}" for option, values in chosen.items() for value in values]


def main() -> None:
    set_up()
    citewell, arguments = program("citewell"), sys.argv[1:]
    wanted = models_to_get(arguments)
    if (
        wanted is not None
        and subprocess.run([citewell, "models", "get", *wanted], stdout=subprocess.DEVNULL).returncode
    ):
        say("Going on without it. The window's Models view can download a model, or import one from a folder.")
    hand_over([citewell, *arguments])


if __name__ == "__main__":
    try:
        main()
    except KeyboardInterrupt:
        sys.exit("Stopped. Run the same command again to go on.")
