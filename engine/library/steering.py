"""Which documents a question names: by company, year or file."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import PurePath

from citewell.engine.text.folding import fold
from citewell.engine.text.language import content_words, stem, words
from citewell.engine.text.wording import NEVER, entries, listed, pattern

_YEAR = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)")
_LEAD_END = " | "
_NAME_PART = re.compile(r"[A-Z]+(?![a-z])|[^\W\d_][^\W\d_A-Z]*")


@dataclass(frozen=True)
class Steer:
    documents: frozenset[int] = frozenset()
    firm: bool = False
    """Named as a proper name, a year or a file, rather than by an ordinary word."""
    words: frozenset[str] = field(default_factory=frozenset)
    """The question's words that did the naming."""

    def without_name(self, question: str) -> str:
        """Within a company's own report, its name says nothing about which page is meant."""
        kept = " ".join(piece for piece in question.split() if not self.words.intersection(words(piece)))
        return kept if content_words(kept) else question


def known_as(path: str, title: str) -> str:
    """The file's name; one that says nothing, such as "report.pdf" or a hash, is led by its folder and title."""
    file = PurePath(path)
    parts = {fold(part) for part in _NAME_PART.findall(file.stem)} - listed("asking.generic_names")
    if any(len(part) > 2 and not re.fullmatch("[a-f]+", part) for part in parts):
        return file.name
    return f"{file.parent.name} {title[:80]}".replace("/", " ").replace("\\", " ") + f"{_LEAD_END}{file.name}"


def steer(question: str, language: str, files: Mapping[int, str]) -> Steer:
    if len(files) < 2:
        return Steer()
    if cited := {
        identity: name for identity, name in files.items() if fold(name.rpartition(_LEAD_END)[2]) in fold(question)
    }:
        return Steer(frozenset(cited), True, frozenset(word for name in cited.values() for word in words(name)))
    asked = content_words(question, language)
    capitalised = _capitalised(question)
    matches = {identity: _matching_words(name, asked, capitalised, language) for identity, name in files.items()}
    spread = Counter(word for matched in matches.values() for word in matched)
    years = set(_YEAR.findall(question))
    dated = {identity for identity, name in files.items() if years & set(_YEAR.findall(name))}
    naming = {
        word for word, count in spread.items() if count < len(files) and word not in listed("asking.generic_names")
    }
    if not naming:
        # A year alone picks among editions of one document. Among unrelated ones it only breaks a tie.
        series = Counter(_YEAR.sub("", fold(name)) for name in files.values())
        editions = {identity for identity in dated if series[_YEAR.sub("", fold(files[identity]))] > 1}
        return Steer(frozenset(editions or dated), bool(editions))
    proper = naming & capitalised
    named: set[int] = set()
    for word in proper or naming:
        ranks = {
            identity: (len(matched - listed("asking.generic_names")), identity in dated)
            for identity, matched in matches.items()
            if word in matched
        }
        named |= {identity for identity, rank in ranks.items() if rank == max(ranks.values())}
    return Steer(frozenset(named), bool(proper), frozenset(proper))


def impersonal(question: str, language: str, files: Mapping[int, str]) -> tuple[str, frozenset[int]]:
    """The question without the name and year that only say whose report is meant, and the documents that they name.

    A report says "we" or "the company". Its name stands in lists of subsidiaries, and its year beside every figure.
    """
    named = steer(question, language, files)
    meant = named.documents if named.firm else frozenset(files)
    if not meant or language not in entries("asking.subject"):
        return question, frozenset()
    names = _capitalised(question).intersection(*(words_naming(files[each], question, language) for each in meant))
    if not (names := names - listed("asking.generic_names")):
        return question, frozenset()
    years = {year for each in meant for year in _YEAR.findall(files[each])}
    text = pattern("asking.periods", language).sub(
        lambda period: "" if years.intersection(_YEAR.findall(period[0])) else period[0], question
    )
    name = rf"(?i:{'|'.join(names)})\b"
    in_full = rf"\b(?:{pattern('asking.articles', language).pattern} )?{name}(?: (?:& )?(?:{name}|[A-Z][^\W\d]+\b))*"
    return re.sub(in_full, entries("asking.subject")[language], text.strip()), meant


def has_one_name(file: str) -> bool:
    """As "nordvik_2021_report.pdf" has, and "Nordvik v Elmet.pdf" has not."""
    return len(set(_name_parts(PurePath(file).stem))) == 1


def words_naming(file: str, question: str, language: str) -> set[str]:
    """The question's words that stand in the file's name, even if misspelt."""
    return _matching_words(file, content_words(question, language), _capitalised(question), language)


def _capitalised(question: str) -> set[str]:
    return set(words(" ".join(word for word in question.split() if word[:2] != word[:2].lower())))


def _name_parts(title: str) -> list[str]:
    parts = (fold(part) for part in _NAME_PART.findall(title) if len(part) > 2)
    return [part for part in parts if part not in listed("asking.generic_names")]


def _initials(title: str) -> re.Pattern[str]:
    """How the name that opens a title is shortened: IBM, JnJ, BofA."""
    letters = [part[0] for part in _name_parts(re.split(r"\d", title)[0])]
    return re.compile("(?:n|of)?".join(letters) if len(letters) > 1 else NEVER)


def _matching_words(file: str, asked: list[str], capitalised: set[str], language: str) -> set[str]:
    from rapidfuzz.distance import OSA

    title = PurePath(file).stem
    parts = {fold(part) for part in [*_NAME_PART.findall(title), *re.findall(r"[^\W\d_]+", title)] if len(part) > 2}
    roots = {stem(part, language) for part in parts}
    matched = {word for word in asked if stem(word, language) in roots}
    matched.update(filter(_initials(title).fullmatch, capitalised.intersection(asked)))
    for word, following in zip(asked, [*asked[1:], ""], strict=False):
        if following and word + following in parts:
            matched |= {word, following}
        elif word in capitalised and len(word) > 5 and any(OSA.distance(word, part) == 1 for part in parts):
            matched.add(word)
    return matched
