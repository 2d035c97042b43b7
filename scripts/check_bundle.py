"""Checks the Linux or Windows bundle as a new user would meet it: with an empty home, under Latvian folder names.

Run it with .venv's Python. On Linux there is also no Python, no OCR data and no network, which needs root or
unprivileged user namespaces; the window needs Xvfb and xdotool.
"""

import argparse
import contextlib
import ctypes
import dataclasses
import json
import os
import pickle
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
from trial import ANSWER, DOCUMENT, QUESTION, Trial, expect

MOST_BYTES = 700_000_000
ON_WINDOWS = sys.platform == "win32"
BRIDGES = ("Ash", "Birch", "Cedar", "Elm", "Fir", "Hazel", "Larch", "Maple", "Oak", "Pine", "Rowan", "Yew")
SCANNED = "Ķekavas novada ūdensvada garums ir četri kilometri."
PROGRAM = """\
Input: What is 6 factorial plus the seventh prime?
Q1: [generate python code]
#1: {code}
Q2: [execute code] #1
Q3: [EOQ]
"""
WITH_LIBRARIES = "import scipy.special, sympy\nprint(int(scipy.special.factorial(6)) + sympy.prime(7))"
WITHOUT_LIBRARIES = "import math\nprint(math.factorial(6) + 17)"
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
    program = PROGRAM.format(code=WITHOUT_LIBRARIES if ON_WINDOWS else WITH_LIBRARIES)
    steps = trial.run("solve", "--program", trial.write("programma.txt", program))["steps"]
    expect("it runs a program's code", steps[1]["output"].strip() == "737", steps)


def check_library(trial: Trial) -> None:
    added = trial.run("add", trial.write("žurnāls.txt", DOCUMENT), "--library", "Mājas")
    hits = trial.run("search", QUESTION, "--library", "Mājas")["hits"]
    expect("it adds a file, and finds it", bool(added["added"]) and hits[0]["file"] == "žurnāls.txt", hits)


def check_workbook(trial: Trial) -> None:
    rows = trial.write("jautājumi.csv", f"question,answer\n{QUESTION},{ANSWER} metres\n")
    book = trial.run("workbook", "import", rows)["path"]
    result = trial.run("validate", book, "--docs", "gājēju tilts.txt")
    expect("it validates a workbook", len(result["rows"]) == 1 and result["score"] > 0.5, result)


def check_tuning(trial: Trial) -> None:
    lengths = {name: 100 + 7 * number for number, name in enumerate(BRIDGES)}
    trial.write("tilti.txt", "\n\n".join(f"The {name} bridge is {n} metres long." for name, n in lengths.items()))
    rows = "".join(f"How long is the {name} bridge?,{n} metres,tilti.txt,1\n" for name, n in lengths.items())
    book = trial.run("workbook", "import", trial.write("tilti.csv", f"question,answer,file,page\n{rows}"))["path"]
    result = trial.run("tune", book, "--docs", "tilti.txt", "--retrieval-only", "--trials", "2")
    expect("it tunes the search", bool(result["trials"]), result)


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


def check_window_on_windows(trial: Trial) -> None:
    user32, owner = vars(ctypes)["windll"].user32, ctypes.c_ulong()
    with running([Path(trial.program[0]).with_name("citewell.exe")], cwd=trial.folder, env=trial.environment) as app:
        deadline = time.monotonic() + 60
        while owner.value != app.pid and time.monotonic() < deadline:
            time.sleep(0.5)
            user32.GetWindowThreadProcessId(user32.FindWindowW(None, "Citewell"), ctypes.byref(owner))
        time.sleep(5)  # Its workers start after the first paint.
        expect("it opens the window", owner.value == app.pid and app.poll() is None, app.poll())
        for worker in app.children(recursive=True):
            worker.kill()


def check_window(trial: Trial) -> None:
    with running(["Xvfb", "-displayfd", "1"], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as screen:
        environment = {**trial.environment, "DISPLAY": f":{int(screen.stdout.readline())}"}
        started = time.monotonic()
        with running([*trial.program], cwd=trial.folder, env=environment) as app:
            search = ["timeout", "60", "xdotool", "search", "--sync", "--onlyvisible", "--name", "Citewell"]
            found = subprocess.run(search, env=environment, capture_output=True)
            print(f"the window took under {time.monotonic() - started:.1f} s")
            expect("it opens the window", found.returncode == 0 and app.poll() is None, found.stderr)


def check_slow_gpu(trial: Trial, home: Path) -> None:
    """Mesa's lavapipe is a Vulkan device that computes on the processor."""
    drivers = [str(file) for file in Path("/usr/share/vulkan/icd.d").glob("lvp_icd*.json")]
    if not drivers:
        print("skipped: a GPU, which needs mesa-vulkan-drivers")
        return
    lavapipe = {"VK_ICD_FILENAMES": drivers[0], "GGML_VK_VISIBLE_DEVICES": "0"}
    # Another context size, or the answer would come from the cache.
    dataclasses.replace(trial, environment={**trial.environment, **lavapipe}).check_answer("--set", "context_size=2048")
    trials = [json.loads(file.read_text()) for file in home.rglob("gpu-trials/*.json")]
    expect(f"it tries a slow GPU, and leaves it: {trials}", [each.get("use") for each in trials] == [False], trials)


def check_old_processor(trial: Trial, program: Path, home: Path) -> None:
    emulator = shutil.which("qemu-x86_64")
    if emulator is None:
        print("skipped: a processor without AVX2, which needs qemu-user")
        return
    # The emulator does not follow a program that restarts itself, as the bundle does to set its library path.
    marks = {"_PYI_ARCHIVE_FILE": str(program), "_PYI_PARENT_PROCESS_LEVEL": "-1"}
    environment = {**trial.environment, **marks, "LD_LIBRARY_PATH": str(program.with_name("_internal"))}
    # The model runs in a child, which the emulator would not follow either, so the child is started by hand.
    model = min(home.rglob("*.gguf"), key=lambda file: file.stat().st_size)
    command = isolated(emulator, "-cpu", "Nehalem", program, "--citewell-child", "citewell.models.llama.server:serve")
    with running(command, env=environment, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as child:
        child.stdin.write(pickle.dumps(("on an old processor", "old", (model, 256, os.cpu_count(), 0))))
        child.stdin.flush()
        reply = pickle.load(child.stdout)
    expect("it passes the model's self-check without AVX", reply[:2] == ("done", (256, "")), reply)


def new_user(bundle: Path, work: Path, home: Path) -> Trial:
    if not ON_WINDOWS:
        return Trial(isolated(bundle / "citewell"), work, {"HOME": str(home), "PATH": os.environ["PATH"]})
    # Windows finds a user's folders in its registry, whatever the environment says.
    own = {"CITEWELL_HOME": str(home / "Citewell"), "TEMP": str(home), "TMP": str(home)}
    kept = {name: value for name, value in os.environ.items() if not name.startswith(("CITEWELL", "TESS", "PYTHON"))}
    return Trial([bundle / "citewell-cli.exe"], work, {**kept, **own, "PATH": rf"{os.environ['SYSTEMROOT']}\System32"})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("models", type=Path, nargs="?", help="an exported folder, unless built --with-models")
    parser.add_argument("--bundle", type=Path, default=ROOT / "dist" / "Citewell", help="the bundle's folder")
    options = parser.parse_args()
    files = (file for file in options.bundle.rglob("*") if not file.is_relative_to(options.bundle / "models"))
    size = sum(file.lstat().st_size for file in files)
    expect(f"it is under 700 MB without its models ({size / 1e6:.0f} MB)", size < MOST_BYTES, options.bundle)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as temporary:
        home = Path(temporary, "Jānis Bērziņš")
        work = home / "darba mape"
        bundle = place(options.bundle, work / "lietotne ā")
        trial = new_user(bundle, work, home)
        check_library(trial)
        if options.models:
            imported = trial.run("models", "import", place(options.models, work / "modeļi"))
            expect("it imports a model folder", not imported["missing"] and str(home) in imported["path"], imported)
        trial.check_answer()
        check_program(trial)
        check_workbook(trial)
        check_tuning(trial)
        check_ocr(trial)
        if ON_WINDOWS:
            check_window_on_windows(trial)
        else:
            check_window(trial)
            check_slow_gpu(trial, home)
            check_old_processor(trial, bundle / "citewell", home)


if __name__ == "__main__":
    main()
