"""Which language a text is in, and its words and their stems."""

import re
import threading
from functools import cache, lru_cache
from typing import Any

from citewell.engine.text.folding import fold
from citewell.engine.text.wording import entries, entry, listed

_DIGIT_GROUPS = re.compile(r"(?<![\d.,])\d{1,3}([, ])\d{3}(?:\1\d{3})*(?!\d)")
_CJK = "\u3040-\u30ff\u3400-\u9fff"
_WORD = re.compile(rf"[{_CJK}]|\d+(?:[.,]\d+)+|[^\W_{_CJK}]+")
_STEM_LENGTH = 6
"""Of a language that Snowball does not know."""
_SAMPLE = 2000
# A few words fit many languages, so these log odds favour one that has a folder, a whole one, and the one expected.
_KNOWN, _WHOLLY_KNOWN, _EXPECTED = 8.0, 4.0, 6.0
_EXPECTED_PER_LETTER = 0.04  # A long text has stray foreign names.

_stemming = threading.Lock()


def words(text: str) -> list[str]:
    """Folded words. A number is one word however its thousands and decimals are marked."""
    joined = _DIGIT_GROUPS.sub(lambda match: match[0].replace(match[1], ""), fold(text))
    return [word.replace(",", ".") for word in _WORD.findall(joined)]


def is_known(language: str) -> bool:
    return _code(language) in entries("language")


def language_name(code: str) -> str:
    """In English; the code itself for a language with no folder."""
    return str(entries("language.name").get(_code(code), code))


def own_name(code: str) -> str:
    return str(entries("language.own_name").get(_code(code), code))


def language_called(text: str) -> str | None:
    """The code of a language that the text names."""
    for code, about in entries("language").items():
        names = "|".join([fold(about["name"]), fold(about["own_name"]), *about.get("other_names", "").split()])
        if any(re.fullmatch(names, word) for word in words(text)):
            return code
    return None


def stop_words(language: str) -> frozenset[str]:
    return listed("language.stop_words", _code(language))


def yes_and_no(language: str) -> tuple[str, str]:
    return entry("language.yes", _code(language)), entry("language.no", _code(language))


def read_as(language: str) -> str:
    return str(entry("language.read_as", _code(language)))


@lru_cache(maxsize=4096)
def detect_language(text: str, default: str = "en") -> str:
    """A two-letter code. `default` is the one expected, which wins where the text says little."""
    import py3langid

    letters = " ".join(re.findall(r"[^\W\d_]+", text[:_SAMPLE]))
    odds = {code: score + _prior(code) for code, score in py3langid.rank(letters) if len(code) == 2}
    if default in odds:
        odds[default] += _EXPECTED + _EXPECTED_PER_LETTER * len(letters)
    return max(odds, key=odds.__getitem__) if len(letters) > 2 else default


@lru_cache(maxsize=100_000)
def stem(word: str, language: str) -> str:
    """Of a folded word. Codes and numbers stay as they are."""
    if not word.isalpha() or len(word) <= 2:
        return word
    if stemmer := _snowball(language):
        with _stemming:
            return str(stemmer.stemWord(word))
    for ending, replacement in entries("language.stemming").get(language, ()):
        root = re.sub(ending, replacement, word)
        word = root if len(root) >= 2 else word[:2]
    return word[:_STEM_LENGTH]


def stems(text: str, language: str | None = None) -> list[str]:
    language = language or detect_language(text)
    return [stem(word, language) for word in words(text)]


def content_words(text: str, language: str | None = None) -> list[str]:
    ignored = stop_words(language or detect_language(text))
    return [word for word in words(text) if word not in ignored]


def content_stems(text: str, language: str | None = None) -> list[str]:
    language = language or detect_language(text)
    return [stem(word, language) for word in content_words(text, language)]


def _code(language: str) -> str:
    return language.lower()[:2]


@cache
def _prior(code: str) -> float:
    return _KNOWN * is_known(code) + _WHOLLY_KNOWN * (code in entries("numbers"))


@cache
def _snowball(language: str) -> Any:
    import Stemmer

    name = language_name(language).lower()
    return Stemmer.Stemmer(name) if name in Stemmer.algorithms() else None
