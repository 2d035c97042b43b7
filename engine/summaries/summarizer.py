"""Summarising a document that is already in hand."""

from __future__ import annotations

import dataclasses
import math
import time
from collections.abc import Callable, Mapping
from functools import partial

from citewell.engine.base.errors import InputError, ModelError
from citewell.engine.base.jobs import Job
from citewell.engine.base.prompts import load_prompts
from citewell.engine.base.store import key_of
from citewell.engine.documents.types import Block, Document, Sentence
from citewell.engine.evidence.claims import ClaimChecker
from citewell.engine.summaries.briefing import Brief
from citewell.engine.summaries.condensing import Condensing
from citewell.engine.summaries.draft import Draft, Drafts
from citewell.engine.summaries.features import count_words, ranking_rules
from citewell.engine.summaries.note_taking import Base, Bullets, Running
from citewell.engine.summaries.notebook import plain_key
from citewell.engine.summaries.strategy import Strategy
from citewell.engine.summaries.sweeping import Readers
from citewell.engine.summaries.types import DEFAULT_WORDS, STRATEGIES, Summary, SummarySentence
from citewell.engine.summaries.writer import Writer, prompts, whole_sentences
from citewell.engine.text.language import detect_language, is_known, language_name
from citewell.engine.text.struck import live
from citewell.models.interface import Embedder, Entailer, LanguageModel
from citewell.resources.messages import tr

FEWEST_WORDS, MOST_WORDS = 10, 5000
_LONGEST_FOCUS = 200
_STRATEGIES: Mapping[str, type[Strategy]] = {
    "quick": Condensing,
    "base": Base,
    "bullets": Bullets,
    "running": Running,
}


def check_request(strategy: str, words: int, language: str | None = None, focus: str = "") -> None:
    if focus and strategy != "default":
        raise InputError(tr("Only the default strategy takes a focus. Choose it, or leave the focus out."))
    if len(focus) > _LONGEST_FOCUS:
        raise InputError(tr("The focus has more than {limit} characters. Say it in a few words.", limit=_LONGEST_FOCUS))
    if language and not is_known(language.lower()[:2]):
        raise InputError(
            tr(
                "{language} is not the code of a language that Citewell knows. Give one such as en or lv.",
                language=language,
            )
        )
    if strategy not in STRATEGIES:
        raise InputError(
            tr(
                "There is no strategy named {strategy}. The strategies are: {names}.",
                strategy=strategy,
                names=", ".join(STRATEGIES),
            )
        )
    if not FEWEST_WORDS <= words <= MOST_WORDS:
        raise InputError(
            tr(
                "A summary has from {fewest_words} to {most_words} words, not {words}. Change the length.",
                fewest_words=FEWEST_WORDS,
                most_words=MOST_WORDS,
                words=words,
            )
        )


def summarize_document(
    document: Document,
    model: LanguageModel,
    words: int = DEFAULT_WORDS,
    language: str | None = None,
    *,
    strategy: str = "default",
    notes: Mapping[str, str] | None = None,
    fresh: bool = False,
    job: Job | None = None,
    focus: str = "",
    entailer: Entailer | None = None,
    embedder: Embedder | None = None,
    knows: Callable[[str], bool] = lambda language: True,
) -> Summary:
    """A document with no text gives a summary with no sentences.

    It is written and checked in the document's language, then translated if `language` is another.
    `knows` says whether the model may write a language; where not, a brief keeps the document's own words.
    """
    check_request(strategy, words, language, focus)
    job, document = job or Job(), _own_text(document)
    sentences = [sentence for block in document.blocks for sentence in block.sentences]
    texts = [sentence.text for sentence in sentences]
    total = sum(map(count_words, texts))
    if not total:
        return Summary((), {}, strategy, warnings=document.warnings)
    sample = " ".join(text[:400] for text in texts[:: max(1, len(texts) // 40)])
    writer = Writer(model, detect_language(sample), sample, job, entailer)
    language = (language or writer.language).lower()[:2]
    rules: tuple[object, ...] | None = (ranking_rules(), entailer and entailer.name) if strategy == "quick" else None
    if strategy == "default":
        encoders = entailer and entailer.name, embedder and embedder.fingerprint
        rules = (ranking_rules(), load_prompts("sweep"), encoders, focus, knows(writer.language))
    identity = (key_of(texts), strategy, model.fingerprint, model.context_size, prompts(), rules)
    drafts = Drafts(*identity, words=words)
    draft = Draft() if fresh else drafts.resumed()
    if notes is not None:
        draft = drafts.edited(_checked(notes, writer))
    # A summary as long as its document would be none.
    length = words if notes else min(words, max(total // 2, 3 * FEWEST_WORDS))
    readers = Readers(model, embedder, entailer, job, knows, time.time() if fresh else -math.inf)
    make = partial(Brief, readers=readers, focus=focus) if strategy == "default" else _STRATEGIES[strategy]
    _finish(make(draft, writer, length), document, drafts)

    checker = ClaimChecker(texts, writer.language, entailer)
    written = [_with_evidence(text, draft, checker, sentences) for text in draft.sentences]
    warnings = [*document.warnings, *draft.warnings]
    if language != writer.language:
        written = _translated(written, writer, language)
        warnings.append(
            tr(
                "The model translated this from {language} after it was checked.",
                language=language_name(writer.language),
            )
        )
    return Summary(
        tuple(written),
        draft.notes,
        strategy,
        min(draft.words_read, total),
        total,
        language=language,
        program="\n\n".join(draft.programs),
        failures=draft.failures,
        warnings=tuple(warnings),
        seconds=round(draft.seconds, 2),
        tokens=draft.tokens,
    )


def _own_text(document: Document) -> Document:
    """Without its contents page, comments, headers and footers, or what is struck out."""

    def standing(block: Block) -> tuple[Sentence, ...]:
        return tuple(dataclasses.replace(each, text=text) for each in block.sentences if (text := live(each.text)))

    blocks = (block for block in document.blocks if block.kind not in ("contents", "comment", "margin"))
    return dataclasses.replace(
        document, blocks=tuple(dataclasses.replace(each, sentences=standing(each)) for each in blocks)
    )


def _finish(strategy: Strategy, document: Document, drafts: Drafts) -> None:
    """Takes the draft to its end, saving it after each step."""
    draft, job, model = strategy.draft, strategy.writer.job, strategy.writer.model

    def meter() -> tuple[float, int]:
        return time.monotonic(), model.usage.prompt_tokens + model.usage.generated_tokens

    def save(since: tuple[float, int]) -> None:
        seconds, tokens = meter()
        draft.seconds += seconds - since[0]
        draft.tokens += tokens - since[1]
        drafts.save(draft)

    start = meter()
    if not draft.notes_done:
        for done, total in strategy.take_notes(document):
            save(start)
            job.report(tr("Taking notes"), done, total, dict(draft.notes))
            start = meter()  # The listener may have used the model.
        draft.notes_done = True
    if not draft.sentences and draft.notes:
        draft.sentences = strategy.write()
    if not draft.sentences:
        drafts.save(Draft())
        raise ModelError(
            tr("{name} wrote nothing that can be used. Try the default strategy or a larger model.", name=model.name)
        )
    save(start)


def _checked(notes: Mapping[str, str], writer: Writer) -> dict[str, str]:
    checked: dict[str, str] = {}
    for key, text in notes.items():
        name = plain_key(key).lower()
        if text.strip():
            checked[name] = f"{checked.get(name, '')}\n{text.strip()}".strip()
            if writer.model.count_tokens(checked[name]) > writer.chunk_tokens:
                raise InputError(
                    tr("The note {key} is too long for the model. Shorten it, or split it under two keys.", key=key)
                )
    if not any(map(count_words, checked.values())):
        raise InputError(tr("The notes are empty. Write at least one, or summarise without them."))
    return checked


def _with_evidence(text: str, draft: Draft, checker: ClaimChecker, sentences: list[Sentence]) -> SummarySentence:
    if positions := draft.evidence.get(text):
        return SummarySentence(text, True, 1.0, tuple(sentences[position] for position in positions))
    support = checker.check(text)
    evidence = tuple(sentences[position] for position in support.evidence if support.supported)
    return SummarySentence(text, support.supported, support.share, evidence)


def _translated(written: list[SummarySentence], writer: Writer, language: str) -> list[SummarySentence]:
    """Tokenisers cut some languages into three times as many pieces, hence the allowance."""
    requests = [
        writer.request("translate", 3 * count_words(s.text), text=s.text, language=language_name(language))
        for s in written
    ]
    replies = writer.generate_many(requests, tr("Translating"))
    return [
        dataclasses.replace(sentence, text=" ".join(whole_sentences(reply)) or sentence.text)
        for sentence, reply in zip(written, replies, strict=True)
    ]
