"""Questions that the model writes, and the checks that they must pass."""

import itertools
import re
from collections.abc import Iterator

from citewell.engine.base.runtime import load_embedder
from citewell.engine.judging import Pair
from citewell.engine.judging.comparison import compare
from citewell.engine.text.folding import fold
from citewell.engine.text.language import content_stems, detect_language, stems, words
from citewell.engine.text.numbers import quantities_in
from citewell.engine.text.sentences import split_sentences
from citewell.engine.validation.generation.facts import Fact, facts
from citewell.engine.validation.generation.workshop import Workshop, batches, language_of, listed_words, variant
from citewell.engine.validation.types import ALTERNATIVES, TestCase
from citewell.resources.messages import tr

TRIES_PER_ROW = 6
_OPENING = "Question:"
_LONGEST_ANSWER = 12
_RIVALS_READ = 2
_HITS_CHECKED = 5
_LEAST_LIKENESS = 0.85


def from_document(workshop: Workshop, wanted: int) -> Iterator[TestCase]:
    asked = {(case.files, case.pages, case.answers[0]) for case in workshop.cases if case.answers}
    unused = (
        fact
        for fact in facts(workshop, "from_document")
        if not any(place == [(fact.file,), (fact.page,)] and answer in fact.text for *place, answer in asked)
    )
    for batch in batches(itertools.islice(unused, TRIES_PER_ROW * wanted), wanted):
        replies = workshop.write("question", [(fact.shown, fact.language) for fact in batch], _OPENING)
        drafts = [(fact, *_question_and_answer(reply)) for fact, reply in zip(batch, replies, strict=True)]
        sound = [draft for draft in drafts if workshop.passes(_draft_fault(*draft))]
        # Asked again without being shown its own answer, the model must find the same one.
        texts = [
            (f"Text: {_with_rivals(fact, question)}\nQuestion: {question}", fact.language)
            for fact, question, _ in sound
        ]
        for (fact, question, answer), again in zip(sound, workshop.write("check", texts, "", 30), strict=True):
            fault = None if agree(question, answer, again) else tr("a second reading gave another answer")
            if workshop.passes(fault):
                place = (fact.file,), (fact.page,)
                yield TestCase("", question, (answer,), *place, fact.language, origin=workshop.by_model)


def near_domain(workshop: Workshop, wanted: int) -> Iterator[TestCase]:
    for batch in batches(itertools.islice(facts(workshop, "near_domain"), TRIES_PER_ROW * wanted), wanted):
        replies = workshop.write("unanswerable", [(fact.shown, fact.language) for fact in batch], _OPENING)
        for fact, reply in zip(batch, replies, strict=True):
            question, _ = _question_and_answer(reply)
            fault = _question_fault(question, fact.language) or _topic_fault(question, fact)
            if workshop.passes(fault or answerable_fault(workshop, question, fact.language, fact.text)):
                yield TestCase("", question, language=fact.language, origin=workshop.by_model)


def paraphrase(workshop: Workshop, wanted: int) -> Iterator[TestCase]:
    for batch in batches(workshop.parents("paraphrase")[: TRIES_PER_ROW * wanted], wanted):
        replies = workshop.write("paraphrase", [(case.question, language_of(case)) for case in batch], _OPENING)
        for parent, reply in zip(batch, replies, strict=True):
            question, _ = _question_and_answer(reply)
            if workshop.passes(_paraphrase_fault(workshop, question, parent)):
                yield variant(parent, workshop.by_model, question=question)


def agree(question: str, answer: str, other: str) -> bool:
    """By their words alone."""
    if not other.strip():
        return False
    metrics = compare(Pair(question, (answer,), other)).metrics
    clash = False in (metrics[f"metric_is_match_{name}"] for name in ("numbers", "dates", "negation"))
    return not clash and max(metrics["metric_recall"], metrics["metric_precision"]) >= 0.8


def answerable_fault(workshop: Workshop, question: str, language: str, source: str = "") -> str | None:
    """A question counts as unanswered only if every passage found lacks at least two of its words, or its only one.

    The chatbot is never asked: keeping what it refuses would make the test pass by construction.
    """
    asked = set(content_stems(question, language))
    texts = [hit.text for hit in workshop.library.search(question, _HITS_CHECKED)]
    absent = (asked - set(stems(text, language)) for text in (source, *texts))
    return tr("the documents may answer it") if any(len(each) < min(2, len(asked)) for each in absent) else None


def _question_and_answer(reply: str) -> tuple[str, str]:
    question, _, rest = reply.partition("\n")
    answer = re.match(r"\s*Answer:(.*)", rest)
    return question.strip(), answer[1].strip().rstrip(".").strip("\"“”' ") if answer else ""


def _question_fault(question: str, language: str) -> str | None:
    spoken = re.findall(r"\w+", question.lower())
    if not question.endswith("?") or len(spoken) < 4:
        return tr("it is not a question")
    if detect_language(question, language) != language:
        return tr("it is in another language")
    asking = listed_words("question_words", language)
    if asking and not asking.intersection(spoken):
        return tr("it is not an open question")
    return tr("it is unclear without its text") if listed_words("dangling", language).intersection(spoken) else None


def _topic_fault(question: str, fact: Fact) -> str | None:
    shared = set(content_stems(question, fact.language)) & set(stems(f"{fact.topic} {fact.text}", fact.language))
    return None if len(shared) >= 2 else tr("it does not name its subject")


def _draft_fault(fact: Fact, question: str, answer: str) -> str | None:
    if fault := _question_fault(question, fact.language) or _topic_fault(question, fact):
        return fault
    if not _holds(fact.page_text, answer) or not _holds(fact.text, answer):
        return tr("the answer is not on the page")
    if len(answer.split()) > _LONGEST_ANSWER or ALTERNATIVES.strip() in answer:
        return tr("the answer is too long")
    if fault := _drift_fault(question, fact) or _mismatch_fault(question, answer, fact):
        return fault
    vague = stems(" ".join(listed_words("vague", fact.language)), fact.language)
    told, asked = set(content_stems(answer, fact.language)), {*stems(question, fact.language), *vague}
    opening = content_stems(answer, fact.language)[:2]
    is_circular = len(told - asked) <= len(told) / 3 or (len(opening) == 2 and asked.issuperset(opening))
    return tr("the question gives the answer away") if is_circular else None


def _drift_fault(question: str, fact: Fact) -> str | None:
    """A small model often asks about the topic at large, then answers from a sentence about something else."""
    asked, topic = set(content_stems(question, fact.language)), set(stems(fact.topic, fact.language))
    said = set(stems(fact.text, fact.language))
    own, foreign = asked & said - topic, asked - said - topic
    return tr("it strays from its sentence") if len(own) <= len(foreign) else None


def _mismatch_fault(question: str, answer: str, fact: Fact) -> str | None:
    """The answer is in the sentence, but there it may be said of another year, or of a part of what is asked."""
    asked_years, said_years, given_years = (
        {number.value for number in quantities_in(text, fact.language) if number.is_year}
        for text in (question, fact.text, answer)
    )
    if asked_years and said_years - asked_years - given_years:
        return tr("its sentence speaks of another year")
    asked, said = (set(re.findall(r"\w+", text.lower())) for text in (question, fact.text))
    comparing = listed_words("comparing", fact.language)
    if asked & comparing and not said & comparing:
        return tr("it asks for a comparison that its sentence does not make")
    joining = listed_words("joining", fact.language)
    asks_for_a_sum = (
        quantities_in(answer, fact.language) and asked & joining and not joining.intersection(words(answer))
    )
    return tr("it asks about two things at once") if asks_for_a_sum else None


def _with_rivals(fact: Fact, question: str) -> str:
    """The fact among the sentences of its page that fit the question best, since those may offer another answer."""
    asked = set(content_stems(question, fact.language))
    others = [sentence for sentence in split_sentences(fact.page_text) if sentence != fact.text]
    others.sort(key=lambda sentence: -len(asked.intersection(stems(sentence, fact.language))))
    return " ".join([*others[:_RIVALS_READ], fact.text])


def _holds(text: str, answer: str) -> bool:
    return bool(words(answer)) and f" {' '.join(words(answer))} " in f" {' '.join(words(text))} "


def _paraphrase_fault(workshop: Workshop, question: str, parent: TestCase) -> str | None:
    language = language_of(parent)
    if not question.endswith("?") or detect_language(question, language) != language:
        return tr("it is not a question in its parent's language")
    if words(question) == words(parent.question):
        return tr("it repeats its parent")
    fixed = " ".join(word for word in parent.question.split()[1:] if word[0].isupper() or word[0].isdigit())
    if not set(content_stems(fixed, language)) <= set(stems(question, language)):
        return tr("it loses a name or a number")
    if any(_holds(question, answer) and fold(answer) not in fold(parent.question) for answer in parent.answers):
        return tr("the question gives the answer away")
    first, second = load_embedder(workshop.settings).embed([question, parent.question], "query")
    return None if first @ second >= _LEAST_LIKENESS else tr("it drifts from its parent's meaning")
