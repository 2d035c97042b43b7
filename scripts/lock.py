"""Writes requirements.lock from the versions in the running environment. Run it with .venv's Python.

To move to newer versions: upgrade them in .venv, run the tests, then run this.
"""

import argparse
import sys
import tomllib
from importlib import metadata

from environment import LOCK, ROOT
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

HEADER = "# The tested versions, given to pip as constraints. Written by scripts/lock.py.\n"


def declared() -> list[Requirement]:
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    groups = [project["dependencies"], *project["optional-dependencies"].values()]
    return [Requirement(text) for group in groups for text in group]


def applies(requirement: Requirement, extra: str = "") -> bool:
    return requirement.marker is None or requirement.marker.evaluate({"extra": extra})


def installed_versions() -> dict[str, str]:
    """Of everything declared, and of all that it needs in turn."""
    versions: dict[str, str] = {}
    waiting, seen = list(filter(applies, declared())), set()
    while waiting:
        requirement = waiting.pop()
        name = canonicalize_name(requirement.name)
        try:
            distribution = metadata.distribution(name)
        except metadata.PackageNotFoundError:
            sys.exit(f"{name} is not installed. Install every extra first: pip install -e '.[dev,ray,bundle]'")
        versions[name] = distribution.version.partition("+")[0]  # Any build of a version will do.
        for extra in ("", *requirement.extras):
            if (name, extra) not in seen:
                seen.add((name, extra))
                waiting += [need for need in map(Requirement, distribution.requires or ()) if applies(need, extra)]
    return versions


def unlocked() -> list[str]:
    """Declared requirements that no locked version meets."""
    pins = dict(line.split("==") for line in LOCK.read_text().splitlines() if not line.startswith("#"))
    return [
        str(requirement)
        for requirement in filter(applies, declared())
        if (pin := pins.get(canonicalize_name(requirement.name))) is None or pin not in requirement.specifier
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="only check that the lock covers pyproject.toml")
    if not parser.parse_args().check:
        pins = sorted(installed_versions().items())
        LOCK.write_text(HEADER + "".join(f"{name}=={version}\n" for name, version in pins), newline="\n")
    if lacking := unlocked():
        sys.exit(f"requirements.lock does not meet {', '.join(lacking)}. Install that, then run scripts/lock.py.")


if __name__ == "__main__":
    main()
