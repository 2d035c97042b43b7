"""A stored collection of documents, seen under one set of settings."""

from __future__ import annotations

import copy
import json
import logging
import os
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache, cached_property
from pathlib import Path
from typing import TypeVar

from citewell.engine.base.database import connect
from citewell.engine.base.errors import InputError, ModelError
from citewell.engine.base.files import printable
from citewell.engine.base.jobs import Job
from citewell.engine.base.runtime import load_embedder, load_english_reranker, load_reader, load_reranker
from citewell.engine.base.settings import Settings
from citewell.engine.base.store import key_of
from citewell.engine.documents.types import Document, Passage, Sentence
from citewell.engine.library.accounts import Meant, passages_for, report_meant
from citewell.engine.library.cut import Cut
from citewell.engine.library.folders import absolute
from citewell.engine.library.intake import Intake
from citewell.engine.library.keywords import single_terms
from citewell.engine.library.ranking import Ranked, rank
from citewell.engine.library.reranking import is_english
from citewell.engine.library.schema import MIGRATIONS
from citewell.engine.library.shelf import Shelf, encoding_of
from citewell.engine.library.statements import Statements
from citewell.engine.library.steering import impersonal, known_as, steer
from citewell.engine.library.types import AddReport, DocumentInfo, DocumentState, Hit, Query, Skipped, Source
from citewell.engine.library.writing import writing
from citewell.engine.text.accounts import sought
from citewell.engine.text.decoding import known_encoding
from citewell.engine.text.language import content_stems, detect_language
from citewell.models.interface import Embedder, Reader, Reranker
from citewell.resources.messages import tr

DATABASE = "library.sqlite"
_Encoder = TypeVar("_Encoder")


class Library:
    """Safe beside other processes, and against a kill at any moment. Use it from one thread at a time."""

    def __init__(self, folder: Path, name: str, settings: Settings) -> None:
        self.folder, self.settings = folder, settings
        self._db = connect(folder / DATABASE, MIGRATIONS)
        self._shelf = Shelf(self._db)
        self._owns_connection = True
        self._statements_read: dict[int, Statements] = {}
        if not self._db.execute("SELECT 1 FROM about").fetchone():
            self._db.execute("INSERT INTO about VALUES (?)", (printable(name),))
        self.name: str = self._db.execute("SELECT name FROM about").fetchone()[0]

    def __enter__(self) -> Library:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def close(self) -> None:
        if self._owns_connection:
            self._db.close()

    def using(self, settings: Settings, *, job: Job | None = None, embed: bool = True) -> Library:
        """The same documents under other settings, indexed if need be. It lasts as long as this one is open."""
        other = copy.copy(self)
        other.settings, other._owns_connection = settings, False
        vars(other).pop("_cut", None)
        other._cut.catch_up(job)
        if embed and settings.keyword_weight < 1:
            other.embed_pending(job=job)
        return other

    @cached_property
    def _cut(self) -> Cut:
        return Cut(self._db, self.folder, self.settings, self._optional(load_embedder))

    def reranker_for(self, language: str, texts: Sequence[str]) -> Reranker | None:
        """An English-only reranker is quicker and sharper on English, and would make other languages worse."""
        english = is_english(language, texts)
        reranker = (self._optional(load_english_reranker) if english else None) or self._optional(load_reranker)
        return reranker if reranker and (english or reranker.multilingual) else None

    @property
    def embedder(self) -> Embedder | None:
        return self._cut.embedder

    @property
    def reader(self) -> Reader | None:
        return self._optional(load_reader)

    def add(
        self,
        paths: Iterable[Path | str],
        *,
        job: Job | None = None,
        passwords: Mapping[Path, str] | Mapping[str, str] | None = None,
        retry: bool = True,
        exclude: Iterable[Path | str] = (),
        encoding: str | None = None,
    ) -> AddReport:
        """Reads files and folders, so that they can be asked; `embed_pending` then adds their vectors.

        A file that was set aside is tried again when it is named itself, unless `retry` is false.
        `encoding` overrules the guess for text files, and is remembered.
        """
        targets = [absolute(path) for path in paths]
        for (ignored,) in self._db.execute("SELECT path FROM ignored").fetchall():
            if any(Path(ignored).is_relative_to(target) for target in targets):
                self._db.execute("DELETE FROM ignored WHERE path = ?", (ignored,))
        return self._take_in(targets, job, passwords or {}, retry, exclude, known_encoding(encoding))

    def rescan(self, *, job: Job | None = None) -> AddReport:
        """Follows the watched folders, and reads again any other document that has changed.

        A missing file outside them is kept, since its drive may just be unplugged.
        """
        places = [*self.watched(), *(Path(row["path"]) for row in self._shelf.rows())]
        return self._take_in([place for place in places if place.exists()], job, {}, False, ())

    def embed_pending(self, *, job: Job | None = None, wait: bool = True) -> None:
        with writing(self.folder):
            self._cut.catch_up(job)
            self._cut.embed_pending(job or Job(), wait)

    def watch(self, folder: Path | str) -> None:
        if not Path(folder).is_dir():
            raise InputError(tr("{folder}: is not a folder. Only folders can be watched.", folder=folder))
        if printable(absolute(folder)) != str(absolute(folder)):
            raise InputError(tr("{folder}: its name is not valid Unicode. Rename it.", folder=printable(folder)))
        self._db.execute("INSERT OR IGNORE INTO watched VALUES (?)", (str(absolute(folder)),))

    def unwatch(self, folder: Path | str) -> None:
        self._db.execute("DELETE FROM watched WHERE folder = ?", (printable(absolute(folder)),))

    def watched(self) -> list[Path]:
        return [Path(folder) for (folder,) in self._db.execute("SELECT folder FROM watched ORDER BY folder")]

    def remove(self, file: Path | str) -> list[str]:
        """Forgets a document or a skipped file, or those of a folder, and gives their names. The files stay on disk."""
        skipped = [path for path in self._shelf.refusals() if Path(path).is_relative_to(printable(absolute(file)))]
        found = self._matching(file, required=not skipped)
        if len(found) > 1 and not all(Path(path).is_relative_to(absolute(file)) for path in found.values()):
            raise InputError(
                tr(
                    "{file}: several documents have this name. Give one's path: {paths}",
                    file=file,
                    paths=", ".join(found.values()),
                )
            )
        self.unwatch(file)
        self._shelf.replace_refusals([absolute(file)], {})
        for path in (*found.values(), *skipped):
            self._shelf.delete(path)
            self._db.execute("INSERT OR IGNORE INTO ignored VALUES (?)", (path,))  # Or a watch would bring it back.
        self._shelf.sweep()
        return [Path(path).name for path in found.values() or skipped]

    def documents(self, only: Iterable[Path | str] = ()) -> list[DocumentInfo]:
        self._cut.catch_up()
        chosen, pending = self._chosen(only), self._cut.pending()
        failure = (
            self._cut.failure()
            if self._cut.embedder
            else tr("The embedder {name} is not installed.", name=self.settings.embedder)
        )
        states = self._db.execute("SELECT document, state, count(*) FROM pages GROUP BY document, state")
        pages: dict[int, Counter[str]] = {}
        for document, page_state, count in states:
            pages.setdefault(document, Counter())[page_state] = count
        infos = []
        for row in self._shelf.rows():
            state: DocumentState = "ready"
            reason = " ".join(json.loads(row["warnings"]))
            if row["problem"]:
                state, reason = "set aside", row["problem"]
            elif row["id"] in pending:
                state, reason = ("vectors failed", failure) if failure else ("vectors pending", reason)
            counts = pages.get(row["id"], Counter())
            page_counts = counts.total(), counts["scanned"], counts["unreadable"]
            infos.append(
                DocumentInfo(
                    row["id"],
                    row["file"],
                    row["path"],
                    row["title"],
                    *page_counts,
                    state,
                    reason,
                    encoding_of(row["reader"]),
                )
            )
        return [info for info in infos if not chosen or info.id in chosen]

    def skipped(self) -> list[Skipped]:
        """The files that were offered and not read, while they are still there."""
        refused = [skipped for skipped, _ in self._shelf.refusals().values()]
        return [each for each in refused if os.path.lexists(each.path) or "\ufffd" in each.path]

    def document(self, identity: int) -> Document:
        return self._shelf.document(identity)

    def language(self) -> str:
        """The commonest among its documents."""
        return next(iter(Counter(row["language"] for row in self._shelf.rows()).most_common(1)), ("en",))[0]

    def fingerprint(self, only: Iterable[Path | str] = ()) -> str:
        """Changes whenever a document's name, content or reading does. `only` limits it to some documents."""
        chosen = self._chosen(only)
        rows = [row for row in self._shelf.rows() if not chosen or row["id"] in chosen]
        return key_of([(row["file"], row["digest"], row["reader"], row["problem"]) for row in rows])

    def for_language(self, language: str, job: Job | None = None) -> Library:
        """Where no document is in the language, these documents under an embedder trained on translations."""
        self._cut.catch_up()
        settings, known = self.settings, self._cut.languages()
        if language in known or settings.bridge_embedder in ("none", settings.embedder) or settings.keyword_weight == 1:
            return self
        bridged = settings.changed(embedder=settings.bridge_embedder)
        if not self._cut.has_vectors() or self._cut.pending() or not self._optional(lambda _: load_embedder(bridged)):
            return self
        return self.using(bridged, job=job)

    def search(self, query: str | Query, top: int = 5, only: Iterable[Path | str] = ()) -> list[Hit]:
        """The best passages. `only` limits them to some documents, by name or path."""
        if isinstance(query, str):
            query = Query(query, detect_language(query, self.language()))
        cut = self.for_language(query.language)._cut
        rows = {row["id"]: row for row in self._shelf.rows()}
        ranked = rank(query, cut, self._names(), self._chosen(only), self.settings, self.reranker_for)
        if ranked and (wanted := sought(query.text)) and (meant := self.statements_meant(query.text, query, only)):
            # Search finds the discussion of a figure sooner than the statement that holds it.
            best = max((found.relevance for found in ranked if found.relevance is not None), default=None)
            ranked[:0] = [Ranked(meant.document, each, ranked[0].score, best) for each in passages_for(wanted, meant)]
        hits = []
        for found in [found for found in ranked if found.document in rows][:top]:
            file, path = rows[found.document]["file"], rows[found.document]["path"]
            for number in self._likeliest_pages(found.document, found.passage, query):
                label = self._shelf.page(found.document, number).label
                hits.append(Hit(file, number, found.score, found.passage, found.document, path, label, found.relevance))
        return hits[:top]

    def statements_meant(self, question: str, query: Query, only: Iterable[Path | str] = ()) -> Meant | None:
        """Of the one report that the question, or else its conversation, can be about."""
        return report_meant(question, query, self._names(), self._chosen(only), self._statements)

    def texts_with_keywords(self, query: Query, top: int) -> list[str]:
        """The best passages by keyword alone, which takes no encoder."""
        self._cut.catch_up()
        keywords = self._cut.keywords
        ranked = keywords.search(single_terms(keywords.terms(query.text, query.language, self._cut.languages())), top)
        passages = self._cut.passages(ranked)
        return [passages[identity][1].headed_text for identity in ranked if identity in passages]

    def has_term(self, word_stem: str) -> bool:
        return self._cut.keywords.frequency(word_stem) > 0

    def without_document_name(self, query: Query) -> str:
        """The question, less the words that only say which document is meant."""
        return steer(query.text, query.language, self._names()).without_name(query.text)

    def impersonal(self, query: Query, only: Iterable[Path | str] = ()) -> tuple[Query, list[str]]:
        """The question as the report that it names would put it, and that report's paths, if it names one."""
        chosen = self._chosen(only)
        eligible = {identity: name for identity, name in self._names().items() if not chosen or identity in chosen}
        text, meant = impersonal(query.text, query.language, eligible)
        return Query(text, query.language), [row["path"] for row in self._shelf.rows() if row["id"] in meant]

    def source(
        self, document_id: int, sentences: Sequence[Sentence], headings: Sequence[str] = (), page: int | None = None
    ) -> Source:
        """Quotes the first sentence, and those that follow it directly, on its main page or on `page`."""
        return self._shelf.source(document_id, sentences, headings, page)

    def _statements(self, identity: int) -> Statements:
        if identity not in self._statements_read:
            self._statements_read[identity] = Statements(self.document(identity), self.language())
        return self._statements_read[identity]

    def _names(self) -> dict[int, str]:
        return {row["id"]: known_as(row["path"], row["title"]) for row in self._shelf.rows()}

    def _likeliest_pages(self, document: int, passage: Passage, query: Query) -> list[int]:
        """The page of the sentence that fits best. When it crosses a break, both, led by the half that fits."""
        pages = {span.page for sentence in passage.sentences for span in sentence.spans}
        if len(pages) == 1:
            return [*pages]
        asked = set(content_stems(query.text, query.language))

        def fit(text: str) -> int:
            return len(asked.intersection(content_stems(text, query.language)))

        best = max(passage.sentences, key=lambda sentence: fit(sentence.text))
        halves = dict.fromkeys(span.page for span in best.spans)
        return sorted(halves, key=lambda page: -fit(self.source(document, [best], page=page).quote))

    def _take_in(
        self,
        paths: Sequence[Path],
        job: Job | None,
        passwords: Mapping,
        retry: bool,
        exclude: Iterable[Path | str],
        encoding: str | None = None,
    ) -> AddReport:
        ignored = {path for (path,) in self._db.execute("SELECT path FROM ignored")} | {
            str(absolute(path)) for path in exclude
        }
        passwords = {absolute(path): password for path, password in passwords.items()}
        with writing(self.folder):
            intake = Intake(
                self._shelf, job or Job(), lambda: self._cut.catch_up(), ignored, retry, passwords, encoding
            )
            report = intake.run(paths)
            if report.added or report.removed:
                self._shelf.sweep()
        return report

    def _matching(self, name: Path | str, required: bool = True) -> dict[int, str]:
        rows, target = self._shelf.rows(), absolute(name)
        found = [row for row in rows if Path(row["path"]).is_relative_to(target)]
        found = found or [row for row in rows if row["file"].casefold() == str(name).casefold()]
        if required and not found:
            held = ", ".join(row["file"] for row in rows[:20]) or tr("nothing")
            raise InputError(tr("{name}: is not in this library. It holds: {held}.", name=name, held=held))
        return {row["id"]: row["path"] for row in found}

    def _chosen(self, only: Iterable[Path | str]) -> set[int]:
        return {identity for name in only for identity in self._matching(name)}

    def _optional(self, load: Callable[[Settings], _Encoder]) -> _Encoder | None:
        """Search goes on without an encoder that is not installed, and says so."""
        try:
            return load(self.settings)
        except ModelError as error:
            _warn_once(tr("{error} Going on without it.", error=error))
            return None


@cache
def _warn_once(message: str) -> None:
    logging.getLogger("citewell").warning(message)
