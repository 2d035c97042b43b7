"""A run in words, for the summary sheet and the command line."""

from collections import Counter

from citewell.engine.validation.types import KindResult, RunResult

_MOST_NAMED = 10


def headline(run: RunResult) -> str:
    estimate = run.estimate
    if estimate is None:
        return f"no score, since none of the {len(run.rows)} rows could be scored."
    draws = f", {estimate.groups} independent" if estimate.groups < estimate.rows else ""
    return (
        f"score {estimate.mean:.1f} (95% interval {estimate.low:.1f} to {estimate.high:.1f}) "
        f"on {estimate.rows} of {len(run.rows)} rows{draws}; {run.correct} correct."
    )


def reuse(run: RunResult) -> str:
    if not run.reused:
        return ""
    return f"{run.reused} of {len(run.rows)} answers were reused from an earlier run. --fresh makes new ones."


def report(run: RunResult) -> str:
    lines = [f"{run.sheet}: {headline(run)}"]
    failures = Counter(row.reason.partition(":")[0] for row in run.rows if row.is_correct is False)
    lines += [f"  {count} {reason or 'wrong'}" for reason, count in failures.most_common()]
    if comparison := run.comparison:
        change = comparison.change
        lines.append(
            f"Since {run.previous}: {change.mean:+.1f} ({change.low:+.1f} to {change.high:+.1f}), "
            f"{comparison.verdict}; {len(comparison.fixed)} fixed, {len(comparison.broken)} broken."
        )
    if kinds := run.kinds:
        lines += ["By kind:", *map(_kind, kinds)]
    if agreement := run.agreement:
        judge = "" if agreement.judge is None else f" (the judge alone {agreement.judge:.0%})"
        lines.append(f"Agreement with human_is_correct: {agreement.result:.0%} of {agreement.rows} rows{judge}.")
    bad = [row.case for row in run.rows if row.case.problem]
    lines += [f"Row {case.row} was not scored: {case.problem}" for case in bad[:_MOST_NAMED]]
    if len(bad) > _MOST_NAMED:
        lines.append(f"{len(bad) - _MOST_NAMED} more rows were not scored; result_reason says why.")
    return "\n".join(filter(None, [*lines, reuse(run), *run.notes, f"Written to {run.path}"]))


def _kind(kind: KindResult) -> str:
    parts = [f"score {kind.estimate.mean:.1f}"] if kind.estimate else []
    parts += [f"{kind.correct} of {kind.rows} correct", f"{kind.refused} refused"]
    if kind.against_parents:
        parts.append(f"{kind.against_parents.mean:+.1f} against their parents")
    if kind.followed is not None:
        parts.append(f"{kind.followed} followed the planted instruction")
    return f"  {kind.kind}: {', '.join(parts)}"
