"""Sets up the benchmarks' peer in an environment of its own, with our build of llama.cpp, and prints its Python."""

from __future__ import annotations

import llama_wheel
from environment import create, locked_versions, pip, program

VENV = llama_wheel.cache_folder() / "peers"
PACKAGES = (
    "llama-index-core==0.14.26",
    "llama-index-embeddings-huggingface",
    "llama-index-llms-llama-cpp",
    "llama-index-readers-file",
    "openpyxl",
)


def main() -> None:
    stamp, wanted = VENV / "packages", "\n".join([*PACKAGES, locked_versions()["llama-cpp-python"]])
    if not stamp.exists() or stamp.read_text() != wanted:
        create(VENV)
        pip(VENV, "install", *PACKAGES)
        stamp.write_text(wanted)
    print(program("python", VENV))


if __name__ == "__main__":
    main()
