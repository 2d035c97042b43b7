"""The `citewell` program: a command, or else the window."""

import sys
from pathlib import Path

from citewell.engine.cli import main as cli
from citewell.models import child


def main() -> int:
    arguments = sys.argv[1:]
    if arguments[:1] == [child.CHILD_FLAG]:
        child.main()
    if not arguments or (arguments[0] not in cli.COMMANDS and Path(arguments[0]).exists()):
        from citewell.desktop.app import run

        return run([Path(argument) for argument in arguments])
    return cli.main(arguments)


if __name__ == "__main__":
    sys.exit(main())
