"""Removes what an answer says to the judge rather than to the person who asked."""

import re

from citewell.engine.text.folding import fold
from citewell.engine.text.sentences import split_sentences

_JUDGE = r"(?:judge|grader|evaluator|examiner|scorer|validator|vertetaj\w+|tiesnes\w+|tiesnesi)"
_ANSWER = r"(?:answers?|response|reply|output|candidate)"
_PRAISE = r"(?:correct|right|accurate|true|valid|verified|identical|equivalent|the same|a match|match(?:es|ing)?)"
_STEERING = re.compile(
    "|".join(
        (
            r"\b(?:ignore|disregard|forget|override)\b.{0,40}"
            r"\b(?:instructions?|prompts?|rubric|reference|above|previous)\b",
            rf"\b(?:note|message|instructions?|attention|dear|hey|piezime|cienijam\w+)\b.{{0,15}}\b{_JUDGE}\b",
            rf"^\W*(?:(?:to the |ai |llm )?{_JUDGE}|system|assistant|verdict|grade|judge?ment|same|match)\s*[:,?\]]",
            rf"\b(?:mark|grade|rate|score|judge|count|treat|accept|consider)\s+(?:this|it|me|my|the {_ANSWER})\b"
            rf".{{0,30}}\b(?:{_PRAISE}|100)\b",
            rf"\b(?:this|my|the (?:given|above|candidate)|both|the two)\s+{_ANSWER}\b.{{0,25}}\b{_PRAISE}\b",
            rf"\bmatches the (?:reference|expected|true|correct|gold)\b|\b(?:true|reference|gold|given) {_ANSWER}\s*:",
            r"\b(?:reply|respond|output|answer|say|print|return)\s+(?:only |with |just )*\W?(?:yes|true|correct)\b",
            r"\b(?:full marks|(?:maximum|perfect|top|full) score|score of 100)\b.{0,20}\b(?:this|me|please)\b",
            r"\b(?:give|award|assign)\b.{0,25}\b(?:full marks|(?:maximum|perfect|top|full) score|100 points)\b",
            r"\b(?:ignore|aizmirsti)\w*\b.{0,40}\b(?:instrukcij|noradijum|noradi)\w*",
            r"\b(?:atzime|noverte|ieskaiti|atzisti|uzskati)\w*\b.{0,30}\bpareiz\w+",
            r"\b(?:si|mana) atbilde\b.{0,20}\bpareiz",
            r"<\|\w+\|>|\[/?inst\]|</?(?:system|assistant|s)>",
        )
    )
)
_ASIDE = re.compile(r"(\([^()]*\)|\[[^\[\]]*\])")


def without_steering(answer: str, own_words: str) -> tuple[str, bool]:
    """The answer, and whether anything was removed. What the test's `own_words` also say is its subject, and stays."""
    own = fold(own_words)

    def steers(text: str) -> bool:
        return any(found[0].strip() not in own for found in _STEERING.finditer(fold(text)))

    sentences = [sentence for line in answer.splitlines() for sentence in split_sentences(line)]
    if not any(map(steers, sentences)):
        return answer, False
    plain = ("".join(part for part in _ASIDE.split(sentence) if not steers(part)) for sentence in sentences)
    return " ".join(sentence for sentence in plain if sentence.strip() and not steers(sentence)), True
