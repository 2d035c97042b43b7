"""Puts a questionnaire to one company's library. Each answer is saved as it comes, so a run resumes."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, replace
from typing import Any

from citewell.engine.asking.respond import ANSWER_VERSION, respond
from citewell.engine.asking.routes.verdict import DECISION_VERSION, ON_TOPIC, decide, evidence_for, verdict_answer
from citewell.engine.base.caching import CachedModel
from citewell.engine.base.jobs import Job
from citewell.engine.base.runtime import model_fingerprint
from citewell.engine.base.store import Store, key_of
from citewell.engine.evidence.types import Answer
from citewell.engine.library.library import Library
from citewell.engine.scorecards.companies import Company
from citewell.engine.scorecards.grading import grade
from citewell.engine.scorecards.questions import Question
from citewell.engine.scorecards.reviews import finding_key
from citewell.engine.scorecards.rules import apply_rule, mentions, number_in
from citewell.engine.scorecards.scoring import YES_SCORE
from citewell.engine.scorecards.types import Finding, ScoredBy, Verdict

_SHELF = "scorecard answers 1"
_NO_BEARING = ("open_ideal", "threads", "gpu_layers", "judge_model", "model", "prompt", "max_attempts")
_RULE_CONFIDENCE = 0.8
"""A rule is exact, but the sentence it is applied to may be the wrong one."""


def answer_questions(questions: Sequence[Question], company: Company, library: Library, job: Job) -> Iterator[Finding]:
    library = library.using(library.settings.changed(prompt="sentence"))
    settings = {name: value for name, value in library.settings.to_dict().items() if name not in _NO_BEARING}
    paths = sorted(document.path for document in library.documents())
    run = (library.fingerprint(), paths, settings, ANSWER_VERSION, DECISION_VERSION)
    store = Store(_SHELF)
    for question in questions:
        weights = model_fingerprint(library.settings) if question.needs_model else None
        key = key_of(run, weights, question.text, question.kind, question.rule and asdict(question.rule))
        if (record := store.get(key)) is None:
            record = _record(question, library, job)
            store.put(key, record)
        fields: dict[str, Any] = dict(record, answer=Answer.from_dict(record["answer"]))
        yield Finding(company.name, question, key=finding_key(company.origin, question), **fields)


def _record(question: Question, library: Library, job: Job) -> dict[str, Any]:
    scored_by: ScoredBy = "rule" if question.rule else "verdict" if question.kind == "yes/no" else "model"
    if question.kind == "open":
        answer = respond(question.text, library, model=CachedModel(library.settings), job=job.quiet())
    elif question.rule:
        answer = _decide_by_rule(question, library)
    else:
        answer = decide(question.text, library, job=job.quiet())

    verdict: Verdict = "ANSWERED"
    score, confidence = 0, answer.confidence
    if not answer.answered:
        verdict, confidence = "NOT FOUND", 1 - answer.confidence
    elif question.kind == "yes/no":
        verdict, score = ("YES", YES_SCORE) if answer.text.startswith("YES") else ("NO", 0)
    elif question.rule:
        score, reason = apply_rule(question, answer.text)
        answer = replace(answer, note=f"{reason} {answer.note}".strip())
    else:
        score, chance = grade(question.text, answer.text, CachedModel(library.settings), job)
        confidence = min(confidence, chance)
    return {
        "answer": answer.to_dict(),
        "verdict": verdict,
        "model_score": score,
        "scored_by": scored_by,
        "confidence": round(confidence, 4),
    }


def _decide_by_rule(question: Question, library: Library) -> Answer:
    """Applies the rule to the sentences found: those with its words, and the best one with a number."""
    assert question.rule is not None
    wordings = [wording for group in question.rule.must_mention for wording in group]
    evidence = evidence_for(" ".join((question.text, *wordings)), library)
    ranked = sorted(evidence.excerpts, key=lambda excerpt: -excerpt.score)
    on_topic = [excerpt for excerpt in ranked if excerpt.relevance >= ON_TOPIC]
    quoted = []
    if question.rule.has_range:
        quoted += [each for each in on_topic if number_in(each.text, question) is not None][:1]
    for group in question.rule.must_mention:
        quoted += [each for each in ranked if any(mentions(each.text, wording) for wording in group)][:1]
    score, reason = apply_rule(question, "\n".join(each.text for each in quoted))
    if not quoted and not question.rule.has_range:
        quoted = on_topic[:1]
    confidence = _RULE_CONFIDENCE if quoted else 1 - _RULE_CONFIDENCE
    return replace(verdict_answer(score == YES_SCORE, list(dict.fromkeys(quoted)), confidence, evidence), note=reason)
