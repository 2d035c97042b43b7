"""Which language a text is in, its word stems, and how a refusal reads."""

import re
import threading
from collections import Counter
from functools import cache, lru_cache
from typing import Any

from citewell.engine.text.folding import fold
from citewell.engine.text.wording import entries

_DIGIT_GROUPS = re.compile(r"(?<![\d.,])\d{1,3}([, ])\d{3}(?:\1\d{3})*(?!\d)")
_CJK = "\u3040-\u30ff\u3400-\u9fff"
_WORD = re.compile(rf"[{_CJK}]|\d+(?:[.,]\d+)+|[^\W_{_CJK}]+")
_LATVIAN_LETTERS = re.compile("[āēīģķļņ]", re.IGNORECASE)
_LATVIAN_ENDING = re.compile(r"(?:aj(?:iem|am|ai|os|as|a)|iem|ais|ies|[aeiu]m|[aeiou]s|ai|[aeious])$")
_LATVIAN_STEM_LENGTH = 6
_REFUSAL = re.compile(
    r"""^(?:(?:sorry|unfortunately|i(?:\ am|'m)\ (?:sorry|afraid)|diemzel|atvainojiet)\W+(?:but\ )?)?
    (?:(?:i|we)\ (?:can(?:not|'t|\ not)|could(?:n't|\ not)|(?:am|are)\ (?:unable|not\ able)\ to)
            \ (?:answer|find|say|tell|determine|help|provide)
      |i'm\ (?:unable|not\ able|not\ sure)|(?:i\ )?do(?:n't|\ not)\ (?:know|have\ (?:that|this|enough|any|the)\ info)
      |(?:can(?:not|'t|\ not)|unable\ to)\ (?:be\ )?(?:answer|determine)
      |(?:the\ |this\ |these\ )?(?:provided\ |given\ )?(?:text|context|passage|document|excerpt|source)s?
            \ (?:provided\ )?(?:does|do|did)(?:n't|\ not)\ (?:say|state|mention|specify|provide|contain|include|give)
      |(?:there\ is\ )?(?:no|not\ enough|insufficient)\ (?:information|answer\W*$)
      |(?:(?:the\ answer|it|this|that)\ is\ )?
            not\ (?:found|stated|mentioned|specified|given|provided|answerable)(?:\W*$|\ in\ )
      |(?:unknown|unanswerable|n/a)\W*$
      |(?:(?:uz\ so\ jautajumu|es)\ )*(?:nevaru|nespeju)\ (?:uz\ \w+\ (?:jautajumu\ )?)?(?:atbildet|atrast|sniegt)
      |(?:es\ )?nezinu|nav\ (?:atbildes|informacijas|zinams|atrasts|minets|noradits)(?:\W*$|\ par\ )
      |(?:dokument|tekst)\w+\ (?:\w+\ ){0,2}nav\ *(?:\W*$|\w*\ *(?:informacij|minet|noradit|atrodam|atbild)))""",
    re.VERBOSE,
)
_stemming = threading.Lock()


def words(text: str) -> list[str]:
    """Folded words. A number is one word however its thousands and decimals are marked."""
    joined = _DIGIT_GROUPS.sub(lambda match: match[0].replace(match[1], ""), fold(text))
    return [word.replace(",", ".") for word in _WORD.findall(joined)]


@cache
def _languages() -> dict[str, dict[str, Any]]:
    languages = {code: dict(data) for code, data in entries("language").items()}
    for language in languages.values():
        language["stop_words"] = frozenset(fold(language["stop_words"]).split())
    return languages


def _entry(language: str) -> dict[str, Any]:
    return _languages().get(language.lower()[:2], _languages()["en"])


def language_name(code: str) -> str:
    return str(_entry(code)["name"])


def stop_words(language: str) -> frozenset[str]:
    return _entry(language)["stop_words"]


def yes_and_no(language: str) -> tuple[str, str]:
    return _entry(language)["yes"], _entry(language)["no"]


def refusal(language: str) -> str:
    return str(_entry(language)["refusal"])


def read_as(language: str) -> str:
    return str(_entry(language).get("read_as", _entry("en")["read_as"]))


@cache
def _our_refusals() -> tuple[str, ...]:
    return tuple(fold(language["refusal"])[:18] for language in _languages().values())


def is_refusal(text: str) -> bool:
    folded = " ".join(fold(text).replace("’", "'").split()).lstrip("\"'“*_ ")
    return not folded or bool(_REFUSAL.match(folded)) or folded.startswith(_our_refusals())


def detect_language(text: str, default: str = "en") -> str:
    """By a vote of stop words, which holds for short questions and for text typed without diacritics."""
    text = text[:4000]
    counts = Counter(words(text))
    votes = {
        code: float(sum(counts[word] for word in counts.keys() & entry["stop_words"]))
        for code, entry in _languages().items()
    }
    # Names keep their letters in any language, so only lower-case words count.
    votes["lv"] += sum(word.islower() and bool(_LATVIAN_LETTERS.search(word)) for word in text.split())
    if default in votes:
        votes[default] += 0.5 + counts.total() / 30  # A long text has stray foreign words.
    best = max(votes, key=lambda code: votes[code])
    return best if votes[best] >= 1 else default


@cache
def _snowball(language: str) -> Any:
    import Stemmer

    name = language_name(language).lower()
    return Stemmer.Stemmer(name) if name in Stemmer.algorithms() else None


@lru_cache(maxsize=100_000)
def stem(word: str, language: str) -> str:
    """Of a folded word. Codes and numbers stay as they are."""
    if not word.isalpha() or len(word) <= 2:
        return word
    if language == "lv":
        root = _LATVIAN_ENDING.sub("", word)
        root = root if len(root) >= 2 else word[:2]
        # Consonants soften in some cases (upe, upju; vācietis, vāciešu), and long words vary late.
        return re.sub(r"(?<=[pbmv])j$", "", re.sub("ies$", "iet", root))[:_LATVIAN_STEM_LENGTH]
    with _stemming:
        stemmer = _snowball(language)
        return str(stemmer.stemWord(word)) if stemmer else word[:_LATVIAN_STEM_LENGTH]


def stems(text: str, language: str | None = None) -> list[str]:
    language = language or detect_language(text)
    return [stem(word, language) for word in words(text)]


def content_words(text: str, language: str | None = None) -> list[str]:
    ignored = stop_words(language or detect_language(text))
    return [word for word in words(text) if word not in ignored]


def content_stems(text: str, language: str | None = None) -> list[str]:
    language = language or detect_language(text)
    return [stem(word, language) for word in content_words(text, language)]
