"""What the checks of an installed or bundled Citewell share."""

import json
import subprocess
import sys
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

DOCUMENT = (
    "The Kestrel footbridge crosses the river at the old mill.\n\n"
    "The Kestrel footbridge is 214 metres long. It was designed by Ilze Kalniņa and opened in 2019.\n"
)
QUESTION, ANSWER = "How long is the Kestrel footbridge?", "214"


@dataclass(frozen=True)
class Trial:
    """Runs a `citewell` program in `folder`."""

    program: Sequence[str | Path]
    folder: Path
    environment: Mapping[str, str]

    def attempt(self, *arguments: str | Path) -> subprocess.CompletedProcess[bytes]:
        command = [*self.program, *arguments, "--json"]
        return subprocess.run(command, cwd=self.folder, env=self.environment, capture_output=True, timeout=900)

    def run(self, *arguments: str | Path) -> Any:
        """The command's JSON. Ends the check if the command fails."""
        started = time.monotonic()
        result = self.attempt(*arguments)
        print(f"{arguments[0]} took {time.monotonic() - started:.1f} s", flush=True)
        if result.returncode:
            sys.exit(f"FAILED with exit status {result.returncode}:\n{result.stderr.decode(errors='replace')}")
        return json.loads(result.stdout)

    def write(self, name: str, text: str) -> Path:
        (self.folder / name).write_text(text, encoding="utf-8")
        return self.folder / name

    def check_answer(self, *options: str) -> None:
        answer = self.run("ask", QUESTION, "--docs", self.write("gājēju tilts.txt", DOCUMENT), *options)
        cited = any(ANSWER in source["quote"] for source in answer["sources"])
        expect("it answers a question, with a quote", ANSWER in answer["answer"] and cited, answer)


def expect(claim: str, holds: bool, evidence: object) -> None:
    if not holds:
        sys.exit(f"FAILED: {claim}\n{evidence}")
    print(f"ok: {claim}", flush=True)
