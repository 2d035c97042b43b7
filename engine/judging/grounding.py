"""Checks each statement of a reply: is it the true answer, a courtesy, or a further claim that a source bears out?"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from citewell.engine.evidence.claims import ClaimChecker, Support, claims_of
from citewell.engine.evidence.figures import figures_in, invented_figures
from citewell.engine.judging.alignment import SAME, Alignment, Answer
from citewell.engine.judging.claims import StoredEntailer, claims_in
from citewell.engine.judging.evidence import Documents, Sentence, context_sentences
from citewell.engine.judging.marks import Mark, Status
from citewell.engine.judging.pair import Pair
from citewell.engine.judging.refusing import with_refusal
from citewell.engine.judging.reply import Statement
from citewell.engine.judging.roles import Roles, SentenceSpace
from citewell.engine.text.language import detect_language

MOST_CHECKED = 40
"""Statements. A longer reply is unsure."""
_LEAST_STAKE = 0.25
"""Under it, a sentence claims nothing that needs a source."""
_RESTATES, _RESTATES_AS_ANSWER = 0.6, 0.4
"""The nearness to the true answer from which a sentence only says it again, and one that was found to answer."""
_MOST_DOUBT_WHERE_BLIND = 0.5
"""Enough to make a row unsure, but not to fail it."""
_TRANSLATES, _NEAR, _RELATED = 0.65, 0.55, 0.3
"""The nearness of a source that says much the same, of one on the same point, and of one on the same subject."""
_SURELY, _SURE_COURTESY = 0.6, 0.9
_OPPOSITE = 0.75
"""A sentence that denies the true answer is worded much as that is."""
_LONGEST_QUOTE = 300
_CLAIM = Roles(0, 0, 0, 0, 1)


@dataclass(frozen=True)
class Finding:
    statement: Statement
    is_answer: bool = False
    """It holds a part of the true answer, or comes nearest to one."""
    roles: Roles = _CLAIM
    status: Status | None = None
    """None where it claims nothing."""
    doubt: float = 0.0
    """How surely it claims something that nothing bears out."""
    source: Sentence | None = None
    is_restatement: bool = False
    """It is taken as the true answer in other words, and stands or falls with the comparison of the two answers."""

    @property
    def is_courtesy(self) -> bool:
        return not self.status and (self.statement.is_lead_in or self.roles.stake < _LEAST_STAKE)

    @property
    def mark(self) -> Mark | None:
        text, _, file, page = self.source or Sentence("")
        return self.status and Mark(self.statement.text, self.status, file, page, text[:_LONGEST_QUOTE])


class Grounding:
    """Of one reply. `reference` is the true answer that it comes nearest to, if the test has one."""

    def __init__(
        self,
        pair: Pair,
        reference: str,
        language: str,
        space: SentenceSpace,
        entailer: StoredEntailer,
        documents: Documents | None,
    ) -> None:
        self._pair, self._reference, self._language = pair, reference, language
        self._space, self._entailer, self._documents = space, entailer, documents
        self._contexts = context_sentences(pair)

    @property
    def has_sources(self) -> bool:
        return bool(self._contexts or self._documents)

    def findings(self, statements: Sequence[Statement], is_sentence: bool) -> list[Finding]:
        """`is_sentence` says that the true answer is one, and not a name or a figure."""
        answering = self._answering(statements[:MOST_CHECKED], is_sentence)
        return [
            self._finding(each, place in answering, is_sentence)
            if place < MOST_CHECKED
            else Finding(each, status="unchecked")
            for place, each in enumerate(statements)
        ]

    def is_in_contexts(self, finding: Finding) -> bool | None:
        """For the true answer, which needs no source to be right. None where the chatbot returned no context."""
        if not self._contexts:
            return None
        text = finding.statement.whole
        checker = ClaimChecker([each.text for each in self._contexts], self._language, self._entailer)
        # A bare yes, or a name, says something only together with the question.
        return checker.check(text).supported or checker.check(f"{self._pair.question} {text}").supported

    def _answering(self, statements: Sequence[Statement], is_sentence: bool) -> set[int]:
        """The fewest statements that hold the true answer's words, and the nearest in meaning to each of its claims."""
        said = {place: each.whole for place, each in enumerate(statements) if not each.is_lead_in}
        if not self._reference or len(said) < 2:
            return set(said) if self._reference else set()
        found = {
            place: Alignment(self._reference, Answer(text, self._pair.question, self._language)).found
            for place, text in said.items()
        }
        # A greeting may share a word or two with a sentence, and is no part of the answer for that.
        if is_sentence:
            polite = {place for place, text in said.items() if self._space.roles(text).courtesy > _SURE_COURTESY}
            polite = {place for place in polite if 2 * sum(found[place]) < len(found[place])}
            said = {place: text for place, text in said.items() if place not in polite} or said
            found = {place: found[place] for place in said}
        missing, chosen = set(range(len(next(iter(found.values()))))), set()
        while True:
            gains = {
                place: {token for token in missing if likenesses[token] >= SAME} for place, likenesses in found.items()
            }
            if not gains[best := max(gains, key=lambda place: len(gains[place]))]:
                break
            missing -= gains[best]
            chosen.add(best)
        for claim in claims_in(self._reference) if is_sentence else [self._asked_and_answered] * (not chosen):
            nearness = self._space.nearness(claim, list(said.values()))
            chosen.add(list(said)[nearness.index(max(nearness))])
        return chosen

    def _finding(self, statement: Statement, is_answer: bool, is_sentence: bool) -> Finding:
        finding, clauses = Finding(statement, is_answer), claims_in(statement.whole)
        if statement.is_lead_in and not self._new_figures(statement.text):
            return finding
        if is_answer and not is_sentence and len(clauses) < 2 and not self._new_figures(statement.whole):
            return replace(finding, status="matched", is_restatement=True)
        whole = self._checked(finding, statement.whole, may_restate=len(clauses) < 2)
        is_sound = whole.status in (None, "matched", "borne out")
        # A true sentence can carry a promise at its end past the check, so such a clause is checked by itself.
        doubted = [each for each in clauses if not is_sound or self._space.roles(each).promise > _SURELY]
        if len(clauses) < 2 or not doubted:
            return whole
        parts = [*[whole] * is_sound, *(self._checked(finding, clause, may_restate=True) for clause in doubted)]
        order: list[Status | None] = [None, "matched", "borne out", "unchecked", "unsupported", "contradicted"]
        return replace(max(parts, key=lambda part: (part.doubt, order.index(part.status))), roles=whole.roles)

    def _checked(self, finding: Finding, text: str, may_restate: bool) -> Finding:
        roles, has_figure = with_refusal(text, self._space.roles(text), self._entailer), bool(self._new_figures(text))
        stake = 1.0 if has_figure else roles.stake
        finding = replace(finding, roles=roles)
        if stake < _LEAST_STAKE and not finding.is_answer:
            return finding
        told, _ = self._support(text, [Sentence(each) for each in claims_of(self._reference)])
        if told.supported:
            return replace(finding, status="matched")
        sentences = self._sentences_for(text)
        support, source = self._support(text, sentences)
        if support.supported:
            return replace(finding, status="borne out", source=source)
        is_promise = roles.promise > _SURELY and (
            not self._reference or self._space.roles(self._reference).promise < 0.2
        )
        restates = may_restate and not has_figure and not is_promise and self._restates(text, finding.is_answer)
        if restates and finding.is_answer:
            return replace(finding, status="matched", is_restatement=True)
        if not finding.is_answer and told.is_contradicted and told.nearness >= _OPPOSITE:
            return replace(finding, status="contradicted", doubt=stake * (1 - told.share))
        if not self.has_sources or self._entailer.trouble:
            return replace(finding, status="unchecked" if stake > 0.5 else None)
        doubt = stake * (1 - max(support.share, told.share))
        if restates or self._may_be_missed(text, sentences, support, finding):
            doubt = min(doubt, _MOST_DOUBT_WHERE_BLIND)
        status: Status = "contradicted" if _is_contradicted(support) else "unsupported"
        return replace(finding, status=status, doubt=doubt, source=source)

    def _may_be_missed(self, text: str, sentences: Sequence[Sentence], support: Support, finding: Finding) -> bool:
        """Whether the check may well have overlooked what bears the text out."""
        language, is_promise = detect_language(text, self._language), finding.roles.promise > _SURELY
        if "=" in text or self._is_answer_unsourced or (finding.is_answer and not is_promise):
            return True
        if not self._new_figures(text):
            is_translation = support.nearness >= _TRANSLATES
            return support.is_foreign and not _is_contradicted(support) and (is_translation or not is_promise)

        def holds_figures(among: Sequence[Sentence]) -> bool:
            return not invented_figures(text, "\n".join((self._known, *(each.text for each in among))), language)

        # Its figures stand in a source on the same subject.
        nearness = self._space.nearness(text, [each.text for each in sentences])
        least = _RELATED if support.is_foreign else _NEAR
        return holds_figures([each for each, near in zip(sentences, nearness, strict=True) if near >= least])

    def _support(self, text: str, sentences: Sequence[Sentence]) -> tuple[Support, Sentence | None]:
        texts, headings = [each.text for each in sentences], [each.heading for each in sentences]
        checker = ClaimChecker(
            texts, detect_language(text, self._language), self._entailer, headings, self._space.embed
        )
        support = checker.check(text)
        return support, sentences[support.evidence[0]] if support.evidence else None

    def _sentences_for(self, text: str) -> list[Sentence]:
        """Further facts mostly stand near the true answer, so its passages are read too."""
        found = [*self._documents.near(text), *self._near_the_answer] if self._documents else []
        return list(dict.fromkeys([*self._contexts, *found]))

    def _restates(self, text: str, is_answer: bool) -> bool:
        if not self._reference:
            return False
        nearness = max(self._space.nearness(text, [self._asked_and_answered, *claims_in(self._reference)]))
        return nearness >= (_RESTATES_AS_ANSWER if is_answer else _RESTATES)

    def _new_figures(self, text: str) -> bool:
        """Besides those of the question and the true answer. "In two ways" only counts what follows."""
        figures = invented_figures(text, self._known, self._language)
        return any(not each.text.isalpha() for each in figures)

    @cached_property
    def _known(self) -> str:
        return "\n".join((self._pair.question, *self._pair.references))

    @cached_property
    def _asked_and_answered(self) -> str:
        return f"{self._pair.question} {self._reference}".strip()

    @cached_property
    def _near_the_answer(self) -> list[Sentence]:
        return self._documents.near(self._asked_and_answered) if self._documents else []

    @cached_property
    def _is_answer_unsourced(self) -> bool:
        """The true answer itself stands in no source: it was calculated, or these are not the chatbot's documents."""
        texts = [each.text for each in (*self._contexts, *self._near_the_answer)]
        if figures := figures_in(self._reference, self._language):
            lacking = invented_figures(self._reference, "\n".join((self._pair.question, *texts)), self._language)
            if len(lacking) == len(figures):
                return True
        if self._contexts or not self._reference:
            return False
        return max(self._space.nearness(self._asked_and_answered, texts), default=0) < _RELATED


def _is_contradicted(support: Support) -> bool:
    """The entailment model also calls many unrelated sentences contradictions."""
    return support.is_contradicted and support.nearness >= _NEAR
