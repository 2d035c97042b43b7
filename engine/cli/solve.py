"""citewell solve"""

import argparse
from pathlib import Path

from citewell.engine.base.errors import InputError
from citewell.engine.base.files import write_atomically
from citewell.engine.cli.common import add_common_options, add_document_options, console_job, emit, settings_from
from citewell.engine.programs import api
from citewell.engine.programs.types import Batch, Solution
from citewell.resources.messages import tr


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("task", nargs="?", metavar="TASK_TEXT", help="the task to work out")
    add("--program", type=Path, metavar="FILE", help="run on from this program, running its code again")
    add("--from-step", type=int, metavar="N", help="take steps 1 to N as written, and write the rest anew")
    add("--batch", type=Path, metavar="FILE.jsonl", help='solve one task a line: {"input": ..., "answer": ...}')
    add("--mode", choices=("tools", "no-tools", "direct"), default="tools", help="the other two are for comparison")
    add("--examples", type=Path, metavar="FILE.jsonl", help="use the group of demonstrations that does best on these")
    add("--group", metavar="NAME", help="take the demonstrations from this group or task")
    add("--memory", metavar="NAME", help="read and write this memory, which is kept between runs")
    add("--output", type=Path, metavar="FILE", help="write the program to a file, to edit it")
    add("--save", nargs="?", const="", metavar="NAME", help="keep the program as a demonstration for later tasks")
    add("--list-tasks", action="store_true", help="list the task library")
    add("--remove-task", metavar="NAME", help="delete a saved demonstration")
    add("--list-memories", action="store_true", help="show the named memories")
    add("--forget", metavar="NAME", help="delete a named memory")
    add_document_options(parser)
    add_common_options(parser)


def run(args: argparse.Namespace) -> int:
    if args.remove_task:
        api.remove_demonstration(args.remove_task)
    if args.forget:
        api.forget_memory(args.forget)
    if args.list_tasks or args.remove_task:
        return _list_tasks(args)
    if args.list_memories or args.forget:
        return _list_memories(args)
    if args.batch and (args.output or args.save is not None):
        raise InputError(tr("--output and --save take one program. Leave them out, or solve one task without --batch."))
    result = api.solve(
        args.task,
        program=args.program,
        from_step=args.from_step,
        batch=args.batch,
        mode=args.mode,
        examples=args.examples,
        group=args.group,
        memory=args.memory,
        docs=args.docs,
        library=args.library,
        settings=settings_from(args),
        job=console_job(),
    )
    return emit(args, result.to_dict(), _table(result)) if isinstance(result, Batch) else _show(args, result)


def _show(args: argparse.Namespace, solution: Solution) -> int:
    data, notes = solution.to_dict(), [solution.reason] if solution.reason else []
    if solution.attempts:
        answers = ", ".join(answer or "none" for answer in solution.attempts)
        notes.append(
            tr(
                "{agreeing} of {count} attempts gave this answer ({answers}).",
                agreeing=solution.agreeing,
                count=len(solution.attempts),
                answers=answers,
            )
        )
    notes += [f'{source.file}, p. {source.page}: "{source.quote}"' for source in solution.sources]
    if args.output:
        write_atomically(args.output, f"{solution.program}\n")
    if args.save is not None:
        data["saved"] = str(api.save_demonstration(solution, args.save))
        notes.append(tr("Saved as a demonstration in {data}", data=data["saved"]))
    return emit(args, data, "\n\n".join(filter(None, [str(solution.program), "\n".join(notes)])))


def _table(batch: Batch) -> str:
    lines = []
    for number, row in enumerate(batch.rows, 1):
        mark = {True: tr("right"), False: tr("wrong"), None: ""}[row.correct]
        expected = tr(" (expected {answer})", answer=row.expected) if row.correct is False else ""
        lines.append(f"{number:>4}  {mark:<5}  {' '.join(row.answer.split()) or row.reason}{expected}")
    scored = sum(row.correct is not None for row in batch.rows)
    if batch.accuracy is not None:
        lines.append(
            tr("Accuracy {share:.0%} on the {scored} rows that have an answer.", share=batch.accuracy, scored=scored)
        )
    return "\n".join(lines)


def _list_tasks(args: argparse.Namespace) -> int:
    tasks = api.demonstrations()
    data = [{"group": t.group, "name": t.name, "programs": len(t.programs), "path": str(t.path)} for t in tasks]
    return emit(args, {"tasks": data}, "\n".join(f"{task.label:<36} {task.programs[0].task}" for task in tasks))


def _list_memories(args: argparse.Namespace) -> int:
    memories = api.memories()
    lines = [f"{name} ({key}) {text}" for name, items in memories.items() for key, text in items.items()]
    return emit(args, {"memories": memories}, "\n".join(lines) or tr("No memory is kept. Name one with --memory NAME."))
