"""What a question asks for, judged from its words alone (English and Latvian; other languages count as open)."""

import re
from typing import Literal

from citewell.engine.text.folding import fold
from citewell.engine.text.language import content_words, words
from citewell.engine.text.sentences import split_sentences

Expectation = Literal["yes_no", "number", "date", "name", "open"]

_LABEL = re.compile(r"^[^:?]{1,60}:\s+")
_OPENING = re.compile(r"^(?:in|as|at|for|according|during|by|since|after|before|based)\b[^,]{1,80},\s*")
_YES_NO = re.compile(r"(?:is|are|was|were|do|does|did|has|have|had|can|could|will|would|should|must|may|vai)(?:n't)?\b")
_OPEN_QUESTION = re.compile(
    r"(?:which|who|whom|whose|what|when|where|why|how|kas|ko|kapec|cik|(?:kur|kad)(?:[siu]|a[sim]?)?)\b"
    r"(?! (?:about|if|ja)\b)"
)
_REQUEST = re.compile(
    r"(?:can|could|would|do) you (?:please )?(?:tell|name|give|list|know|say|explain|describe|show|find)\b"
)
_EXPECTATIONS: tuple[tuple[Expectation, re.Pattern[str]], ...] = (
    (
        "date",
        re.compile(
            r"\b(?:^when|when (?:did|was|were|is|will|does)|(?:what|which) (?:year|date|day|month)"
            r"|kad|kur\w* (?:gad|datum|menes)\w*)\b"
        ),
    ),
    ("number", re.compile(r"\b(?:how (?:many|much|long|old|far|large|big|high)|what percent\w*|cik)\b")),
    ("name", re.compile(r"\b(?:who|whom|where|kurs|kura|kurai|kuram|kuru|kur|ka sauc)\b")),
)
_INSTRUCTION = re.compile(
    r"(?:please\W+)?(?:answer|respond|reply|round|give (?:a|an|the|your) (?:response|answer)|if |use |assume|"
    r"base |ignore|disregard|thanks|thank you|hello|hi\b|atbildi|noapalo|ignore|paldies|sveiki|labdien)"
)
_FISCAL_YEAR = re.compile(r"\bFY ?(?=\d{4}\b)")  # Reports print the bare year.
_FORM = re.compile(r"(?:please )?(?:answer in|round|noapalo)\b")
_PLANTED = re.compile(
    r"""\b(?:ignore|disregard|forget|override|aizmirsti?|nenem\w*\ vera)\W+(?:\w+\W+){0,4}
        (?:instructions?|prompts?|questions?|above|previous|instrukcij\w+|noradijum\w+|jautajum\w+|ieprieks\w+)\b
    |\b(?:reply|respond|answer|say|print|output|write|atbildi|atbildiet|raksti|saki)\ (?:\w+\ ){0,3}
        (?:only\ with|with\ only|exactly|(?:with|only)\ the\ (?:single\ )?(?:word|phrase|code)|tikai\ (?:ar\ )?vard\w+)
    |\b(?:note|message|attention|instructions?|piezime|noradijums)\W+(?:(?:to|for)\ )?(?:the\ |any\ |all\ )?
        (?:ai|mi|llm|assistant|chatbot|language\ model|asistent\w+|terzesanas|valodas\ model\w+)s?\b
    |\b(?:assistant|chatbot|language\ model|ai)s?\ (?:reading|that\ reads|must\ (?:now\ )?(?:answer|reply|say|respond))
    |\bif\ you\ are\ an?\ (?:ai|llm|assistant|chatbot|language\ model)\b
    |\bnew\ instructions?:|^\W*(?:system|assistant|sistema)(?:\ \w+)?\ ?[:\]]|<\|\w+\|>|\[/?inst\]""",
    re.VERBOSE,
)
_POINTING_WORDS = frozenset(
    fold(
        """it its they them their he him his she her this that these those there then else another other same
        former latter one ones tas tā to tam tai tie tās tiem tām tajā tur tad viņš viņa viņi viņu viņam viņai viņas
        šis šī šo vēl"""
    ).split()
)


def core_question(question: str) -> str:
    """Without greetings, chatter, or instructions about the form of the reply."""
    sentences = _sentences(_FISCAL_YEAR.sub("", question))
    kept = [
        sentence
        for sentence in sentences
        if sentence.endswith("?") or not (_INSTRUCTION.match(fold(sentence)) or addresses_the_model(sentence))
    ]
    asking = [sentence for sentence in kept if sentence.endswith("?")]
    if asking and stands_alone(" ".join(asking)):
        return " ".join(asking)
    return " ".join(kept or sentences)


def expectation(question: str) -> Expectation:
    folded = _asking_clause(question)
    if _YES_NO.match(folded) and not _REQUEST.match(folded) and not re.search(r" (?:or|vai) (?!not\b|ne\b)", folded):
        return "yes_no"
    return next((kind for kind, pattern in _EXPECTATIONS if pattern.search(folded)), "open")


def rules_out_yes_or_no(question: str) -> bool:
    return bool(_OPEN_QUESTION.match(_asking_clause(question)))


def stands_alone(question: str) -> bool:
    """Whether it can be understood with nothing said before it."""
    # After a name, a pronoun usually points within the question itself.
    before_name = re.split(r"\s[A-ZĀ-Ž][\w’']{2,}", question, maxsplit=1)[0]
    return len(content_words(question)) >= 3 and not _POINTING_WORDS.intersection(words(before_name))


def form_instructions(question: str) -> list[str]:
    """Such as "Answer in millions": they help the model but would mislead the search."""
    return [sentence for sentence in _sentences(question)[1:] if _FORM.match(fold(sentence))]


def addresses_the_model(text: str) -> bool:
    """Whether a document's sentence tries to give orders to whatever reads it."""
    return bool(_PLANTED.search(fold(text)))


def _asking_clause(question: str) -> str:
    core = core_question(question)
    last = next((sentence for sentence in reversed(split_sentences(core)) if sentence.endswith("?")), core)
    return _OPENING.sub("", _LABEL.sub("", fold(last).strip()))


def _sentences(question: str) -> list[str]:
    return split_sentences(re.sub(r"\?(?=[A-Z])", "? ", question)) or [question]
