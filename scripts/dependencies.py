"""What pyproject.toml asks for, and what that comes to in the running environment."""

import tomllib
from collections.abc import Iterable
from importlib import metadata

from environment import ROOT
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name


def declared(extras: bool) -> list[Requirement]:
    """The requirements that apply on this system, with or without those of every extra."""
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    groups = [project["dependencies"], *(project["optional-dependencies"].values() if extras else ())]
    return [requirement for group in groups for requirement in _applicable(group)]


def needs_of(name: str, extra: str = "") -> list[Requirement]:
    return _applicable(metadata.requires(name) or (), extra)


def closure(requirements: Iterable[Requirement]) -> dict[str, str | None]:
    """The installed version of each requirement, and of all that it needs in turn; None where it is missing."""
    versions: dict[str, str | None] = {}
    waiting, seen = list(requirements), set()
    while waiting:
        requirement = waiting.pop()
        name = canonicalize_name(requirement.name)
        try:
            versions[name] = metadata.version(name)
        except metadata.PackageNotFoundError:
            versions[name] = None
            continue
        for extra in ("", *requirement.extras):
            if (name, extra) not in seen:
                seen.add((name, extra))
                waiting += needs_of(name, extra)
    return versions


def _applicable(texts: Iterable[str], extra: str = "") -> list[Requirement]:
    return [need for need in map(Requirement, texts) if need.marker is None or need.marker.evaluate({"extra": extra})]
