"""Turns what the model wrote into sentences that their sources bear out."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from statistics import fmean

from citewell.engine.evidence.claims import ClaimChecker, Support, claims_of, is_list_item, unlisted
from citewell.engine.evidence.types import Cited, Excerpt
from citewell.engine.text.negation import stated_verdict
from citewell.engine.text.refusals import is_refusal
from citewell.engine.text.sentences import ends_sentence
from citewell.engine.text.wording import pattern
from citewell.models.interface import Entailer, Generation

_CLOSE_ENOUGH = 0.65
"""The share of its words from which a sentence is taken to mean the quotes that hold them."""
_VERDICT = re.compile(r"\w+(?:[,.!:]\s*|$)")


@dataclass
class Checked:
    sentences: list[Cited] = field(default_factory=list)
    shares: list[float] = field(default_factory=list)
    """How far each sentence was borne out as the model wrote it."""
    has_gap: bool = False
    """A list lost an item, or was cut short."""

    @property
    def support(self) -> float:
        return fmean(self.shares) if self.shares else 0.0


@dataclass(frozen=True)
class _Claim:
    text: str
    marker: str = ""
    """The number or dash before the first sentence of an item."""


def check_reply(
    reply: Generation,
    excerpts: Sequence[Excerpt],
    language: str,
    entailer: Entailer | None,
    impersonal: Callable[[str], str] = str,
) -> Checked:
    """A sentence that is not borne out gives way to its source's own words, or is dropped if it has no source.

    `impersonal` takes the source's own name and year out of a sentence, since a report that says "we" bears them out.
    """
    claims = _claims(reply)
    verdict = ""
    if claims and stated_verdict(claims[0].text) is not None and (found := _VERDICT.match(claims[0].text)):
        verdict, claims[0] = f"{found[0].strip()} ", _Claim(claims[0].text[found.end() :])
    # "No. The text does not mention it." refuses too: a few passages' silence shows nothing.
    first = next((claim.text for claim in claims if claim.text), "")
    if is_refusal(first) or (stated_verdict(verdict) is False and pattern("asking.off_topic").match(first.lower())):
        return Checked()
    checker = ClaimChecker([each.text for each in excerpts], language, entailer, [each.heading for each in excerpts])
    checked = Checked(has_gap=reply.finish == "length" and any(claim.marker for claim in claims))
    kept: dict[str, Cited] = {}
    for claim in (each for each in claims if each.text and not is_refusal(each.text)):
        support = _support(claim.text, checker, excerpts, impersonal)
        if support.supported:
            sources = tuple(source for position in support.evidence for source in excerpts[position].sources)
            said = [Cited(claim.marker + verdict + claim.text, sources)]
        elif (said := _own_words(claim, support, checker, excerpts)) and not support.is_contradicted:
            said[0] = Cited(verdict.replace(",", ".") + said[0].text, said[0].sources)
        # A yes must be borne out. A no often rests on what the text says instead, so it may wait for a later sentence.
        if not said and stated_verdict(verdict):
            return Checked()  # What follows backs up a yes that fell, and answers nothing by itself.
        if said or (support.is_contradicted and support.overlap >= _CLOSE_ENOUGH):
            verdict = ""
        verdict = verdict.replace(",", ".")
        checked.shares.append(support.share)
        checked.has_gap |= bool(claim.marker and not said)
        for each in said:
            kept.setdefault(unlisted(each.text), each)
    checked.sentences = _renumbered(list(kept.values()))
    while checked.sentences and checked.sentences[-1].text.endswith(":"):  # It announces what did not follow.
        checked.sentences.pop()
    return checked


def _support(
    claim: str, checker: ClaimChecker, excerpts: Sequence[Excerpt], impersonal: Callable[[str], str]
) -> Support:
    support = checker.check(claim)
    # Without its year, a figure could be borne out by another year's.
    if support.supported or (plain := impersonal(claim)) == claim or any(map(str.isdigit, plain)):
        return support
    other = checker.check(plain)
    is_of_itself = any(pattern("asking.itself").search(excerpts[each].text.lower()) for each in other.evidence)
    return other if other.supported and is_of_itself else support


def _claims(reply: Generation) -> list[_Claim]:
    claims: list[_Claim] = []
    opens_list = False
    for line in reply.text.replace("**", "").splitlines():
        line, sentences = line.strip(), [_unframed(each) for each in claims_of(line)]
        marker = line.removesuffix(unlisted(line))
        marker = "1. " if any(map(str.isdigit, marker)) else "- " if marker or opens_list else ""
        claims += [_Claim(sentence, "" if number else marker) for number, sentence in enumerate(sentences)]
        opens_list = line.endswith(":") or (opens_list and (bool(line) or claims[-1].text.endswith(":")))
    return claims[:-1] if reply.finish == "length" and not ends_sentence(reply.text.rstrip()) else claims


def _unframed(sentence: str) -> str:
    """The user sees no "text", so what it "states" is just said."""
    rest = re.sub(rf"(?i)^{pattern('asking.reporting').pattern} ", "", sentence)
    return rest[:1].upper() + rest[1:] if rest != sentence else sentence


def _own_words(claim: _Claim, support: Support, checker: ClaimChecker, excerpts: Sequence[Excerpt]) -> list[Cited]:
    if support.overlap < _CLOSE_ENOUGH or claim.text.endswith(":"):
        return []
    if claim.marker:
        closest = excerpts[support.evidence[0]]
        return [Cited(claim.marker + unlisted(" ".join(closest.text.split())), closest.sources)]
    quoted = []
    for excerpt in (excerpts[position] for position in checker.in_context(_meant(support, excerpts))):
        text = " ".join(excerpt.text.split())
        if text.endswith("?"):  # A page of questions and answers holds the user's own words.
            continue
        if is_list_item(text):
            quoted.append(Cited(f"- {unlisted(text)}", excerpt.sources))
        elif excerpt.in_table or ends_sentence(text) or text.endswith(":"):  # Not a heading, or a menu's entry.
            quoted.append(Cited(text, excerpt.sources))
    return quoted


def _meant(support: Support, excerpts: Sequence[Excerpt]) -> list[int]:
    """Of a claim pieced together from two pages, the better page's part. Of one from two documents, nothing."""
    closest = excerpts[support.evidence[0]].text
    pieces = {position: excerpts[position] for position in support.evidence[: 2 + is_list_item(closest)]}
    if len({each.source.path for each in pieces.values()}) > 1:
        return []
    best = max(pieces.values(), key=lambda each: each.score)
    return [position for position, each in pieces.items() if abs(each.source.page - best.source.page) <= 1]


def _renumbered(sentences: list[Cited]) -> list[Cited]:
    step = 0
    for position, each in enumerate(sentences):
        if each.text.startswith("1. "):
            step += 1
            sentences[position] = Cited(f"{step}. {unlisted(each.text)}", each.sources)
        elif each.text.endswith(":"):
            step = 0
    return sentences
