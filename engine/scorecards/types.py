"""A scorecard: findings make rows, rows make a company's card, and cards are ranked.

Every figure is worked out from the findings, so a review changes all of them at once.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from statistics import fmean
from typing import Any, Literal

from citewell.engine.base.records import Record
from citewell.engine.evidence.types import CONFIDENT, Answer
from citewell.engine.scorecards import scoring
from citewell.engine.scorecards.questions import Question, Verdict

ScoredBy = Literal["verdict", "model", "rule", "saved"]


@dataclass(frozen=True)
class Review(Record):
    """The analyst's decision on one answer."""

    score: int
    note: str = ""
    time: str = ""
    model_score: int = 0
    """What the model had given when it was reviewed."""


@dataclass(frozen=True)
class Comparison:
    """How an answer stands beside a person's."""

    human_answer: str
    similarity: float
    agrees: bool
    human_verdict: Verdict
    judge_reason: str = ""
    """For an answer in words: what it lacks or contradicts."""


@dataclass(frozen=True)
class Finding:
    """One company's answer to one question or variation. This is what gets reviewed."""

    company: str
    question: Question
    answer: Answer
    verdict: Verdict
    """The model's, whatever the review says."""
    model_score: int
    scored_by: ScoredBy
    confidence: float | None
    """None in an answer file that records none."""
    key: str = ""
    """Names this company's question across runs."""
    review: Review | None = None
    comparison: Comparison | None = None

    @property
    def score(self) -> int:
        return self.review.score if self.review else self.model_score

    @property
    def doubtful(self) -> bool:
        return self.confidence is not None and self.confidence < CONFIDENT

    @property
    def allowed_scores(self) -> tuple[int, ...]:
        """What a review may give: 1 is "partly", and 3 is for open questions."""
        return (0, 1, 2, 3) if self.question.kind == "open" or self.model_score == 3 else (0, 1, 2)

    @property
    def status(self) -> Literal["unreviewed", "confirmed", "overridden"]:
        if self.review is None:
            return "unreviewed"
        return "confirmed" if self.review.score == self.model_score else "overridden"

    @property
    def changed_since_review(self) -> bool:
        return self.review is not None and self.review.model_score != self.model_score

    def to_dict(self) -> dict[str, Any]:
        comparison = vars(self.comparison) if self.comparison else {}
        return {
            "variation": self.question.label,
            "question": self.question.text,
            "kind": self.question.kind,
            "drafted": self.question.drafted,
            "answer": self.answer.text,
            "answered": self.answer.answered,
            "verdict": self.verdict,
            "confidence": self.confidence,
            "doubtful": self.doubtful,
            "sources": [source.to_dict() for source in self.answer.sources],
            "note": self.answer.note,
            "score": self.score,
            "model_score": self.model_score,
            "scored_by": self.scored_by,
            "review": self.status,
            "review_note": self.review.note if self.review else "",
            "changed_since_review": self.changed_since_review,
            **comparison,
        }


@dataclass(frozen=True)
class Row:
    """A question with its variations: one line of the score file."""

    main: Finding
    variations: tuple[Finding, ...]
    open_ideal: int

    @property
    def code(self) -> str:
        return self.main.question.code

    @property
    def findings(self) -> tuple[Finding, ...]:
        return (self.main, *self.variations)

    @property
    def score_v1(self) -> int:
        return self.main.score

    @property
    def score_v2(self) -> int | None:
        return max((finding.score for finding in self.variations), default=None)

    @property
    def ideal(self) -> int:
        return scoring.ideal_score(self.main.question.kind, bool(self.variations), self.open_ideal)

    @property
    def score(self) -> int:
        return scoring.combined_score(self.score_v1, self.score_v2, self.ideal)

    @property
    def ratio(self) -> float:
        return self.score / self.ideal

    def columns(self) -> dict[str, Any]:
        """The score file's columns, in its order."""
        return {
            "code": self.code,
            "answer": self.main.answer.text,
            "score_v1": self.score_v1,
            "score_v2": None if self.score_v2 is None else float(self.score_v2),
            "score": self.score,
            "ideal": self.ideal,
            "score_ideal_ratio": self.ratio,
        }

    def to_dict(self) -> dict[str, Any]:
        columns = self.columns()
        details = {name: value for name, value in self.main.to_dict().items() if name not in (*columns, "variation")}
        return {
            **columns,
            "company": self.main.company,
            "section": self.main.question.section,
            **details,
            "variations": [finding.to_dict() for finding in self.variations],
        }


@dataclass(frozen=True)
class Agreement:
    """The model's verdicts beside the human answers."""

    compared: int
    agreement: float
    similarity: float
    balanced_accuracy: float | None
    """Over yes/no questions; None unless the people gave both answers."""


@dataclass(frozen=True)
class CompanyCard:
    name: str
    rows: tuple[Row, ...]
    """In the questionnaire's order."""
    documents: tuple[str, ...] = ()

    @property
    def score(self) -> float:
        return scoring.mean_ratio((row.score, row.ideal) for row in self.rows)

    @property
    def band(self) -> str:
        return scoring.band_of(self.score)

    @property
    def points(self) -> int:
        return sum(row.score for row in self.rows)

    @property
    def points_share(self) -> float:
        """The other figure in use: total points / (questions x 3)."""
        return self.points / (len(self.rows) * scoring.TOP_SCORE)

    @property
    def verdicts(self) -> dict[str, int]:
        return dict(Counter(row.main.verdict for row in self.rows))

    def sections(self) -> dict[str, float]:
        """The mean ratio of each section."""
        grouped: dict[str, list[float]] = {}
        for row in self.rows:
            grouped.setdefault(row.main.question.section, []).append(row.ratio)
        return {section: fmean(ratios) for section, ratios in grouped.items()}


@dataclass(frozen=True)
class HeatMap:
    """`ratios[company][column]`, the best company first. None where a company lacks the question."""

    companies: tuple[str, ...]
    columns: tuple[str, ...]
    ratios: tuple[tuple[float | None, ...], ...]


@dataclass(frozen=True)
class Scorecard:
    """With several companies, `score` and `points_share` are the means of theirs, and `rows` holds all their rows."""

    companies: tuple[CompanyCard, ...]
    open_ideal: int = 3
    title: str = ""
    notices: tuple[str, ...] = ()
    settings: dict[str, Any] = field(default_factory=dict)
    seconds: float = 0.0
    sorted_by_code: bool = False
    """`to_dict` lists the rows as chitchat's score file does."""
    answer_file: str = ""
    score_file: str = ""

    @property
    def score(self) -> float:
        return round(fmean(card.score for card in self.companies), scoring.DIGITS)

    @property
    def band(self) -> str:
        return scoring.band_of(self.score)

    @property
    def points_share(self) -> float:
        return fmean(card.points_share for card in self.companies)

    @property
    def rule(self) -> str:
        return scoring.describe_rule(self.open_ideal)

    @property
    def rows(self) -> list[Row]:
        return [row for card in self.companies for row in card.rows]

    def findings(self) -> Iterator[Finding]:
        return (finding for row in self.rows for finding in row.findings)

    def least_confident_first(self, *, unreviewed_only: bool = False) -> list[Finding]:
        """The order of the fact-check pass."""
        wanted = [f for f in self.findings() if not (unreviewed_only and f.review and not f.changed_since_review)]
        return sorted(wanted, key=lambda finding: finding.confidence or 0.0)

    def ranking(self) -> list[tuple[int, CompanyCard]]:
        """(rank, card), the best first. Equal scores share a rank."""
        ordered = sorted(self.companies, key=lambda card: (-card.score, card.name.casefold()))
        scores = [card.score for card in ordered]
        return [(scores.index(score) + 1, card) for score, card in zip(scores, ordered, strict=True)]

    def heat_map(self, by: Literal["question", "section"] = "question") -> HeatMap:
        cards = [card for _, card in self.ranking()]
        cells = [card.sections() if by == "section" else {row.code: row.ratio for row in card.rows} for card in cards]
        columns = tuple(dict.fromkeys(column for line in cells for column in line))
        ratios = tuple(tuple(line.get(column) for column in columns) for line in cells)
        return HeatMap(tuple(card.name for card in cards), columns, ratios)

    @property
    def agreement(self) -> Agreement | None:
        compared = [(finding, finding.comparison) for finding in self.findings() if finding.comparison]
        if not compared:
            return None
        closed = [each for finding, each in compared if finding.question.kind == "yes/no"]
        on_yes = [each.agrees for each in closed if each.human_verdict == "YES"]
        on_no = [each.agrees for each in closed if each.human_verdict in ("NO", "NOT FOUND")]
        return Agreement(
            compared=len(compared),
            agreement=fmean(each.agrees for _, each in compared),
            similarity=fmean(each.similarity for _, each in compared),
            balanced_accuracy=(fmean(on_yes) + fmean(on_no)) / 2 if on_yes and on_no else None,
        )

    def to_dict(self) -> dict[str, Any]:
        rows = sorted(self.rows, key=lambda row: (row.main.company, row.code)) if self.sorted_by_code else self.rows
        agreement = self.agreement
        return {
            "score": self.score,
            "band": self.band,
            "points_share": self.points_share,
            "open_ideal": self.open_ideal,
            "rule": self.rule,
            "companies": [_summary(rank, card) for rank, card in self.ranking()],
            "heat_map": vars(self.heat_map()),
            "agreement": vars(agreement) if agreement else None,
            "rows": [row.to_dict() for row in rows],
            "notices": list(self.notices),
            "answer_file": self.answer_file or None,
            "score_file": self.score_file or None,
            "settings": self.settings,
            "seconds": self.seconds,
        }


def _summary(rank: int, card: CompanyCard) -> dict[str, Any]:
    return {
        "rank": rank,
        "company": card.name,
        "score": card.score,
        "band": card.band,
        "points": card.points,
        "points_share": card.points_share,
        "questions": len(card.rows),
        "verdicts": card.verdicts,
        "sections": card.sections(),
        "documents": list(card.documents),
    }
