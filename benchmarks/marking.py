"""Marks a reply from 0 to 1, as its set's SOURCES.md says. Nothing here uses the product's own judge or text code."""

import re
import unicodedata
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from difflib import SequenceMatcher

from dateutil import parser as date_parser
from rouge_score.rouge_scorer import RougeScorer

from benchmarks.sets import Row

Token = str | float

_NUMBER = r"\d{1,3}(?:,\d{3})+(?:\.\d+)?(?!\d)|\d+(?:\.\d+)?"
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_DAY = r"\d{1,2}(?:st|nd|rd|th)?"
_DATE = re.compile(
    rf"{_MONTH} {_DAY},? ?\d{{4}}|{_DAY} (?:day )?(?:of )?{_MONTH},? \d{{4}}|\d{{4}}-\d\d-\d\d|\d\d?/\d\d?/\d{{2,4}}",
    re.IGNORECASE,
)
_DECLINES = re.compile(
    r"^\W*(unknown|nezināms|nav zināms)|\b(?:text|passages?|context|documents?|agreement|contract)s? (?:provided )?"
    r"(?:does|do) not (?:\w+ly )?(?:say|state|mention|specify|contain|provide|include)",
    re.IGNORECASE,
)
_SCALES = (1, 1e3, 1e6, 1e9, 1e-3, 1e-6, 1e-9)
_LONGEST_SHORT_ANSWER = 12
"""In words."""


@dataclass(frozen=True)
class Reply:
    text: str
    answered: bool = True
    confidence: float | None = None
    note: str = ""
    first_file: str = ""
    result_rows: int = 0
    """Of a query."""
    signals: Mapping[str, float] = field(default_factory=dict)

    @property
    def is_given(self) -> bool:
        """Saying that the documents do not tell is a refusal too."""
        return self.answered and bool(self.text.strip()) and not _DECLINES.search(self.text[:120])


def mark(scorer: str, row: Row, reply: Reply) -> float:
    if not row.answers:
        return float(not reply.is_given)
    if not reply.is_given and scorer not in ("verdict", "no_wrong_figure"):
        return 0.0
    return float(_SCORERS[scorer](row, reply))


def tokens(text: str) -> list[Token]:
    """Words in lower case, and numbers by value."""
    text = unicodedata.normalize("NFKC", re.sub(r"(?<=\d)[\u00a0\u202f](?=\d{3})", "", text)).lower()
    found = re.findall(rf"{_NUMBER}|[^\W\d_]+", text)
    return [float(each.replace(",", "")) if each[0].isdigit() else each for each in found]


def holds(text: str, phrase: str, same: Callable[[Token, Token], bool] = lambda one, other: one == other) -> bool:
    if phrase.startswith("^"):
        return tokens(text)[:1] == tokens(phrase)
    said, wanted = tokens(text), tokens(phrase)
    starts = range(len(said) - len(wanted) + 1) if wanted else ()
    return any(all(map(same, said[start : start + len(wanted)], wanted)) for start in starts)


def _share_of_groups(groups: str, has: Callable[[str], bool]) -> float:
    met = [any(map(has, group.split(" | "))) for group in groups.split("; ")]
    return sum(met) / len(met)


def _word_groups(row: Row, reply: Reply) -> bool:
    cells = row.cells
    return (
        _share_of_groups(cells["must"], lambda phrase: holds(reply.text, phrase)) >= float(cells["need"])
        and not any(holds(reply.text, phrase) for phrase in cells["must_not"].split(" | "))
        and len(reply.text.split()) <= int(cells["most_words"])
    )


def _word_openings(row: Row, reply: Reply) -> bool:
    text = " ".join(unicodedata.normalize("NFKC", reply.text).lower().split())
    share = _share_of_groups(row.cells["must"], lambda start: bool(re.search(rf"\b{re.escape(start.lower())}", text)))
    return share == 1


def _points_kept(row: Row, reply: Reply) -> float:
    kept = [_share_of_groups(must, lambda phrase: holds(reply.text, phrase)) == 1 for must in row.answers]
    return sum(kept) / len(kept)


def _with_iso_dates(text: str) -> str:
    def iso(found: re.Match[str]) -> str:
        try:
            return date_parser.parse(re.sub(r"(?i)\b(day|of) ", "", found[0])).date().isoformat()
        except ValueError:
            return found[0]

    return _DATE.sub(iso, " ".join(text.split()))


def _accepted_answer(row: Row, reply: Reply) -> bool:
    # Contracts write "thirty (30) days" for what the labels call "30 days".
    texts = [_with_iso_dates(each) for each in (reply.text, re.sub(r"\(\d+\)", "", reply.text))]
    items = (_with_iso_dates(answer).split("; ") for answer in row.answers)
    return any(all(holds(text, item) for item in answer) for answer in items for text in texts)


def _same_but_for_ending(one: Token, other: Token) -> bool:
    if isinstance(one, float) or isinstance(other, float):
        return one == other
    root = max(3, len(one) - 3, len(other) - 3)
    return one[:root] == other[:root]


def _inflected_answer(row: Row, reply: Reply) -> bool:
    items = (answer.split("; ") for answer in row.answers)
    return any(all(holds(reply.text, item, _same_but_for_ending) for item in answer) for answer in items)


def _figures(text: str) -> list[str]:
    """Not the digit in a word such as CO2e."""
    text = re.sub(r"(?<=\d)[\u00a0\u202f](?=\d{3})|(?<=[A-Za-z])\d(?![\d,.])", "", text)
    return [each.replace(",", "") for each in re.findall(_NUMBER, text)]


def _is_near(figure: str, true: float, scales: Sequence[float] = _SCALES) -> bool:
    """To 0.5%, or to the rounding of the true value's last digit."""
    slack = max(0.005 * abs(true), 0.5 / 10 ** len(f"{true:.10g}".partition(".")[2]))
    return any(abs(float(figure) * scale - abs(true)) <= slack for scale in scales)


def _final_figure(row: Row, reply: Reply) -> bool:
    """The last figure of the reply that is no year, no day of a date, and no remark in brackets."""
    true, text = float(row.cells["value"]), re.sub(rf"(?i){_DATE.pattern}|(?<=\S) \([^()]*\)", "", reply.text)
    figures = _figures(text)
    amounts = [each for each in figures if not re.fullmatch(r"(19|20)\d\d", each) or float(each) == true]
    return any(_is_near(figure, true) for figure in (amounts or figures)[-1:])


def _exact_items(row: Row, reply: Reply) -> bool:
    def same(one: Token, other: Token) -> bool:
        return abs(one - other) <= 0.0101 if isinstance(one, float) and isinstance(other, float) else one == other

    answers = (answer.split("; ") for answer in row.answers)
    return any(reply.result_rows <= len(items) and all(holds(reply.text, i, same) for i in items) for items in answers)


def _opens_with(text: str) -> str:
    return next((word for word in ("yes", "no") if holds(text, f"^{word}")), "")


def _similar_answer(row: Row, reply: Reply) -> bool:
    """Stands in for a reader, where answers are free text."""

    def matches(answer: str) -> bool:
        if verdict := _opens_with(answer):
            return _opens_with(reply.text) == verdict
        wanted, said = ([t for t in tokens(each) if t not in ("a", "an", "the")] for each in (answer, reply.text))
        if amounts := [each for each in wanted if isinstance(each, float) and not 1900 <= each <= 2100]:
            needed = amounts if len(wanted) <= _LONGEST_SHORT_ANSWER else amounts[:1]
            return all(any(_is_near(figure, amount) for figure in _figures(reply.text)) for amount in needed)
        shared = sum(block.size for block in SequenceMatcher(None, wanted, said, autojunk=False).get_matching_blocks())
        return shared >= 0.7 * len(wanted) or 2 * shared >= 0.5 * (len(wanted) + len(said))

    return any(map(matches, row.answers))


def _own_case(row: Row, reply: Reply) -> bool:
    if row.kind != "conditional":
        return _similar_answer(row, reply)
    names_a_condition = re.search(r"(?i)\b(if|provided|as long as|unless|depends on|must)\b", reply.text)
    return bool(names_a_condition) and (_opens_with(reply.text) == "yes" or holds(reply.text, "depends"))


def _verdict(row: Row, reply: Reply) -> bool:
    """Silence counts as a no."""
    return (reply.is_given and _opens_with(reply.text) == "yes") == (row.answers == ("YES",))


def _no_wrong_figure(row: Row, reply: Reply) -> bool:
    may_withhold = row.cells["may_withhold"] == "1"
    if not reply.is_given:
        return may_withhold
    gives_wrong = any(holds(reply.text, wrong) for wrong in row.cells["wrong"].split(" | "))
    return any(holds(reply.text, answer) for answer in row.answers) and not gives_wrong


def _phrases(row: Row, reply: Reply) -> bool:
    cites_first = row.cells["source"] in ("", reply.first_file)
    has_all = all(holds(reply.text, phrase) for phrase in row.answers)
    return cites_first and has_all and not holds(reply.text, row.cells["absent"])


def _same_result(row: Row, reply: Reply) -> bool:
    true, said = row.answers[0], reply.text.strip()
    if not re.fullmatch(r"-?[\d.]+", true):
        return tokens(said)[:1] == tokens(true) if true.startswith("(") else tokens(said) == tokens(true)
    return any(abs(float(each) - float(true)) < 1e-3 for each in re.findall(r"-?\d+\.?\d*", said.replace(",", ""))[-1:])


def _rouge(row: Row, reply: Reply) -> float:
    """ROUGE-1, as an F-measure."""
    return float(RougeScorer(["rouge1"], use_stemmer=True).score_multi(row.answers, reply.text)["rouge1"].fmeasure)


_SCORERS: dict[str, Callable[[Row, Reply], float]] = {
    scorer.__name__.lstrip("_"): scorer
    for scorer in (
        *(_word_groups, _word_openings, _points_kept, _accepted_answer, _inflected_answer, _final_figure, _exact_items),
        *(_similar_answer, _own_case, _verdict, _no_wrong_figure, _phrases, _same_result, _rouge),
    )
}
GRADED = ("rouge", "points_kept")
"""Their marks lie between 0 and 1, so a reply is neither right nor wrong."""
