"""Picks the part of a long answer that the models read: it saves time, and asides never reach them."""

from citewell.engine.documents.sentences import split_sentences
from citewell.engine.validation.scoring.alignment import Alignment, Answer, content, is_among
from citewell.engine.validation.scoring.conflicts import stated_polarity

_WORDS = 28
_MOST_SENTENCES = 40


def focus(alignment: Alignment) -> str:
    """The sentence that says most of the true answer or, failing that, of the question."""
    answer = alignment.answer
    sentences = [part for line in answer.text.splitlines() for part in split_sentences(line)][:_MOST_SENTENCES]
    if not sentences:
        return ""
    asked = content(answer.question)
    question = " ".join(token.text for token in answer.question)
    each = [Alignment(alignment.reference, Answer(sentence, question, answer.language)) for sentence in sentences]

    def relevance(index: int) -> float:
        echoed = sum(is_among(token, each[index].answer.tokens) for token in asked) / (len(asked) or 1)
        return each[index].recall + 0.3 * echoed * bool(each[index].answer.news) - 0.02 * min(index, 5)

    order = sorted(range(len(sentences)), key=relevance, reverse=True)
    if stated_polarity(alignment.all_true[:2], answer.language) is not None:
        order.sort(key=lambda index: stated_polarity(each[index].answer.tokens, answer.language) is None)
    chosen, limit = order[:1], max(_WORDS, min(len(alignment.reference.split()), 2 * _WORDS))
    for index in order[1:]:
        adds = any(new > max(each[i].found[row] for i in chosen) for row, new in enumerate(each[index].found))
        if adds and sum(len(sentences[i].split()) for i in (*chosen, index)) <= limit:
            chosen.append(index)
    return _window(" ".join(sentences[index] for index in sorted(chosen)), alignment, limit)


def clip(text: str, words: int) -> str:
    return " ".join(word[:40] for word in text.split()[:words])


def _window(text: str, alignment: Alignment, limit: int) -> str:
    """At most `limit` words: the first, or those that lead up to the true answer."""
    words, language = text.split(), alignment.answer.language
    keys = [token for token, echo in zip(alignment.true, alignment.echoes, strict=True) if not echo]
    hits = [i for i, word in enumerate(words) if any(is_among(key, Answer(word, "", language).tokens) for key in keys)]
    start = max(0, min(hits[0] + len(keys) + 6 if hits else 0, len(words)) - limit)
    return clip(" ".join(words[start:]), limit)
