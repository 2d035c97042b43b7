"""A stored collection of documents, seen under one set of settings."""

from __future__ import annotations

import copy
import logging
import os
import sqlite3
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cache, cached_property, partial
from pathlib import Path
from typing import TypeVar

from citewell.engine.base.database import connect, damaged
from citewell.engine.base.errors import InputError, ModelError
from citewell.engine.base.files import printable
from citewell.engine.base.jobs import Job
from citewell.engine.base.runtime import load_embedder, load_english_reranker, load_reader, load_reranker
from citewell.engine.base.settings import Settings
from citewell.engine.base.store import key_of
from citewell.engine.documents.types import Document, Passage, Sentence
from citewell.engine.library.cards import OPENING_LENGTH, Card
from citewell.engine.library.cut import Cut
from citewell.engine.library.erasing import erase_caches_of, remove_documents, scrub
from citewell.engine.library.folders import absolute, stamp_of
from citewell.engine.library.intake import Intake, on_disk
from citewell.engine.library.inventory import INVENTORY, damage_message, save_inventory
from citewell.engine.library.keywords import single_terms
from citewell.engine.library.naming import Named, named_in
from citewell.engine.library.places import DATABASE
from citewell.engine.library.ranking import rank
from citewell.engine.library.reranking import is_english
from citewell.engine.library.schema import MIGRATIONS
from citewell.engine.library.shelf import Shelf, decoded, encoding_of
from citewell.engine.library.types import AddReport, DocumentInfo, DocumentState, Hit, Query, Skipped, Source
from citewell.engine.library.unlocking import as_unlocked, unlock, with_unlocked, working_folder
from citewell.engine.library.writing import writing
from citewell.engine.text.decoding import known_encoding
from citewell.engine.text.language import content_stems, detect_language, stem
from citewell.models.interface import Embedder, Reader, Reranker
from citewell.resources.messages import tr

_Encoder = TypeVar("_Encoder")


class Library:
    """Safe beside other processes, and against a kill at any moment. Use it from one thread at a time."""

    def __init__(self, folder: Path, name: str, settings: Settings) -> None:
        self.settings, self._home = settings, folder
        self.folder = folder
        """For files derived from the documents, which are deleted whenever one is removed. See `in_memory`."""
        self._db = self._stored = connect(folder / DATABASE, MIGRATIONS, damage_message(name))
        self._shelf = Shelf(self._db)
        self._owns_connection = True
        self._cards: dict[int, Card] = {}
        try:
            self.name = _name(self._stored, folder, name)
            self._take_in_unlocked()
        except BaseException:
            self.close()
            raise

    @property
    def in_memory(self) -> bool:
        """Whether a password has opened one of its files. In `folder`, only `database.connect` can then write."""
        return self.folder != self._home

    def __enter__(self) -> Library:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def close(self) -> None:
        if self._owns_connection:
            self._db.close()
            self._stored.close()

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
        store_text: bool = False,
        exact: bool = False,
    ) -> AddReport:
        """Reads files and folders, so that they can be asked; `embed_pending` then adds their vectors.

        A file that was set aside is tried again when it is named itself, unless `retry` is false.
        `encoding` overrules the guess for text files, and is remembered.
        What `passwords` open is held in memory, unless `store_text` is true.
        With `exact`, a folder's missing files are dropped even where its drive may just not be mounted.
        """
        targets, shelf = [absolute(path) for path in paths], Shelf(self._stored)
        for (ignored,) in self._stored.execute("SELECT path FROM ignored").fetchall():
            if any(Path(ignored).is_relative_to(target) for target in targets):
                self._stored.execute("DELETE FROM ignored WHERE path = ?", (ignored,))
        for path in shelf.unasked() if store_text else ():
            if any(map(Path(path).is_relative_to, targets)):
                shelf.consent(path)
        if not store_text:
            unlock(passwords or {})
        stored = {absolute(path): word for path, word in (passwords or {}).items() if store_text}
        return self._take_in(targets, job, exclude, retry, stored, known_encoding(encoding), exact)

    def rescan(self, *, job: Job | None = None) -> AddReport:
        """Follows the watched folders, and reads again any other document that has changed.

        A missing file outside them is kept, since its drive may just be unplugged.
        """
        places = [*self.watched(), *(row["path"] for row in Shelf(self._stored).rows()), *self.locked()]
        return self._take_in([Path(place) for place in places if stamp_of(place)], job, ())

    def embed_pending(self, *, job: Job | None = None, wait: bool = True) -> None:
        def embed(cut: Cut) -> None:
            cut.catch_up(job)
            cut.embed_pending(job or Job(), wait)

        with writing(self._home):
            embed(self._stored_cut())
        if self.in_memory:
            self._take_in_unlocked(job)
            embed(self._cut)

    def watch(self, folder: Path | str) -> None:
        if not Path(folder).is_dir():
            raise InputError(tr("{folder}: is not a folder. Only folders can be watched.", folder=folder))
        if printable(absolute(folder)) != str(absolute(folder)):
            raise InputError(tr("{folder}: its name is not valid Unicode. Rename it.", folder=printable(folder)))
        self._stored.execute("INSERT OR IGNORE INTO watched VALUES (?)", (str(absolute(folder)),))
        save_inventory(self._home, self._stored)

    def unwatch(self, folder: Path | str) -> None:
        Shelf(self._stored).remove((), [folder])
        save_inventory(self._home, self._stored)

    def watched(self) -> list[Path]:
        return Shelf(self._stored).watched()

    def remove(self, file: Path | str) -> list[str]:
        """Forgets a document or a skipped file, or those of a folder, and gives their names. The files stay on disk."""
        removed = remove_documents(self._home, [file])
        self._take_in_unlocked()
        return [Path(path).name for path in removed]

    def locked(self) -> list[str]:
        """The paths of the protected files whose text is not stored, be they open in memory or not."""
        return Shelf(self._stored).locked()

    def unasked(self) -> set[str]:
        """The paths of the protected files whose text an earlier version stored without asking."""
        return Shelf(self._stored).unasked()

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
        unlocked, unasked = self._unlocked(), self.unasked()
        infos = []
        for row in (row for row in self._shelf.rows() if not chosen or row["id"] in chosen):
            state: DocumentState = "ready"
            reason = " ".join(decoded(self._db, row["warnings"]))
            if row["problem"]:
                state, reason = "set aside", row["problem"]
            elif row["id"] in pending:
                state, reason = ("vectors failed", failure) if failure else ("vectors pending", reason)
            counts = pages.get(row["id"], Counter())
            info = DocumentInfo(
                row["id"],
                row["file"],
                row["path"],
                row["title"],
                *(counts.total(), counts["scanned"], counts["unreadable"]),
                state,
                reason,
                encoding_of(row["reader"]),
                on_disk(row),
                "in memory" if row["path"] in unlocked else "unasked" if row["path"] in unasked else "",
            )
            infos.append(info if row["problem"] else replace(info, reason=f"{info.staleness} {reason}".strip()))
        return infos

    def skipped(self) -> list[Skipped]:
        """The files that were offered and not read, while they are still there."""
        outcomes = [as_unlocked(skipped) for skipped, _ in Shelf(self._stored).refusals().values()]
        refused = [each for each in outcomes if isinstance(each, Skipped)]
        return [each for each in refused if os.path.lexists(each.path) or "\ufffd" in each.path]

    def document(self, identity: int) -> Document:
        return self._shelf.document(identity)

    def language(self, path: str = "") -> str:
        """That of the document at `path`, or else of most documents."""
        languages = Counter(row["language"] for row in self._shelf.rows() if path in ("", row["path"]))
        return next(iter(languages.most_common(1)), ("en",))[0]

    def fingerprint(self, only: Iterable[Path | str] = ()) -> str:
        """Changes whenever a document's name, content, reading or presence does. `only` limits it to some documents."""
        chosen = self._chosen(only)
        rows = [row for row in self._shelf.rows() if not chosen or row["id"] in chosen]
        return key_of([(row["file"], row["digest"], row["reader"], row["problem"], on_disk(row)) for row in rows])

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
        ranked = rank(
            query, cut, self.named(query, only), rows.keys(), self._chosen(only), self.settings, self.reranker_for
        )
        hits = []
        for found in [found for found in ranked if found.document in rows][:top]:
            file, path = rows[found.document]["file"], rows[found.document]["path"]
            for number in self._likeliest_pages(found.document, found.passage, query):
                label = self._shelf.page(found.document, number).label
                hits.append(Hit(file, number, found.score, found.passage, found.document, path, label, found.relevance))
        return hits[:top]

    def cards(self, only: Iterable[Path | str] = ()) -> list[Card]:
        """Of the documents that could be read."""
        chosen = self._chosen(only)
        rows = [row for row in self._shelf.rows() if not row["problem"] and (not chosen or row["id"] in chosen)]
        for row in (row for row in rows if row["id"] not in self._cards):
            opening = self._shelf.page(row["id"], 1).text[:OPENING_LENGTH]
            self._cards[row["id"]] = Card(row["id"], row["path"], row["title"], opening)
        return [self._cards[row["id"]] for row in rows]

    def named(self, query: Query, only: Iterable[Path | str] = ()) -> Named:
        """The documents that the question names, or else its conversation."""
        cards, holders = self.cards(only), partial(self.documents_with, language=query.language)
        named = named_in(query.text, query.language, cards, holders)
        return (
            named if named.documents or not query.context else named_in(query.context, query.language, cards, holders)
        )

    def documents_with(self, word: str, language: str) -> set[int]:
        self._cut.catch_up()
        return self._cut.keywords.documents_with([stem(word, each) for each in {language, *self._cut.languages()}])

    def texts_with_keywords(self, query: Query, top: int) -> list[str]:
        """The best passages by keyword alone, which takes no encoder."""
        self._cut.catch_up()
        keywords = self._cut.keywords
        ranked = keywords.search(single_terms(keywords.terms(query.text, query.language, self._cut.languages())), top)
        passages = self._cut.passages(ranked)
        return [passages[identity][1].headed_text for identity in ranked if identity in passages]

    def has_term(self, word_stem: str) -> bool:
        return self._cut.keywords.frequency(word_stem) > 0

    def source(
        self, document_id: int, sentences: Sequence[Sentence], headings: Sequence[str] = (), page: int | None = None
    ) -> Source:
        """Quotes the first sentence, and those that follow it directly, on its main page or on `page`."""
        return self._shelf.source(document_id, sentences, headings, page)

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
        exclude: Iterable[Path | str],
        retry: bool = False,
        passwords: Mapping[Path, str] | None = None,
        encoding: str | None = None,
        exact: bool = False,
    ) -> AddReport:
        shelf, cut, held = Shelf(self._stored), cache(self._stored_cut), () if retry else self._unlocked()
        ignored = {path for (path,) in self._stored.execute("SELECT path FROM ignored")}
        ignored |= {str(absolute(path)) for path in exclude}
        intake = Intake(shelf, job or Job(), lambda: cut().catch_up(), ignored, retry, passwords or {}, encoding, exact)
        with writing(self._home):
            try:
                report = intake.run(paths)
            finally:
                save_inventory(self._home, self._stored)
                if intake.dropped:
                    scrub(self._home)
                    erase_caches_of(intake.dropped, in_use=self._home)
            if report.added:
                shelf.sweep()
        self._take_in_unlocked(job)
        return with_unlocked(report, held)

    def _take_in_unlocked(self, job: Job | None = None) -> None:
        folder = working_folder(self._home, self._stored, job)
        if folder != self.folder:
            self.folder = folder
            self._db = connect(folder / DATABASE, MIGRATIONS) if self.in_memory else self._stored
            self._shelf, self._cards = Shelf(self._db), {}
            vars(self).pop("_cut", None)

    def _unlocked(self) -> set[str]:
        return {row["path"] for row in self._shelf.rows()}.intersection(self.locked()) if self.in_memory else set()

    def _stored_cut(self) -> Cut:
        return Cut(self._stored, self._home, self.settings, self.embedder) if self.in_memory else self._cut

    def _chosen(self, only: Iterable[Path | str]) -> set[int]:
        return {row["id"] for name in only for row in self._shelf.matching(name)}

    def _optional(self, load: Callable[[Settings], _Encoder]) -> _Encoder | None:
        """Search goes on without an encoder that is not installed, and says so."""
        try:
            return load(self.settings)
        except ModelError as error:
            warn_once(tr("{error} Going on without it.", error=error))
            return None


def _name(connection: sqlite3.Connection, folder: Path, name: str) -> str:
    """That of the library, which is given `name` if it is new."""
    has_inventory = (folder / INVENTORY).exists()
    if not connection.execute("SELECT 1 FROM about").fetchone():
        if has_inventory:  # The file has been emptied.
            raise damaged(connection)
        connection.execute("INSERT INTO about VALUES (?)", (printable(name),))
    if not has_inventory:
        save_inventory(folder, connection)
    return str(connection.execute("SELECT name FROM about").fetchone()[0])


@cache
def warn_once(message: str) -> None:
    logging.getLogger("citewell").warning(message)
