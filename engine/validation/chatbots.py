"""What can be tested: our own chatbot, a search with no language model, or someone else's function."""

import asyncio
import contextlib
import dataclasses
import functools
import importlib.util
import inspect
import itertools
import sys
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple, Protocol

from citewell.engine.base.errors import Cancelled, InputError, PromptTooLong
from citewell.engine.base.files import file_digest
from citewell.engine.base.jobs import Job
from citewell.engine.base.runtime import is_on_a_server, load_model, model_fingerprint, parallel_requests
from citewell.engine.base.store import key_of
from citewell.engine.evidence.types import Answer, Turn
from citewell.engine.judging.pair import Citation
from citewell.engine.library.api import Library
from citewell.engine.spreadsheets.reading import Cell
from citewell.engine.validation import cells
from citewell.engine.validation.types import Output
from citewell.resources.messages import tr

Question = tuple[str, Sequence[Turn]]
_WITHOUT_EFFECT_ON_ANSWERS = ("model", "judge_model", "threads", "gpu_layers", "open_ideal", "max_attempts")


@dataclasses.dataclass(frozen=True)
class SessionTurn(Turn):
    """An earlier turn of a conversation that the chatbot keeps on its own side."""

    conversation: str | int = ""


class Chatbot(Protocol):
    batch: int
    """How many questions it answers best at once."""

    @property
    def key(self) -> str | None:
        """Changes whenever its answers might; None if they are not worth keeping."""

    def answer(self, questions: Sequence[Question], job: Job) -> list[Output]: ...


class OwnChatbot:
    """The same function that answers in chat, so what is validated is what the user gets."""

    def __init__(self, library: Library, fresh: bool = False) -> None:
        self.library, self.fresh = library, fresh
        # Here, several questions' evidence would not fit in the context together, and would be read again at each step.
        self.batch = parallel_requests(library.settings) if is_on_a_server(library.settings) else 1

    @functools.cached_property
    def key(self) -> str:
        from citewell.engine.asking.respond import ANSWER_VERSION

        settings = self.library.settings
        chosen = {name: value for name, value in settings.to_dict().items() if name not in _WITHOUT_EFFECT_ON_ANSWERS}
        return key_of(ANSWER_VERSION, model_fingerprint(settings), chosen, self.library.fingerprint())

    def answer(self, questions: Sequence[Question], job: Job) -> list[Output]:
        from citewell.engine.asking.respond import respond_many
        from citewell.engine.base.caching import CachedModel

        model = (load_model if self.fresh else CachedModel)(self.library.settings)
        try:
            return [output_of(answer) for answer in respond_many(questions, self.library, job=job, model=model)]
        except (InputError, PromptTooLong) as error:
            if len(questions) == 1:
                return [Output(error=str(error))]
            return [output for question in questions for output in self.answer([question], job)]


class Searcher:
    """Gives the best passage's place, and no answer."""

    batch = 1
    key = None

    def __init__(self, library: Library) -> None:
        self.library = library

    def answer(self, questions: Sequence[Question], job: Job) -> list[Output]:
        from citewell.engine.evidence.searching import find_passages

        outputs = []
        for question, history in questions:
            started = time.perf_counter()
            hits = find_passages(question, self.library, history)
            found = Output(file=hits[0].file, page=hits[0].page, quote=hits[0].text) if hits else Output()
            places = tuple((hit.file, hit.page) for hit in hits)
            outputs.append(dataclasses.replace(found, retrieved=places, seconds=time.perf_counter() - started))
        return outputs


class Exchange(NamedTuple):
    """An earlier turn, as another's chatbot is given it."""

    question: str
    answer: str


class OtherChatbot:
    """A function of the question and, if it takes one, the history. It is the tester's own code and runs as such."""

    batch = 1

    def __init__(self, chatbot: str | Callable[..., Any], parameters: Mapping[str, Any] | None = None) -> None:
        """`parameters` are passed to the function by name."""
        self._parameters = dict(parameters or {})
        if callable(chatbot):
            self.name, self._function = getattr(chatbot, "__qualname__", type(chatbot).__name__), chatbot
            # Two functions may share a name, so this run's answers are never taken for another's.
            self.key: str | None = None
        else:
            path, name = _split(chatbot)
            self.name, self._function = f"{path.name}:{name}", _load(path, name)
            self.key = key_of(path.resolve(), name, file_digest(path), self._parameters)
        accepted = inspect.signature(self._function).parameters
        takes_any = any(each.kind is each.VAR_KEYWORD for each in accepted.values())
        for name in self._parameters:
            if not takes_any and name not in list(accepted)[1:]:
                text = tr("{function} takes no argument named {name}. Add it, or take it out of the search.")
                raise InputError(text.format(function=self.name, name=name))

    @property
    def defaults(self) -> dict[str, Any]:
        """Of the function's arguments."""
        arguments = inspect.signature(self._function).parameters.values()
        return {each.name: each.default for each in arguments if each.default is not each.empty}

    def answer(self, questions: Sequence[Question], job: Job) -> list[Output]:
        return [self._ask(*question) for question in questions]

    def _ask(self, question: str, history: Sequence[Turn]) -> Output:
        started = time.perf_counter()
        try:
            # What it prints must not end up inside our JSON.
            with contextlib.redirect_stdout(sys.stderr):
                earlier = [Exchange(turn.question, turn.answer) for turn in history]
                reply = _call(functools.partial(self._function, **self._parameters), question, earlier)
                output = output_of(asyncio.run(reply) if inspect.iscoroutine(reply) else reply)
        except Cancelled:
            raise
        except (Exception, SystemExit) as error:
            output = Output(error=f"{type(error).__name__}: {error}")
        return dataclasses.replace(output, seconds=time.perf_counter() - started)


def output_of(reply: Any) -> Output:
    """From our own answer, text, (answer, file, page), or a mapping or object shaped like `ask --json`."""
    if isinstance(reply, Answer):
        sources = [Citation(each.file, each.page, each.quote) for each in reply.sources if reply.answered]
        facts = {name: getattr(reply, name) for name in ("answered", "confidence", "retrieved", "seconds")}
        return Output.citing(reply.text, sources, **facts)
    if reply is None or isinstance(reply, str | int | float):
        reply = {"answer": reply}
    elif isinstance(reply, tuple | list) and not hasattr(reply, "_fields"):
        is_listed = len(reply) == 2 and isinstance(reply[1], list)
        reply = dict(
            zip(("answer", "sources") if is_listed else ("answer", "file", "page", "quote"), reply, strict=False)
        )
    answer = _field(reply, "answer", "output_answer", "text", default=...)
    if answer is ...:
        raise TypeError(
            tr(
                "it returned a {__name__} with no answer. Return text, or a dict with 'answer'.",
                __name__=type(reply).__name__,
            )
        )
    contexts = _field(reply, "contexts") or ()
    answered, confidence = _field(reply, "answered"), _field(reply, "confidence")
    return Output.citing(
        "" if answer is None else str(answer),
        _citations(_field(reply, "sources") or [reply]),
        answered=None if answered is None else bool(answered),
        contexts=tuple(str(text) for text in ([contexts] if isinstance(contexts, str) else contexts) if text),
        confidence=float(confidence) if isinstance(confidence, int | float) and abs(confidence) < 1e9 else None,
        retrieved=tuple((file, page) for file, page, _ in _citations(_field(reply, "retrieved") or ()) if page),
    )


def citations_in(file: Cell, page: Cell, quote: str = "") -> list[Citation]:
    """As many files as pages go together in turn; otherwise each file has each page. An unreadable page is none."""
    found: list[Sequence[Any]] = []
    for read, cell in ((cells.places, file), (cells.pages, page)):
        try:
            found.append(read(cell))
        except ValueError:
            found.append(())
    if not found[1] and any(own for _, own in found[0]):
        return [Citation(name, number, quote) for name, own in found[0] for number in own or [None]]
    files, pages = [name for name, _ in found[0]] or [""], found[1] or [None]
    places = zip(files, pages, strict=True) if len(files) == len(pages) else itertools.product(files, pages)
    return [Citation(*place, quote) for place in places]


def _citations(sources: Iterable[Any]) -> list[Citation]:
    citations = []
    for source in [sources] if isinstance(sources, str | Mapping) else sources:
        if isinstance(source, str | Path):
            source = [source]
        if isinstance(source, tuple | list):
            source = dict(zip(Citation._fields, source, strict=False))
        file = _field(source, "file", "filename", "output_reference_doc_filename")
        page = _field(source, "page", "output_reference_doc_page")
        citations += citations_in(Cell(str(file or "")), Cell(str(page or "")), str(_field(source, "quote") or ""))
    return citations


def _field(reply: Any, *names: str, default: Any = None) -> Any:
    for name in names:
        if name in reply if isinstance(reply, Mapping) else hasattr(reply, name):
            return reply[name] if isinstance(reply, Mapping) else getattr(reply, name)
    return default


def _call(function: Callable[..., Any], question: str, history: list[Exchange]) -> Any:
    signature = inspect.signature(function)
    parameters = list(signature.parameters.values())
    if any(each.name == "history" and each.kind is not each.POSITIONAL_ONLY for each in parameters[1:]):
        return function(question, history=history)
    try:
        signature.bind(question)
    except TypeError:
        return function(question, history)
    return function(question)


def _split(chatbot: str) -> tuple[Path, str]:
    file, _, name = chatbot.rpartition(":")
    if not file or not name.isidentifier():
        raise InputError(
            tr(
                "--chatbot {chatbot}: give an address like http://127.0.0.1:8080/v1, a TOML file, or FILE.py:NAME.",
                chatbot=chatbot,
            )
        )
    if not Path(file).is_file():
        raise InputError(tr("{file}: there is no such file. Check the path given to --chatbot.", file=file))
    return Path(file), name


def _load(path: Path, name: str) -> Callable[..., Any]:
    specification = importlib.util.spec_from_file_location(f"chatbot_under_test_{path.stem}", path)
    if specification is None or specification.loader is None:
        raise InputError(tr("{path}: is not a Python file. Give --chatbot FILE.py:NAME.", path=path))
    module = sys.modules[specification.name] = importlib.util.module_from_spec(specification)
    # As with `python FILE.py`, it can import the files beside it.
    if (folder := str(path.resolve().parent)) not in sys.path:
        sys.path.append(folder)
    try:
        with contextlib.redirect_stdout(sys.stderr):
            exec(compile(path.read_bytes(), str(path), "exec"), vars(module))
            found = getattr(module, name, None)
            function = found() if inspect.isclass(found) else found
    except (Exception, SystemExit) as error:
        raise InputError(
            tr(
                "{path}: failed to load ({__name__}: {error}). Mend it and try again.",
                path=path,
                __name__=type(error).__name__,
                error=error,
            )
        ) from error
    if not callable(function):
        offered = [key for key, value in vars(module).items() if inspect.isfunction(value) and key[0] != "_"]
        raise InputError(
            tr(
                "{path}: has no function named {name}. Its functions are: {value}.",
                path=path,
                name=name,
                value=", ".join(offered) or "none",
            )
        )
    return function
