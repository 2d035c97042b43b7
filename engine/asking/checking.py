"""Step 5, checking: turns what the model wrote into sentences that their sources bear out."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from itertools import dropwhile
from operator import itemgetter

from citewell.engine.evidence.claims import ENOUGH_SUPPORT, ClaimChecker, Support, claims_of, entailment, unlisted
from citewell.engine.evidence.figures import invented_figures
from citewell.engine.evidence.types import Cited, Excerpt
from citewell.engine.text.language import content_stems, words
from citewell.engine.text.negation import is_negative, stated_verdict
from citewell.engine.text.refusals import is_refusal
from citewell.engine.text.sentences import ends_sentence
from citewell.engine.text.tokens import read_tokens
from citewell.models.interface import Entailer, Generation

_CLOSE_ENOUGH = 0.6
"""The share of its words from which a sentence is taken to mean the quote that holds them."""
_RETOLD = 0.8
"""The share of its words from which a sentence only repeats the question."""
_LONGEST_PHRASE = 8
"""In words. The entailer is trained on sentences, so a phrase is checked by its words and figures."""
_LONGEST_QUOTE = 60
"""In words."""
_VERDICT = re.compile(r"\w+(?:[,.!:]\s*|$)")


@dataclass
class Checked:
    sentences: list[Cited] = field(default_factory=list)
    quoted: Sequence[Excerpt] = ()
    """What the first sentence rests on. It is the one that answers."""
    support: float = 0.0
    """How far that sentence was borne out as the model wrote it."""
    verdict: bool | None = None
    """The yes or no that the reply opened with. It is left out of `sentences`."""
    has_gap: bool = False
    """A list lost an item, or the reply was cut short."""


class ReplyChecker:
    """The facts of `question` are taken as true. `best_of` picks a phrase's source, where several sentences hold it."""

    def __init__(
        self,
        excerpts: Sequence[Excerpt],
        language: str,
        entailer: Entailer | None,
        question: str = "",
        best_of: Callable[[Sequence[Excerpt]], Excerpt] = itemgetter(0),
    ) -> None:
        self._excerpts, self._question, self._best_of = excerpts, question, best_of
        self._language, self._entailer = language, entailer
        self._checker = ClaimChecker(
            [each.whole_text for each in excerpts], language, entailer, [each.heading for each in excerpts]
        )

    def check(self, reply: Generation, is_message: bool = False) -> Checked:
        """A sentence that is not borne out gives way to its source's own words, or is dropped if it has no source.

        A message may also greet and ask, in sentences that have no source.
        """
        claims, checked = _claims(reply), Checked(has_gap=reply.finish == "length")
        if claims and stated_verdict(claims[0][1]) is not None and (found := _VERDICT.match(claims[0][1])):
            checked.verdict, rest = stated_verdict(claims[0][1]), claims[0][1][found.end() :]
            claims[:1] = [("", rest[:1].upper() + rest[1:])] if rest else []
        # "No. The text does not mention it." refuses too: a few passages' silence shows nothing.
        if claims and is_refusal(claims[0][1]):
            return Checked()
        # A reason often opens by telling the asker's own story back, which no source can bear out.
        claims = list(dropwhile(lambda each: self._retells(each[1]), claims)) or claims
        kept: dict[str, Cited] = {}
        for position, (marker, claim) in enumerate(each for each in claims if not is_refusal(each[1])):
            support, closest = self._support(claim)
            if support.supported:
                said = [_cited(marker + claim, closest)]
            elif is_message and self._states_nothing(claim, support):
                said, closest = [Cited(marker + claim)], []
            else:
                is_close = support.overlap >= _CLOSE_ENOUGH and len(claim.split()) > _LONGEST_PHRASE // 2
                # A page of questions and answers holds the asker's own words, which answer nothing.
                closest = [each for each in closest[:1] if is_close and each.text[-1] != "?"]
                said = [own_words(each, marker, claim) for each in closest]
            if not (position or said or marker or is_message or claim.endswith(":")):
                return Checked()  # The first sentence is the answer, and the rest only argue for it.
            if not checked.quoted and closest:
                checked.quoted, checked.support = closest, support.share
            checked.has_gap |= bool(marker and not said)
            for each in said:
                kept.setdefault(unlisted(each.text), each)
        checked.sentences = list(kept.values()) if checked.quoted else []
        while checked.sentences and checked.sentences[-1].text.endswith(":"):  # It announces what did not follow.
            checked.sentences.pop()
        return checked

    def _support(self, claim: str) -> tuple[Support, Sequence[Excerpt]]:
        if len(claim.split()) <= _LONGEST_PHRASE and (holding := self._holding(claim)):
            return Support(1.0, ()), [self._best_of(holding)]
        support = self._checker.check(claim)
        closest = [self._excerpts[position] for position in support.evidence]
        is_open = not support.supported and not support.is_contradicted and support.overlap >= _CLOSE_ENOUGH / 2
        if is_open and self._entailer and self._question:
            # The claim may apply the rule to the asker's case, or name the parties as the question does.
            rule = " ".join(self._excerpts[at].whole_text for at in self._checker.in_context(support.evidence))
            found = entailment(f"{closest[0].heading}: {rule} {self._question}", claim, self._language, self._entailer)
            support = replace(support, share=min(found.entailed, ENOUGH_SUPPORT)) if found.entailed > 0.5 else support
        return support, closest

    def _holding(self, phrase: str) -> list[Excerpt]:
        """The sentences that have each of its words and figures, and deny it only if it does."""
        tokens = read_tokens(phrase, self._language)
        wanted = {token.stem for token in tokens if not token.value and not token.is_filler}
        return [
            each
            for each in self._excerpts
            if (wanted or any(token.value for token in tokens))
            and wanted <= {token.stem for token in read_tokens(each.whole_text, self._language)}
            and not invented_figures(phrase, f"{each.heading}: {each.whole_text}", self._language)
            and (is_negative(each.text, self._language) or not is_negative(phrase, self._language))
        ]

    def _retells(self, claim: str) -> bool:
        own = set(content_stems(claim, self._language))
        is_told = len(own.intersection(content_stems(self._question, self._language))) >= _RETOLD * len(own)
        return len(claim.split()) > _LONGEST_PHRASE and is_told and not self._checker.check(claim).supported

    def _states_nothing(self, claim: str, support: Support) -> bool:
        known = " ".join([self._question, *(each.text for each in self._excerpts)])
        return support.overlap < _CLOSE_ENOUGH and not invented_figures(claim, known, self._language)


def _claims(reply: Generation) -> list[tuple[str, str]]:
    """Each sentence, after the number or dash that stands before it if it opens an item."""
    claims: list[tuple[str, str]] = []
    for line in reply.text.replace("**", "").splitlines():
        marker = line.strip().removesuffix(unlisted(line.strip()))
        # A number may be a clause's, so it is never changed.
        marker = f"{marker.strip()} " if any(map(str.isdigit, marker)) else "- " if marker else ""
        claims += [("" if number else marker, sentence) for number, sentence in enumerate(claims_of(line.strip()))]
    return claims[:-1] if reply.finish == "length" and not ends_sentence(reply.text.rstrip()) else claims


def _cited(text: str, excerpts: Sequence[Excerpt]) -> Cited:
    return Cited(text, tuple(source for excerpt in excerpts for source in excerpt.sources))


def own_words(excerpt: Excerpt, marker: str = "", claim: str = "") -> Cited:
    """Of a very long sentence that lists things, its opening and the item that `claim` is about."""
    text = " ".join(excerpt.whole_text.split())
    opening, *items = re.split(r"(?<=[;:]) ", text)
    if claim and items and len(text.split()) > _LONGEST_QUOTE:
        best = max([opening, *items], key=lambda part: len(set(words(part)) & set(words(claim))))
        text = " … ".join([opening] * opening.endswith(":") + [best] * (best != opening or opening[-1] == ";")) + " …"
    return _cited(marker + unlisted(text) if marker else text, [excerpt])
