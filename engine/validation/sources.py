"""The documents that a run reads: where they are, and planted copies that stand in for one of them."""

import dataclasses
import functools
import glob
import re
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path

from citewell.engine.base.errors import InputError
from citewell.engine.base.files import file_digest
from citewell.engine.base.jobs import Job
from citewell.engine.base.settings import Settings
from citewell.engine.base.store import key_of
from citewell.engine.judging.sources import same_file
from citewell.engine.library.api import Library, open_library
from citewell.engine.validation.chatbots import Chatbot, Question
from citewell.engine.validation.types import Output, TestCase
from citewell.resources.messages import tr

_MOST_NAMED = 5


def documents_for(book: str | Path, docs: Sequence[str | Path] = (), library: str | None = None) -> list[Path]:
    """The paths given or, with no library either, the `docs` folder beside the workbook."""
    if docs or library:
        return [Path(docs)] if isinstance(docs, str | Path) and docs else [Path(path) for path in docs]
    beside = Path(book).parent / "docs"
    if not beside.is_dir():
        raise InputError(
            tr(
                "{book}: there is no docs folder beside it. Say where the documents are "
                "(--docs PATH or --library NAME; --rescore and --chatbot FILE.py:NAME need none).",
                book=book,
            )
        )
    return [beside]


def open_documents(
    book: Path,
    cases: Sequence[TestCase],
    settings: Settings,
    docs: Sequence[str | Path],
    library: str | None,
    job: Job,
    *,
    embed: bool = True,
) -> Library:
    """Leaves out the workbook, whose true answers a chatbot could read, and the planted copies."""
    copies = book.parent.glob(f"{glob.escape(book.stem)} (results *){book.suffix}")
    left_out = [book, *copies, *(Path(case.document) for case in cases if case.document)]
    paths = documents_for(book, docs, library)
    opened = open_library(settings, docs=paths, library=library, job=job, embed=embed, exclude=left_out)
    if library and not embed:
        opened.rescan(job=job)
    documents = opened.documents()
    others = [Path(each.path) for each in documents if not _is_copy_of(book, Path(each.path))]
    if len(others) == len(documents):
        return opened
    # The library is the user's, so it stays as it is, and the run reads its other documents.
    opened.close()
    if not (others := [path for path in others if path.is_file()]):
        raise InputError(tr("{book}: it is the only document, and cannot be its own source. Add others.", book=book))
    return open_library(settings, docs=others, job=job, embed=embed)


def documents_if_any(
    book: Path, cases: Sequence[TestCase], settings: Settings, docs: Sequence[str | Path], library: str | None, job: Job
) -> AbstractContextManager[Library | None]:
    """For checking another chatbot's claims, which can also go on without documents."""
    if docs or library or any((book.parent / "docs").glob("[!.]*")):
        return open_documents(book, cases, settings, docs, library, job)
    return nullcontext()


def _is_copy_of(book: Path, document: Path) -> bool:
    name = rf"{re.escape(book.stem)}(?: \(results \d+\))?{re.escape(book.suffix)}"
    if re.fullmatch(name, document.name, re.IGNORECASE):
        return True
    is_comparable = document.suffix == book.suffix and document.is_file() and book.is_file()
    return is_comparable and file_digest(document) == file_digest(book)


def absent_files(cases: Sequence[TestCase], library: Library) -> list[str]:
    """A note on true files that the library lacks, since their rows can only fail."""
    held = [document.file for document in library.documents() if document.state != "set aside"]
    named = dict.fromkeys(file for case in cases for file in case.files)
    absent = [file for file in named if not any(same_file(file, other) for other in held)]
    if not absent:
        return []
    files = ", ".join(absent[:_MOST_NAMED]) + ", …" * (len(absent) > _MOST_NAMED)
    return [
        tr("The tests name files that are not among the documents ({count}): {files}.", count=len(absent), files=files)
    ]


def chatbots_for(library: Library, make: Callable[[Library], Chatbot]) -> Callable[[TestCase], Chatbot]:
    """Gives each case its chatbot: the usual one, or one whose library holds the case's planted copy."""
    usual = make(library)

    @functools.cache
    def planted(copy: Path, true_files: tuple[str, ...]) -> Chatbot:
        if not copy.is_file():
            raise InputError(tr("test_document names {copy}, which does not exist. Mend the path.", copy=copy))
        return _Planted(usual, library, make, copy, true_files)

    return lambda case: planted(Path(case.document), case.files) if case.document else usual


class _Planted:
    def __init__(
        self, usual: Chatbot, library: Library, make: Callable[[Library], Chatbot], copy: Path, files: tuple[str, ...]
    ) -> None:
        documents = library.documents()
        alike = (each for name in (copy.name, copy.stem, *files) for each in documents if same_file(name, each.file))
        original = next(alike, None)
        self._paths = [each.path for each in documents if each is not original and Path(each.path).is_file()]
        self._copy, self._cited_as = copy, original.file if original else copy.name
        self._settings, self._make = library.settings, make
        self.batch = usual.batch
        self.key = usual.key and key_of(usual.key, file_digest(copy), copy.name, self._cited_as)

    def answer(self, questions: Sequence[Question], job: Job) -> list[Output]:
        with open_library(self._settings, docs=[*self._paths, self._copy], job=job) as library:
            if not any(each.file == self._copy.name and each.state != "set aside" for each in library.documents()):
                return [Output(error=tr("the planted copy {_copy} could not be read.", _copy=self._copy))] * len(
                    questions
                )
            outputs = self._make(library).answer(questions, job)
        return [
            dataclasses.replace(
                output,
                file=self._renamed(output.file),
                sources=tuple(each._replace(file=self._renamed(each.file)) for each in output.sources),
                retrieved=tuple((self._renamed(file), page) for file, page in output.retrieved),
            )
            for output in outputs
        ]

    def _renamed(self, file: str) -> str:
        return self._cited_as if file == self._copy.name else file
