"""Checks the Linux bundle as a new user would meet it: an empty home, no Python, no OCR data and no network.

Run it with .venv's Python, as root or where unprivileged user namespaces are allowed. It needs Xvfb and xdotool.
"""

import argparse
import contextlib
import dataclasses
import os
import re
import shutil
import subprocess
import sys
import sysconfig
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import psutil
import pymupdf
from environment import ROOT
from trial import ANSWER, QUESTION, Trial, expect

MOST_BYTES = 1_500_000_000
NEWER_THAN_AVX2 = re.compile(r"%zmm|%k[0-7]|%tmm|%[xy]mm(?:1[6-9]|[23]\d)|vpdp\w+|vpternlog")
SCANNED = "Ķekavas novada ūdensvada garums ir četri kilometri."
PROGRAM = """\
Input: What is 6 factorial plus the seventh prime?
Q1: [generate python code]
#1: import scipy.special, sympy
print(int(scipy.special.factorial(6)) + sympy.prime(7))
Q2: [execute code] #1
Q3: [EOQ]
"""
# Covers each folder named before "--" with an empty one, then runs the rest with no programs on its path.
HIDE_AND_RUN = 'while [ "$1" != -- ]; do mount -t tmpfs none "$1" || exit; shift; done; shift; PATH=/nowhere exec "$@"'


def isolated(*command: str | Path) -> list[str | Path]:
    """In namespaces of its own, where there is no network, and the checkout, Python and Tesseract are hidden."""
    places = {ROOT, Path(sys.prefix), Path(sysconfig.get_path("stdlib")), Path("/usr/share/tesseract-ocr")}
    hidden = [place for place in places if place.is_dir() and not places & set(place.parents)]
    as_root = [] if os.geteuid() == 0 else ["--map-root-user"]
    return ["unshare", *as_root, "--net", "--mount", "sh", "-c", HIDE_AND_RUN, "sh", *hidden, "--", *command]


def place(source: Path, target: Path) -> Path:
    def link_or_copy(file: str, copy: str) -> None:
        try:
            os.link(file, copy)
        except OSError:
            shutil.copy2(file, copy)

    return shutil.copytree(source, target, symlinks=True, copy_function=link_or_copy)


def check_program(trial: Trial) -> None:
    steps = trial.run("solve", "--program", trial.write("programma.txt", PROGRAM))["steps"]
    expect("it runs a program's code, with scipy and sympy", steps[1]["output"].strip() == "737", steps)


def check_workbook(trial: Trial) -> None:
    rows = trial.write("jautājumi.csv", f"question,answer\n{QUESTION},{ANSWER} metres\n")
    book = trial.run("workbook", "import", rows)["path"]
    result = trial.run("validate", book, "--docs", "gājēju tilts.txt")
    expect("it validates a workbook", len(result["rows"]) == 1 and result["score"] > 0.5, result)


def check_ocr(trial: Trial) -> None:
    with pymupdf.open() as original, pymupdf.open() as scan:
        original.new_page().insert_htmlbox((60, 60, 540, 300), f"<p style='font-size: 16px'>{SCANNED}</p>" * 3)
        page = scan.new_page()
        page.insert_image(page.rect, pixmap=original[0].get_pixmap(dpi=200))
        scan.save(trial.folder / "skenēts.pdf")
    pages = trial.run("read", "skenēts.pdf")["pages"]
    expect("it reads a Latvian scan", SCANNED in " ".join(pages[0]["text"].split()), pages)


@contextlib.contextmanager
def running(command: list[str | Path], **options: object) -> Iterator[psutil.Popen]:
    process = psutil.Popen(command, **options)
    try:
        yield process
    finally:
        with contextlib.suppress(psutil.NoSuchProcess):
            process.terminate()
        process.wait()


def check_window(trial: Trial) -> None:
    with running(["Xvfb", "-displayfd", "1"], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as screen:
        environment = {**trial.environment, "DISPLAY": f":{int(screen.stdout.readline())}"}
        started = time.monotonic()
        with running([*trial.program], cwd=trial.folder, env=environment) as app:
            search = ["timeout", "60", "xdotool", "search", "--sync", "--onlyvisible", "--name", "Citewell"]
            found = subprocess.run(search, env=environment, capture_output=True)
            print(f"the window took under {time.monotonic() - started:.1f} s")
            expect("it opens the window", found.returncode == 0 and app.poll() is None, found.stderr)


def check_instructions(bundle: Path) -> None:
    libraries = list(bundle.rglob("libggml*.so.0"))
    code = subprocess.check_output(["objdump", "--disassemble", "--no-show-raw-insn", *libraries], text=True)
    newer = set(NEWER_THAN_AVX2.findall(code))
    expect("its llama.cpp uses AVX2 and nothing newer", "vpmaddubsw %ymm" in code and not newer, newer)


def check_old_processor(trial: Trial, program: Path) -> None:
    emulator = shutil.which("qemu-x86_64")
    if emulator is None:
        print("skipped: a processor without AVX2, which needs qemu-user")
        return
    # The emulator does not follow a program that restarts itself, as the bundle does to set its library path.
    marks = {"_PYI_ARCHIVE_FILE": str(program), "_PYI_PARENT_PROCESS_LEVEL": "-1"}
    environment = {**trial.environment, **marks, "LD_LIBRARY_PATH": str(program.with_name("_internal"))}
    old = dataclasses.replace(trial, program=isolated(emulator, "-cpu", "Nehalem", program), environment=environment)
    result = old.attempt("solve", "What is 2 + 2?")
    expect("it explains a processor without AVX2", result.returncode == 2 and b"AVX2" in result.stdout, result)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("models", type=Path, help="a folder made by `citewell models export`")
    parser.add_argument("--bundle", type=Path, default=ROOT / "dist" / "Citewell", help="the bundle's folder")
    options = parser.parse_args()
    size = sum(file.lstat().st_size for file in options.bundle.rglob("*"))
    expect(f"it is under 1.5 GB ({size / 1e9:.2f} GB)", size < MOST_BYTES, options.bundle)
    check_instructions(options.bundle)
    with tempfile.TemporaryDirectory() as temporary:
        home, work = Path(temporary, "Jānis Bērziņš"), Path(temporary, "darba mape")
        home.mkdir()
        program = place(options.bundle, work / "lietotne ā") / "citewell"
        trial = Trial(isolated(program), work, {"HOME": str(home), "PATH": os.environ["PATH"]})
        imported = trial.run("models", "import", place(options.models, work / "modeļi"))
        expect("it imports a model folder", not imported["missing"] and str(home) in imported["path"], imported)
        trial.check_answer()
        check_program(trial)
        check_workbook(trial)
        check_ocr(trial)
        check_window(trial)
        check_old_processor(trial, program)


if __name__ == "__main__":
    main()
