"""chitchat's answer file (JSON) and score file (CSV)."""

import json
import re
from collections import Counter
from pathlib import Path
from typing import Any

from citewell.engine.base.errors import InputError
from citewell.engine.base.files import write_atomically
from citewell.engine.evidence.types import Answer
from citewell.engine.library.types import Source
from citewell.engine.scorecards.columns import kind_named, variation_number
from citewell.engine.scorecards.questionnaire import checked_order
from citewell.engine.scorecards.questions import Question, detect_kind, verdict_of
from citewell.engine.scorecards.reviews import finding_key
from citewell.engine.scorecards.scoring import TOP_SCORE
from citewell.engine.scorecards.types import Finding, Review, Scorecard
from citewell.engine.tables.export import write_csv
from citewell.engine.text.decoding import decode_text
from citewell.resources.messages import tr


def read_answer_file(path: Path) -> list[Finding]:
    placed = [
        (tr("{path}, entry {entry}", path=path, entry=number), entry) for number, entry in enumerate(_entries(path), 1)
    ]
    findings = [(place, _finding(entry, path, place)) for place, entry in placed]
    for company in dict.fromkeys(finding.company for _, finding in findings):
        checked_order([(place, finding.question) for place, finding in findings if finding.company == company])
    return [finding for _, finding in findings]


def write_answer_file(scorecard: Scorecard, path: Path) -> None:
    entries = [_entry(finding, len(scorecard.companies) > 1) for finding in scorecard.findings()]
    write_atomically(path, json.dumps(entries, indent=4))


def write_score_file(scorecard: Scorecard, path: Path) -> None:
    """Sorted by code as text, as chitchat does. Several companies add a first column."""
    several = len(scorecard.companies) > 1
    lines = [
        ({"company": card.name} if several else {}) | row.columns()
        for _, card in scorecard.ranking()
        for row in sorted(card.rows, key=lambda row: row.code)
    ]
    write_csv([lines[0].keys(), *(line.values() for line in lines)], path)


def _entry(finding: Finding, name_company: bool) -> dict[str, Any]:
    question, sources = finding.question, finding.answer.sources
    on_page: Counter[str] = Counter()
    pages = []
    for page in (f"{source.file}-{source.page}" for source in sources):
        pages.append(f"{page}-{on_page[page]}")
        on_page[page] += 1
    additions = {
        "company": finding.company if name_company else None,
        "kind": question.kind if question.kind != detect_kind(question.text) else None,
        "drafted": question.drafted or None,
        "confidence": finding.confidence,
        "model_score": finding.model_score if finding.review else None,
        "review": finding.review.to_dict() if finding.review else None,
    }
    return {
        "section": question.section,
        "code": question.code,
        "variation": question.label,
        "question": question.text,
        "answer": finding.answer.text,
        "source_contents": [source.quote for source in sources],
        "source_pages": pages,
        "score": finding.score,
        **{name: value for name, value in additions.items() if value is not None},
    }


def _entries(path: Path) -> list[Any]:
    if not path.is_file():
        raise InputError(tr("{path}: there is no such file. Check the path.", path=path))
    try:
        entries = json.loads(decode_text(path.read_bytes()), strict=False)
    except json.JSONDecodeError as error:
        raise InputError(
            tr(
                "{path}, line {line}: is not valid JSON ({reason}). Mend it, or score again to write it anew.",
                path=path,
                line=error.lineno,
                reason=error.msg,
            )
        ) from error
    if not isinstance(entries, list) or not entries:
        raise InputError(
            tr("{path}: holds no list of answers. Give an answer file: a JSON list, an object a question.", path=path)
        )
    return entries


def _finding(entry: Any, path: Path, place: str) -> Finding:
    if not isinstance(entry, dict):
        raise InputError(
            tr("{place}: is not an object. Each entry needs code, variation, question, answer and score.", place=place)
        )
    entry = {name.strip().lower(): value for name, value in entry.items()}
    code, text, answer, mark = (_text(entry.get(name)) for name in ("code", "question", "answer", "variation"))
    if not code.strip():
        raise InputError(tr("{place}: has no code. Add it.", place=place))
    variation = variation_number(mark.strip() or "v1")
    if variation is None:
        raise InputError(tr("{place}: the variation is {mark!r}. Write v1 or v2.", place=place, mark=mark))
    kind = kind_named(_text(entry.get("kind")))
    if not (kind or text.strip()):
        raise InputError(tr("{place}: has no question, and the ideal score depends on its kind. Add it.", place=place))
    section, drafted = _text(entry.get("section")), bool(entry.get("drafted"))
    question = Question(code.strip(), text, kind or detect_kind(text), variation, section, drafted=drafted)

    score = model_score = _score(entry.get("score"), place)
    review = None
    if isinstance(saved := entry.get("review"), dict):
        model_score = _score(entry.get("model_score", score), place)
        review = Review(score, _text(saved.get("note")), _text(saved.get("time")), model_score)
    confidence = entry.get("confidence")
    confidence = float(confidence) if isinstance(confidence, int | float) and 0 <= confidence <= 1 else None
    verdict, company = verdict_of(answer, question.kind), _text(entry.get("company"))
    return Finding(
        company=company or re.sub(r"^answers?[-_ ]", "", path.stem),
        question=question,
        answer=Answer(answer, verdict != "NOT FOUND", confidence or 0.0, _sources(entry)),
        verdict=verdict,
        model_score=model_score,
        scored_by="saved",
        confidence=confidence,
        # The same file may later hold another company's answers, so a review is tied to what it saw.
        key=finding_key(f"{path.resolve()}|{company}|{answer}|{entry.get('source_pages')}", question),
        review=review,
    )


def _text(value: Any) -> str:
    # JSON can spell half a surrogate pair, which no file could then hold.
    return "" if value is None else str(value).encode(errors="replace").decode()


def _score(value: Any, place: str) -> int:
    match = re.fullmatch(rf"([0-{TOP_SCORE}])(\.0*)?", str(value).strip())
    if not match:
        found = tr("missing") if value is None else repr(value)
        raise InputError(
            tr(
                "{place}: the score is {found}. Write a whole number from 0 to {top_score}.",
                place=place,
                found=found,
                top_score=TOP_SCORE,
            )
        )
    return int(match[1])


def _sources(entry: dict[str, Any]) -> tuple[Source, ...]:
    quotes, pages = (entry.get(name) for name in ("source_contents", "source_pages"))
    pages = pages if isinstance(pages, list) else []
    sources = []
    for index, quote in enumerate(quotes if isinstance(quotes, list) else []):
        address = _text(pages[index]) if index < len(pages) else ""
        match = re.fullmatch(r"(.*)-(\d{1,9})-\d+", address)
        sources.append(Source(match[1] if match else address, int(match[2]) if match else 0, _text(quote)))
    return tuple(sources)
