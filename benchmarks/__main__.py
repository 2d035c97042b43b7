"""The scoreboard: how often Citewell is right on each set, beside a yardstick that has no rules.

A stopped run resumes, because every reply of the model is kept. Open rows are saved with their replies in
benchmarks/results. Of sealed rows, only the marks are saved and only totals are printed.
"""

import json
import os
import shutil
import subprocess
import sys
from collections.abc import Iterator, Sequence
from dataclasses import asdict, fields
from pathlib import Path

from benchmarks import peer, product, report, sets, yardstick
from benchmarks.marking import mark
from benchmarks.replay import Recording, replay_from
from benchmarks.report import Marked
from benchmarks.sets import HERE, RESULTS, QuestionSet, Row
from citewell import Settings
from citewell.engine.cli.common import settings_from
from citewell.models.paths import models_folder

SYSTEMS = ("citewell", "yardstick", "llamaindex")
_QUICK_ROWS = 4
_BATCHES = ("grid", "score")
"""These jobs answer a document's rows together, so the rows share their cost and are sampled together."""
_OF_THE_MODEL = ("prompt-starts", "checked-models", "model-checks")


def marked_rows(
    question_set: QuestionSet, system: str, rows: Sequence[Row], settings: Settings, recording: Recording
) -> Iterator[tuple[Marked, dict[str, object]]]:
    """Each row's mark, and what was asked and replied. Indexing and loading are not timed."""
    meter, job = recording.meter, question_set.job
    conversation_of = {row.id: turns[0].id for turns in sets.conversations(rows) for row in turns}
    for docs in dict.fromkeys(row.docs for row in rows):
        own = [row for row in rows if row.docs == docs]
        if system == "llamaindex":
            replies = peer.replies(own, settings, recording)
        else:
            replies = (product if system == "citewell" else yardstick).replies(job, own, settings)
        next(replies)
        for batch in [own] if job in _BATCHES else [[row] for row in own]:
            start, tokens = meter.clock(), meter.tokens
            given = [next(replies) for _ in batch]
            cost = (meter.clock() - start) / len(batch), (meter.tokens - tokens) // len(batch)
            for row, reply in zip(batch, given, strict=True):
                assert reply is not None
                points, where = mark(question_set.scorer, row, reply), (row.id, conversation_of[row.id], row.kind)
                said = {"question": row.question, "answers": row.answers, **asdict(reply)}
                yield Marked(*where, points, reply.is_given, reply.confidence, *cost), said
        next(replies, None)


def run(
    question_set: QuestionSet, system: str, rows: Sequence[Row], sealed: bool, settings: Settings, recording: Recording
) -> list[list[str]]:
    saved = RESULTS / "sealed" if sealed else RESULTS / "open"
    saved = saved / f"{question_set.name}-{system}-{Path(settings.model).stem}.jsonl"
    saved.parent.mkdir(parents=True, exist_ok=True)
    earlier = map(json.loads, saved.read_text("utf-8").splitlines() if saved.exists() else ())
    before = {each["id"]: Marked(*(each[field.name] for field in fields(Marked))) for each in earlier}
    done = []
    with saved.with_suffix(".unfinished").open("w", encoding="utf-8", buffering=1) as output:
        for marked, said in marked_rows(question_set, system, rows, settings, recording):
            done.append(marked)
            print(json.dumps(asdict(marked) | ({} if sealed else said), ensure_ascii=False), file=output)
    saved.with_suffix(".unfinished").replace(saved)
    return list(report.lines(question_set, system, done, before))


def use_empty_data_folder() -> None:
    """So that no library or answer that older code stored is measured. What depends on the model alone stays."""
    os.environ["CITEWELL_MODELS"] = str(models_folder())
    os.environ["CITEWELL_HOME"] = str(home := RESULTS / "home")
    for path in home.glob("*"):
        if path.is_file():
            path.unlink()
        elif path.name not in _OF_THE_MODEL:
            shutil.rmtree(path)


def measured_commit() -> str:
    """With a plus if anything but the manual has changed since."""
    commit, changes = (
        subprocess.check_output(["git", *command], cwd=HERE.parent, text=True).strip()
        for command in (["rev-parse", "--short", "HEAD"], ["status", "--porcelain", "--", ":!docs", ":!README.md"])
    )
    return commit + "+" * bool(changes)


def main() -> None:
    known = sets.question_sets()
    parser = sets.parser_for(__doc__)
    parser.add_argument("sets", nargs="*", metavar="SET", help=f"any of {', '.join(known)}; all by default")
    parser.add_argument("--sealed", action="store_true", help="the sealed rows, in place of the open ones")
    parser.add_argument("--rows", type=int, help="a fixed sample of so many rows from each set")
    parser.add_argument("--kinds", nargs="+", help="only rows of these kinds")
    parser.add_argument("--quick", action="store_true", help=f"{_QUICK_ROWS} open rows from each of the main sets")
    parser.add_argument("--systems", nargs="+", choices=SYSTEMS, default=SYSTEMS[:2])
    parser.add_argument("--write", action="store_true", help="put the figures into docs/figures.md")
    args = parser.parse_args()
    if unknown := set(args.sets) - set(known):
        parser.error(f"there is no set named {', '.join(unknown)}")
    if not args.data.is_dir():
        parser.error(f"{args.data} is not a folder; give the data's place with --data")
    names = args.sets or [name for name, each in known.items() if each.quick or not args.quick]
    count, sealed = args.rows or (_QUICK_ROWS if args.quick else sys.maxsize), args.sealed and not args.quick
    commit = measured_commit()

    use_empty_data_folder()
    settings, recording, lines = settings_from(args), replay_from(RESULTS / "replies.sqlite"), []
    for question_set in (known[name] for name in names):
        rows = [row for row in question_set.rows(args.data, sealed) if not args.kinds or row.kind in args.kinds]
        for system in args.systems if rows else ():
            if system == "citewell" or question_set.job not in ("solve", "summarize"):
                sample = sets.sample(rows, count, by_document=question_set.job in _BATCHES)
                lines += (new := run(question_set, system, sample, sealed, settings, recording))
                print(*new[0], file=sys.stderr, flush=True)
                if args.write:
                    report.write_figures(
                        HERE.parent / "docs" / "figures.md", "sealed" if sealed else "open", new, commit
                    )
    print(report.table((*report.COLUMNS, "Change"), lines, aligned=True))


if __name__ == "__main__":
    main()
