"""One GGUF file in the built-in runtime and behind llama-server: whether the answers agree, and what slots gain."""

import argparse
import contextlib
import re
import socket
import subprocess
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import httpx
import openpyxl
import psutil

import citewell


@contextlib.contextmanager
def llama_server(program: str, file: Path, slots: int) -> Iterator[str]:
    """Gives its address. Each slot has the context that the built-in runtime has."""
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        port = unused.getsockname()[1]
    context, threads = slots * citewell.Settings().context_size, psutil.cpu_count(logical=False)
    options = f"--host 127.0.0.1 --port {port} --parallel {slots} --ctx-size {context} --threads {threads} --metrics"
    quiet = subprocess.DEVNULL
    with subprocess.Popen([program, "--model", file, *options.split()], stdout=quiet, stderr=quiet) as process:
        try:
            while not page(f"http://127.0.0.1:{port}/health"):
                if process.poll() is not None:
                    raise SystemExit(f"{program} did not start.")
                time.sleep(0.2)
            yield f"http://127.0.0.1:{port}"
        finally:
            process.kill()


def page(url: str) -> str:
    """Empty until the server is ready."""
    with contextlib.suppress(httpx.HTTPError):
        return httpx.get(url, trust_env=False).raise_for_status().text
    return ""


def validate(model: str, folder: Path, rows: int) -> tuple[list[tuple[bool, str]], float]:
    """Whether each row was answered, and how; and the seconds that answering and scoring took."""
    book = openpyxl.load_workbook(folder / "tests.xlsx")
    book["tests"].delete_rows(rows + 2, book["tests"].max_row)
    with tempfile.TemporaryDirectory() as scratch:
        book.save(copy := Path(scratch, "tests.xlsx"))
        started = time.perf_counter()
        run = citewell.validate(copy, docs=[folder / "docs"], fresh=True, settings=citewell.Settings(model=model))
    answers = [(bool(row.values["metric_is_answered"]), row.values["output_answer"]) for row in run.rows]
    return answers, time.perf_counter() - started


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder that holds qa/wiki")
    parser.add_argument("--model", default="smollm2-360m", help="an installed model's name")
    parser.add_argument("--server", default="llama-server", help="the program")
    parser.add_argument("--rows", type=int, default=30)
    parser.add_argument("--slots", type=int, nargs="+", default=[1, 4])
    args = parser.parse_args()
    folder = args.data / "qa" / "wiki"
    file = next(model.path for model in citewell.models.list() if model.name == args.model and model.path)
    citewell.search("warm", docs=[folder / "docs"])  # So that no run pays for the indexing.
    expected, seconds = validate(args.model, folder, args.rows)
    print(f"built in: {sum(answered for answered, _ in expected)} of {len(expected)} rows answered, {seconds:.0f} s")
    for slots in args.slots:
        with llama_server(args.server, file, slots) as address:
            answers, seconds = validate(address, folder, args.rows)
            metrics = dict(re.findall(r"^llamacpp:(\w+) (\S+)", page(f"{address}/metrics"), re.MULTILINE))
        differing = [(ours, theirs) for ours, theirs in zip(expected, answers, strict=True) if ours != theirs]
        print(
            f"--parallel {slots}: {len(answers) - len(differing)} of {len(answers)} replies are the same, "
            f"{seconds:.0f} s, {metrics['n_decode_total']} decoding steps "
            f"with {float(metrics['n_busy_slots_per_decode']):.1f} slots busy"
        )
        for (_, ours), (_, theirs) in differing:
            print(f"  {ours!r} became {theirs!r}")


if __name__ == "__main__":
    main()
