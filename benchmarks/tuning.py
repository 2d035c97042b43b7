"""Whether tuning recovers from bad settings, and what its retrieval trials cost.

    python -m benchmarks.tuning recover --data ../shared/data --set wiki --trials 50 --retrieval-only --cold
    python -m benchmarks.tuning validate --data ../shared/data --set wiki --cold
    python -m benchmarks.tuning recover --data ../shared/data --set wiki --trials 10

Work is kept under benchmarks/results/tuning, so a stopped run resumes; --cold starts with no caches.
"""

import argparse
import json
import os
import shutil
import time
from pathlib import Path
from typing import Any

import citewell
from citewell.engine.base.jobs import Job
from citewell.engine.base.settings import Settings
from citewell.engine.judging import Weights
from citewell.engine.library.api import open_library
from citewell.engine.tuning.evaluation import Measurement, Yardstick
from citewell.engine.tuning.split import split_cases
from citewell.engine.tuning.types import Trial
from citewell.engine.validation.cases import read_cases
from citewell.models.paths import models_folder

RESULTS = Path(__file__).parent / "results" / "tuning"
BAD = {"chunk_size": 100, "chunk_overlap": 0, "keyword_weight": 0, "reranker": "none"}


def recover(args: argparse.Namespace, book: Path, docs: Path) -> dict[str, Any]:
    defaults = Settings(model=args.model)
    job = Job(lambda progress: print(progress.item, flush=True) if isinstance(progress.item, Trial) else None)
    result = citewell.tune(
        book,
        docs=[docs],
        trials=args.trials,
        retrieval_only=args.retrieval_only,
        settings=defaults.changed(**BAD),
        job=job,
    )
    unseen = Yardstick(tuple(split_cases(read_cases(book))[1]), defaults, Weights.default())
    with open_library(defaults, docs=[docs]) as library:
        ours = Measurement.of(unseen.rows(library, result.trials[-1].stage, {}, Job()))
    return {
        "unseen_rows": result.unseen_rows,
        "bad": result.baseline.score,
        "tuned": result.best.score,
        "defaults": ours.score,
        "interval": result.interval,
        "tuned_differs_from_defaults": dict(result.best.values.items() - defaults.to_dict().items()),
        "importance": result.importance,
        "trials": len(result.trials),
        "reused": sum(trial.reused for trial in result.trials),
    }


def validate(args: argparse.Namespace, book: Path, docs: Path) -> dict[str, Any]:
    return {"score": citewell.validate(book, docs=[docs], settings=Settings(model=args.model)).score}


def main() -> None:
    parts = {part.__name__: part for part in (recover, validate)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("part", choices=parts)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--set", default="wiki")
    parser.add_argument("--model", default="smollm3-3b")
    parser.add_argument("--trials", type=int, default=50)
    parser.add_argument("--retrieval-only", action="store_true")
    parser.add_argument("--cold", action="store_true", help="delete the set's caches and finished trials first")
    args = parser.parse_args()

    folder, source = RESULTS / args.set, args.data / "qa" / args.set
    if args.cold:
        shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True, exist_ok=True)
    os.environ |= {"CITEWELL_MODELS": str(models_folder()), "CITEWELL_HOME": str(folder / "home")}
    book = shutil.copyfile(source / "tests.xlsx", folder / "tests.xlsx")
    started = time.monotonic()
    figures = parts[args.part](args, book, source / "docs")
    print(json.dumps({**figures, "seconds": round(time.monotonic() - started, 1)}, indent=1))


if __name__ == "__main__":
    main()
