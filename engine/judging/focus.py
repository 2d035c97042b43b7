"""Picks the part of a long answer that the models read: it saves time, and asides never reach them."""

from citewell.engine.judging.alignment import Alignment, is_among, likeness
from citewell.engine.text.polarity import stated_polarity
from citewell.engine.text.tokens import read_tokens

_WORDS = 14
_WORDS_AROUND = 3
_MOST_SENTENCES = 40


def focus(alignment: Alignment) -> str:
    """The sentence that says most of the true answer or, failing that, of the question."""
    answer = alignment.answer
    each = [Alignment(alignment.reference, sentence) for sentence in answer.sentences[:_MOST_SENTENCES]]
    sentences = [one.answer.text for one in each]
    if not sentences:
        return ""

    def relevance(index: int) -> float:
        sentence = each[index].answer
        return each[index].recall + 0.3 * sentence.echoed * bool(sentence.news) - 0.02 * min(index, 5)

    order = sorted(range(len(sentences)), key=relevance, reverse=True)
    if stated_polarity(alignment.all_true[:2], answer.language) is not None:
        order.sort(key=lambda index: stated_polarity(each[index].answer.tokens, answer.language) is None)
    chosen, limit = order[:1], _limit(alignment)
    for index in order[1:]:
        adds = any(new > max(each[i].found[row] for i in chosen) for row, new in enumerate(each[index].found))
        if adds and sum(len(sentences[i].split()) for i in (*chosen, index)) <= limit:
            chosen.append(index)
    return _window(" ".join(sentences[index] for index in sorted(chosen)), alignment)


def clip(text: str, words: int) -> str:
    return " ".join(word[:40] for word in text.split()[:words])


def _window(text: str, alignment: Alignment) -> str:
    """The words around the true answer or, without it, the new ones. A small judge takes an echo for a match."""
    answer, words = alignment.answer, text.split()
    if alignment.is_long or stated_polarity(alignment.all_true[:2], answer.language) is not None:
        return clip(text, _limit(alignment))
    if len(words) <= len(alignment.true) + 2:
        return clip(text, _limit(alignment)).rstrip(".")
    read = [read_tokens(word, answer.language) for word in words]
    keys = [token for token, echo in zip(alignment.true, alignment.echoes, strict=True) if not echo] or alignment.true
    hits = [index for index, tokens in enumerate(read) if any(likeness(key, t) for key in keys for t in tokens)]
    is_new = [any(not (token.is_filler or answer.is_echo(token)) for token in tokens) for tokens in read]
    if hits:
        reach = len(alignment.all_true) + _WORDS_AROUND
        run = max(([other for other in hits if 0 <= other - hit <= reach] for hit in hits), key=len)
        near = range(max(0, run[0] - _WORDS_AROUND), min(len(words), run[-1] + _WORDS_AROUND + 1))
        kept = [i for i in near if i in run or is_new[i] or any(is_among(t, alignment.true) for t in read[i])]
        chosen = words[kept[0] : kept[-1] + 1]
    else:
        joins = [False, *(before and after for before, after in zip(is_new, is_new[2:], strict=False)), False]
        chosen = [word for word, new, join in zip(words, is_new, joins, strict=True) if new or join] or words
        # A calculation ends in its result.
        chosen = chosen[-_WORDS:] if "=" in text else chosen[:_WORDS]
    return clip(" ".join(chosen), _limit(alignment)).rstrip(".,;")


def _limit(alignment: Alignment) -> int:
    return max(2 * _WORDS, min(len(alignment.reference.split()), 4 * _WORDS))
