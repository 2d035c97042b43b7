"""Writes requirements.lock from the versions in the running environment. Run it with .venv's Python.

To move to newer versions: upgrade them in .venv, run the tests, then run this.
"""

import argparse
import sys

from dependencies import closure, declared
from environment import LOCK, locked_versions
from packaging.utils import canonicalize_name

HEADER = "# The tested versions, given to pip as constraints. Written by scripts/lock.py.\n"


def write_lock() -> None:
    lines = []
    for name, version in sorted(closure(declared(extras=True)).items()):
        if version is None:
            sys.exit(f"{name} is not installed. Install every extra first: pip install -e '.[dev,ray,bundle]'")
        lines.append(f"{name}=={version.partition('+')[0]}\n")  # Any build of a version will do.
    LOCK.write_text(HEADER + "".join(lines), newline="\n")


def unlocked() -> list[str]:
    """Declared requirements that no locked version meets."""
    pins = locked_versions()
    return [
        str(requirement)
        for requirement in declared(extras=True)
        if (pin := pins.get(canonicalize_name(requirement.name))) is None or pin not in requirement.specifier
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="only check that the lock covers pyproject.toml")
    if not parser.parse_args().check:
        write_lock()
    if lacking := unlocked():
        sys.exit(f"requirements.lock does not meet {', '.join(lacking)}. Install that, then run scripts/lock.py.")


if __name__ == "__main__":
    main()
