"""Turns answer files back into findings, with no language model."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from citewell.engine.scorecards.answer_file import read_answer_file
from citewell.engine.scorecards.companies import distinct_names
from citewell.engine.scorecards.questions import Question, verdict_of
from citewell.engine.scorecards.rules import apply_rule
from citewell.engine.scorecards.types import Finding
from citewell.resources.messages import tr


def saved_findings(
    files: Sequence[Path], questions: Sequence[Question], documents: Sequence[Path], notices: list[str]
) -> list[Finding]:
    """A questionnaire lends its kinds, rules and human answers. Documents let the quoted pages be shown."""
    by_file = {path.resolve(): read_answer_file(path) for path in files}
    owners = list(dict.fromkeys((path, each.company) for path, findings in by_file.items() for each in findings))
    places = [path.with_suffix("") / ("" if name in path.stem else name) for path, name in owners]
    names = distinct_names(places, [name for _, name in owners])
    name_of = dict(zip(owners, names, strict=True))
    asked = {(question.code, question.variation): question for question in questions}
    paths = {document.name: str(document) for document in documents}

    result = []
    for path, findings in by_file.items():
        for finding in findings:
            sources = tuple(replace(source, path=paths.get(source.file, "")) for source in finding.answer.sources)
            answer = replace(finding.answer, sources=sources)
            finding = replace(finding, company=name_of[path, finding.company], answer=answer)
            question = asked.get((finding.question.code, finding.question.variation))
            result.append(_under(question, finding) if question else finding)
        if unanswered := asked.keys() - {(each.question.code, each.question.variation) for each in findings}:
            codes = ", ".join(f"{code} v{variation}" for code, variation in sorted(unanswered))
            notices.append(tr("{name}: has no answer to {codes}, which went unscored.", name=path.name, codes=codes))
    return result


def _under(question: Question, finding: Finding) -> Finding:
    question = replace(question, text=finding.question.text or question.text)
    finding = replace(finding, question=question, verdict=verdict_of(finding.answer.text, question.kind))
    if question.rule is None or finding.verdict in ("NO", "NOT FOUND"):
        return finding
    score, reason = apply_rule(question, finding.answer.text)
    return replace(finding, model_score=score, scored_by="rule", answer=replace(finding.answer, note=reason))
