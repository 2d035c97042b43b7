"""Summarising files: one, or several under each strategy."""

from __future__ import annotations

import dataclasses
from collections.abc import Mapping, Sequence
from pathlib import Path

from citewell.engine.base.errors import InputError, ModelError
from citewell.engine.base.jobs import Job
from citewell.engine.base.outputs import check_outputs
from citewell.engine.base.runtime import load_embedder, load_entailer, load_model, model_writes_well
from citewell.engine.base.settings import Settings, resolve_settings
from citewell.engine.documents.errors import NeedsPassword, UnreadableDocument
from citewell.engine.documents.reader import SUFFIXES, read_document
from citewell.engine.documents.types import Document, Sentence
from citewell.engine.library.types import Source
from citewell.engine.summaries.chart import check_chart_path, draw_chart
from citewell.engine.summaries.export import export
from citewell.engine.summaries.rouge import rouge
from citewell.engine.summaries.summarizer import check_request, summarize_document
from citewell.engine.summaries.types import DEFAULT_WORDS, STRATEGIES, Comparison, Summary
from citewell.models.interface import Embedder
from citewell.resources.messages import tr

__all__ = ["compare", "export", "summarize"]

_REFERENCE_MARKS = (".abstract", ".reference", ".summary")


def summarize(
    file: str | Path,
    *,
    strategy: str = "default",
    words: int = DEFAULT_WORDS,
    focus: str = "",
    reference: str | Path | None = None,
    notes: Mapping[str, str] | None = None,
    language: str | None = None,
    password: str | None = None,
    fresh: bool = False,
    docs: Sequence[str | Path] = (),
    library: str | None = None,
    settings: Settings | str | Path | None = None,
    model: str | None = None,
    job: Job | None = None,
) -> Summary:
    """Summarises a file in about `words` words; `reference` is a file to score it against.

    `focus` says what or whom it is for. With `docs` or `library`, `file` is the name of one of their documents.
    After each chunk the job reports the notes so far, a dict, as its item. Edited `notes` take
    the place of the saved ones, and the run goes on from where it was stopped or ended.
    """
    focus = " ".join(focus.split())
    check_request(strategy, words, language, focus)
    settings, job, path = resolve_settings(settings, model=model), job or Job(), Path(file).absolute()
    if path.is_dir():
        raise InputError(
            tr("{path}: is a folder. Name one file, or compare the strategies over the folder.", path=path)
        )
    job.report(tr("Reading"))
    if docs or library:
        path, document = _from_library(file, docs, library, password, settings, job)
    else:
        document = read_document(path, password, job.cancel)
    true_summary = _reference_text(Path(reference)) if reference else None
    try:
        entailer = load_entailer(settings)
    except ModelError as error:
        warning = tr("{error} Sentences were checked by their words alone.", error=error)
        entailer, document = None, dataclasses.replace(document, warnings=(*document.warnings, warning))
    summary = summarize_document(
        document,
        load_model(settings),
        words,
        language,
        strategy=strategy,
        notes=notes,
        fresh=fresh,
        job=job,
        focus=focus,
        entailer=entailer,
        embedder=_embedder(settings) if strategy == "default" else None,
        knows=lambda code: model_writes_well(settings, code),
    )
    if not summary.sentences:
        raise UnreadableDocument(path, tr("holds no words to summarise. Check that it is the right file."))
    sentences = tuple(
        dataclasses.replace(sentence, sources=tuple(_source(path, document, found) for found in sentence.evidence))
        for sentence in summary.sentences
    )
    return dataclasses.replace(
        summary,
        sentences=sentences,
        file=path.name,
        path=str(path),
        rouge=rouge("\n".join(s.text for s in sentences), true_summary) if true_summary else None,
        settings=settings.to_dict(),
    )


def compare(
    path: str | Path,
    *,
    strategies: Sequence[str] = tuple(STRATEGIES),
    words: int = DEFAULT_WORDS,
    reference: str | Path | None = None,
    chart: str | Path | None = None,
    password: str | None = None,
    fresh: bool = False,
    settings: Settings | str | Path | None = None,
    model: str | None = None,
    job: Job | None = None,
) -> Comparison:
    """Runs each strategy over a file, or over a folder where NAME.abstract.txt is the reference of NAME.

    The job reports each finished `Summary` as its item.
    """
    strategies = list(dict.fromkeys(strategies)) or list(STRATEGIES)
    for strategy in strategies:
        check_request(strategy, words)
    if chart:
        check_chart_path(Path(chart))
        check_outputs([chart], [path, reference])
    path, settings, job = Path(path), resolve_settings(settings, model=model), job or Job()
    if reference and path.is_dir():
        raise InputError(
            tr("{path}: one reference cannot serve a folder. Put NAME.abstract.txt beside each document.", path=path)
        )
    articles = articles_in(path) if path.is_dir() else {path: Path(reference) if reference else None}
    summaries: list[Summary] = []
    skipped: dict[str, str] = {}
    for file, its_reference in articles.items():
        try:
            for strategy in strategies:
                total = (len(articles) - len(skipped)) * len(strategies)
                job.report(
                    tr("Summarising {name}: {strategy}", name=file.name, strategy=strategy), len(summaries), total
                )
                summary = summarize(
                    file,
                    strategy=strategy,
                    words=words,
                    reference=its_reference,
                    password=password,
                    fresh=fresh,
                    settings=settings,
                    job=job.quiet(),
                )
                summaries.append(summary)
                job.report(tr("Summarised"), len(summaries), total, summary)
        except UnreadableDocument as error:
            if len(skipped) + 1 == len(articles):
                raise
            skipped[file.name] = str(error)
    comparison = Comparison(tuple(summaries), skipped, str(Path(chart).absolute()) if chart else None)
    if chart:
        draw_chart(comparison, Path(chart))
    return comparison


def articles_in(folder: Path) -> dict[Path, Path | None]:
    """The documents directly in a folder, each with its reference if it has one."""
    files = sorted(f for f in folder.iterdir() if f.suffix.lower() in SUFFIXES and not f.name.startswith((".", "~$")))
    references = {f: Path(f.stem).stem for f in files if f.stem.lower().endswith(_REFERENCE_MARKS)}
    by_name = {name.lower(): file for file, name in references.items()}
    articles = {f: by_name.get(f.stem.lower()) or by_name.get(f.name.lower()) for f in files if f not in references}
    if not articles:
        raise InputError(tr("{folder}: holds no documents. Name the folder that they are directly in.", folder=folder))
    return articles


def _from_library(
    name: str | Path,
    docs: Sequence[str | Path],
    library: str | None,
    password: str | None,
    settings: Settings,
    job: Job,
) -> tuple[Path, Document]:
    from citewell.engine.library.api import open_library
    from citewell.engine.library.unlocking import unlock

    if password:
        unlock(password)
    with open_library(settings, docs=docs, library=library, job=job, embed=False) as opened:
        if library:
            opened.rescan(job=job)
        for locked in opened.skipped():
            if str(name) in (locked.file, locked.path) and locked.needs_password:
                raise NeedsPassword(locked.path, locked.reason)
        found, *others = opened.documents([name])
        if others:
            raise InputError(
                tr(
                    "{name}: names {count} documents. Give the full path, such as {path}.",
                    name=name,
                    count=len(others) + 1,
                    path=found.path,
                )
            )
        if found.state == "set aside":
            raise UnreadableDocument(Path(found.path), found.reason)
        document = opened.document(found.id)
        if found.staleness:
            document = dataclasses.replace(document, warnings=(found.staleness, *document.warnings))
        return Path(found.path), document


def _embedder(settings: Settings) -> Embedder | None:
    """Where it is not installed, words alone find the lines to read."""
    try:
        return load_embedder(settings)
    except ModelError:
        return None


def _reference_text(path: Path) -> str:
    return "\n".join(sentence.text for block in read_document(path).blocks for sentence in block.sentences)


def _source(path: Path, document: Document, sentence: Sentence) -> Source:
    page = document.pages[sentence.page - 1]
    span = max(sentence.spans, key=lambda span: span.end - span.start)
    quote = page.text[span.start : span.end]
    return Source(path.name, page.number, quote, str(path), page.label, sentence.place, page.estimated)
