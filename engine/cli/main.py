"""Parses the command line and turns errors into exit statuses.

A command is a module here with `configure(parser)` and `run(args) -> int`. Only the one that
was asked for is imported.
"""

import argparse
import importlib
import io
import json
import sys
from collections.abc import Sequence

from citewell.engine.base.errors import Cancelled, CitewellError
from citewell.resources.messages import tr

COMMANDS = {
    "demo": "Validate the sample workbook against the sample documents, fetching a model if there is none.",
    "models": "List, download, import, export or remove models.",
    "add": "Add files or folders to a library.",
    "list": "List the libraries, or the documents of one.",
    "remove": "Remove documents from a library, or a whole library.",
    "clear-cache": "Erase every cache: stored answers, summary drafts and the indexes made for --docs.",
    "rebuild": "Mend a damaged library from its files, or the damaged store of conversations.",
    "read": "Show a document's text as it was parsed.",
    "search": "Find passages, without the language model.",
    "ask": "Answer a question with file, page and quote.",
    "grid": "Ask the same questions of every document.",
    "compare": "List what changed between two versions of a document.",
    "solve": "Work a task out with a step-by-step program.",
    "summarize": "Summarise a document of any length.",
    "score": "Run a questionnaire over reports and build a scorecard.",
    "validate": "Test the chatbot against a workbook of true answers.",
    "workbook": "Make test workbooks: a template, an import or generated rows.",
    "tune": "Search for the settings that score best on a workbook.",
    "serve": "Serve the libraries as an OpenAI-compatible endpoint.",
    "mcp": "Offer read-only MCP tools over stdio.",
}
BAD_INPUT = 2
INTERRUPTED = 130


def build_parser(commands: Sequence[str] = ()) -> argparse.ArgumentParser:
    """The parser, with the arguments of the named commands filled in."""
    parser = argparse.ArgumentParser(
        prog="citewell",
        description="Cited answers from your documents, by a language model on this computer.",
        epilog="With no command, or with files alone, citewell opens the window.",
    )
    parser.add_argument("--version", action="store_true", help="show the version and exit")
    subparsers = parser.add_subparsers(dest="command", metavar="COMMAND")
    for name, summary in COMMANDS.items():
        subparser = subparsers.add_parser(name, help=summary, description=summary)
        if name in commands:
            module = importlib.import_module(f"citewell.engine.cli.{name.replace('-', '_')}")
            module.configure(subparser)
            subparser.set_defaults(run=module.run)
    return parser


def main(argv: Sequence[str]) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    parser = build_parser(argv[:1])
    args = parser.parse_args(argv)
    if args.version:
        from importlib.metadata import version

        print(f"citewell {version('citewell')}")
        return 0
    if "run" not in args:
        parser.error("name a command first")
    try:
        from citewell.engine.cli.common import prepare

        prepare(args)
        return int(args.run(args))
    except (Cancelled, KeyboardInterrupt):
        print(tr("Stopped. Run the same command again to go on."), file=sys.stderr)
        return INTERRUPTED
    except BrokenPipeError:
        return 0
    except CitewellError as error:
        return _fail(args, str(error))
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        problem = f"{place}{error.strerror or error}"
        return _fail(args, tr("{problem}. Check the path, its permissions and the free disk space.", problem=problem))


def _fail(args: argparse.Namespace, message: str) -> int:
    print(f"citewell: {message}", file=sys.stderr)
    if getattr(args, "json", False):
        print(json.dumps({"error": message}, ensure_ascii=False))
    return BAD_INPUT
