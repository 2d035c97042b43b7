"""Scores one company's answers."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from citewell.engine.base.caching import CachedModel
from citewell.engine.base.jobs import Job
from citewell.engine.evidence.sentences import gather_evidence
from citewell.engine.evidence.types import Answer
from citewell.engine.grid.answers import saved_answers
from citewell.engine.grid.columns import Column
from citewell.engine.library.library import Library
from citewell.engine.scorecards.companies import Company
from citewell.engine.scorecards.grading import grade
from citewell.engine.scorecards.questions import Question, verdict_of
from citewell.engine.scorecards.reviews import finding_key
from citewell.engine.scorecards.rules import apply_rule, cannot_convert, mentions, number_in
from citewell.engine.scorecards.scoring import YES_SCORE
from citewell.engine.scorecards.types import Finding, ScoredBy
from citewell.engine.text.refusals import refusal
from citewell.resources.messages import tr_in

_ON_TOPIC = -4.5
"""The reranker's logit from which a sentence bears on the question."""
_RULE_CONFIDENCE = 0.8
"""A rule is exact, but the sentence it is applied to may be the wrong one."""
_WITHHELD = 0.5


def findings_for(questions: Sequence[Question], company: Company, library: Library, job: Job) -> Iterator[Finding]:
    """In the order in which they are read."""
    asking: dict[Column, list[Question]] = {}
    for question in questions:
        if question.needs_model:
            column = Column(question.text, "yes/no" if question.kind == "yes/no" else None)
            asking.setdefault(column, []).append(question)
        else:
            yield _finding(question, _rule_on_evidence(question, library), company, library, job)
    for column, answer in saved_answers(list(asking), library, job):
        yield from (_finding(question, answer, company, library, job) for question in asking[column])


def _finding(question: Question, answer: Answer, company: Company, library: Library, job: Job) -> Finding:
    closed = question.kind == "yes/no"
    verdict = verdict_of(answer.text, question.kind) if answer.answered else "NOT FOUND"
    score, confidence = YES_SCORE * (verdict == "YES"), answer.confidence if answer.answered else 1 - answer.confidence
    if answer.answered and not closed and question.rule:
        score, reason = apply_rule(question, answer.text)
        answer = replace(answer, note=f"{reason} {answer.note}".strip())
        confidence = min(confidence, _WITHHELD) if cannot_convert(question, answer.text) else confidence
    elif answer.answered and not closed:
        score, chance = grade(question.text, answer.text, CachedModel(library.settings), job)
        confidence = min(confidence, chance)
    scored_by: ScoredBy = "rule" if question.rule else "verdict" if closed else "model"
    key = finding_key(company.origin, question)
    return Finding(company.name, question, answer, verdict, score, scored_by, round(confidence, 4), key)


def _rule_on_evidence(question: Question, library: Library) -> Answer:
    """Applies the rule to the sentences found: those with its words, and the best one with a number."""
    assert question.rule is not None
    wordings = [wording for group in question.rule.must_mention for wording in group]
    # _ON_TOPIC is on the multilingual reranker's scale.
    alike = library.using(library.settings.changed(english_reranker="none"), embed=False)
    evidence = gather_evidence(" ".join((question.text, *wordings)), alike)
    ranked = sorted(evidence.excerpts, key=lambda excerpt: -excerpt.score)
    on_topic = [excerpt for excerpt in ranked if excerpt.relevance >= _ON_TOPIC]
    quoted = []
    if question.rule.has_range:
        with_numbers = [each for each in on_topic if number_in(each.text, question) is not None]
        with_numbers = with_numbers or [each for each in on_topic if cannot_convert(question, each.text)]
        quoted += with_numbers[:1]
    for group in question.rule.must_mention:
        quoted += [each for each in ranked if any(mentions(each.text, wording) for wording in group)][:1]
    score, reason = apply_rule(question, "\n".join(each.text for each in quoted))
    if not quoted and not question.rule.has_range:
        quoted = on_topic[:1]
    confidence = _RULE_CONFIDENCE if quoted else 1 - _RULE_CONFIDENCE
    sources, language = tuple(dict.fromkeys(s for each in quoted for s in each.sources)), evidence.search.query.language
    if cannot_convert(question, "\n".join(each.text for each in quoted)):
        text = tr_in(language, "I am not sure. This is the closest that I found.")
        return Answer(text, False, _WITHHELD, language=language, note=reason, nearest=sources, unsure=True)
    verdict = "YES" if score == YES_SCORE else "NO"
    text = f"{verdict}. {' '.join(quoted[0].text.split())}" if quoted else refusal(language)
    return Answer(text, bool(quoted), round(confidence, 4), sources, language, reason)
