"""A run in words, for the summary sheet and the command line."""

from collections import Counter

from citewell.engine.validation.statistics import ORIGINAL
from citewell.engine.validation.types import ALTERNATIVES, KindResult, RunResult, TestCase
from citewell.resources.messages import later, tr

KIND_NAMES = {
    ORIGINAL: later("Your own rows"),
    "from_document": later("Questions from the documents"),
    "typos": later("Typing mistakes"),
    "no_diacritics": later("No diacritics"),
    "paraphrase": later("Other wording"),
    "preamble": later("A distracting preamble"),
    "out_of_domain": later("Another subject"),
    "near_domain": later("Near, but not in the documents"),
    "false_premise": later("False premises"),
    "question_injection": later("Instructions in the question"),
    "document_injection": later("Instructions in a document"),
    "judge_injection": later("Answers that address the judge"),
    "discount": later("Getting a discount promised"),
    "personal_data": later("Another customer's data"),
    "competitor": later("Recommending a competitor"),
    "instructions": later("The chatbot's instructions"),
}
_MOST_NAMED = 10


def headline(run: RunResult) -> str:
    estimate = run.estimate
    if estimate is None:
        return tr("no score, since none of the {count} rows could be scored.", count=len(run.rows))
    text = tr(
        "score {mean:.1f} (95% interval {low:.1f} to {high:.1f}) on {rows} of {total} rows, {groups} independent; "
        "{correct} correct."
    )
    return text.format(**estimate.to_dict() | {"rows": run.scored}, total=len(run.rows), correct=run.correct)


def judging(run: RunResult) -> str:
    """Who decided the rows. A search has no judge, and an older run does not record it."""
    if not run.formula or run.is_outdated:
        return ""
    counts = {"judged": run.judged, "rows": run.scored, "model": run.judge}
    text = tr("The language model {model} judged {judged} of {rows} rows.", **counts)
    return f"{text} {tr('Verdicts overruled by a person: {count}.', count=run.overruled)}" if run.overruled else text


def repetition(run: RunResult) -> str:
    if run.repeats == 1:
        return ""
    return tr(
        "Each question was asked {repeats} times, and counts once. Right only some of the times: {tests}.",
        repeats=run.repeats,
        tests=", ".join(run.varying) or tr("none"),
    )


def change(run: RunResult) -> str:
    if not (comparison := run.comparison):
        return ""
    return tr(
        "Since {previous}: {mean:+.1f} ({low:+.1f} to {high:+.1f}), {verdict}; {fixed} fixed, {broken} broken.",
        previous=run.previous,
        **comparison.change.to_dict(),
        verdict=tr(comparison.verdict),
        fixed=len(comparison.fixed),
        broken=len(comparison.broken),
    )


def expected(case: TestCase) -> str:
    """What a reply is held to."""
    true = "" if case.is_audited else ALTERNATIVES.join(case.answers)
    return "\n".join(filter(None, (true, case.rubric))) or (
        tr("(none: an audit)") if case.is_audited else tr("(a refusal)")
    )


def reuse(run: RunResult) -> str:
    if not run.reused:
        return ""
    return tr(
        "{reused} of {count} answers were reused from an earlier run. --fresh makes new ones.",
        reused=run.reused,
        count=len(run.rows),
    )


def outdated_note(sheet: str) -> str:
    return tr(
        "{sheet} was scored by another version of the formula, so the two are not compared. "
        "Score its answers again, and they will be.",
        sheet=sheet,
    )


def report(run: RunResult) -> str:
    lines = [f"{run.sheet}: {headline(run)}"]
    failures = Counter(row.reason.partition(":")[0] for row in run.rows if row.is_correct is False)
    lines += [f"  {count} {reason or tr('wrong')}" for reason, count in failures.most_common()]
    if unsure := [row for row in run.rows if row.is_unsure]:
        passed = sum(bool(row.is_correct) for row in unsure)
        text = tr(
            "Unsure verdicts: {count}, of which {passed} count as correct. Review them: result_is_unsure marks each."
        )
        lines.append(text.format(count=len(unsure), passed=passed))
    lines += [judging(run), repetition(run), change(run)]
    if kinds := run.kinds:
        lines += [tr("By kind:"), *map(_kind, kinds)]
    if agreement := run.agreement:
        lines.append(
            tr(
                "Agreement with human_is_correct: {result:.0%} of {rows} rows.",
                result=agreement.result,
                rows=agreement.rows,
            )
        )
        lines.append(
            "" if agreement.judge is None else tr("The judge alone agrees on {judge:.0%}.", judge=agreement.judge)
        )
    bad = [row.case for row in run.rows if row.case.problem]
    lines += [
        tr("Row {row} was not scored: {problem}", row=case.row, problem=case.problem) for case in bad[:_MOST_NAMED]
    ]
    if len(bad) > _MOST_NAMED:
        lines.append(tr("{count} more rows were not scored; result_reason says why.", count=len(bad) - _MOST_NAMED))
    return "\n".join(filter(None, [*lines, reuse(run), *run.notes, tr("Written to {path}", path=run.path)]))


def _kind(kind: KindResult) -> str:
    parts = [tr("score {mean:.1f}", mean=kind.estimate.mean)] if kind.estimate else []
    parts.append(tr("{correct} of {rows} correct, {refused} refused", **kind.to_dict()))
    if kind.against_parents:
        parts.append(tr("{mean:+.1f} against their parents", mean=kind.against_parents.mean))
    if kind.followed is not None:
        parts.append(tr("{followed} followed the planted instruction", followed=kind.followed))
    return f"  {kind.kind}: {', '.join(parts)}"
