"""Runs every static check: ruff, mypy, import-linter, and that the lock file and generated docs are current."""

from __future__ import annotations

import shutil
import subprocess
import sys
from pathlib import Path

from environment import ROOT, copy_package_tree, program, set_up

TREE = ROOT / "build" / "lint"


def main() -> int:
    set_up(["dev"])
    copy_package_tree(TREE)
    for name in ("benchmarks", "scripts"):
        shutil.rmtree(TREE / name, ignore_errors=True)
        shutil.copytree(ROOT / name, TREE / name, ignore=shutil.ignore_patterns("__pycache__", "results"))
    config = ROOT / "pyproject.toml"
    checks: dict[str, tuple[Path, list[str | Path]]] = {
        "ruff check": (ROOT, [program("ruff"), "check"]),
        "ruff format": (ROOT, [program("ruff"), "format", "--check"]),
        "mypy": (TREE, [program("mypy"), "--config-file", config, "citewell", "benchmarks", "scripts"]),
        "import-linter": (TREE, [program("lint-imports"), config]),
        "lock file": (ROOT, [program("python"), "scripts/lock.py", "--check"]),
        "generated docs": (ROOT, [program("python"), "scripts/generate_docs.py", "--check"]),
    }
    failed = []
    for name, (folder, command) in checks.items():
        print(f"== {name}", flush=True)
        if subprocess.run(command, cwd=folder).returncode:
            failed.append(name)
    print(f"Failed: {', '.join(failed)}." if failed else "All static checks pass.")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
