"""Our search and our model, with no rules at all. Whatever does not beat this does not earn its code."""

from collections.abc import Iterator, Sequence

from benchmarks.marking import Reply
from benchmarks.sets import Row
from citewell import CitewellError, Settings
from citewell.engine.base.runtime import load_model
from citewell.engine.library.api import open_library
from citewell.engine.library.library import Library
from citewell.models.interface import Prompt, Request
from citewell.tables import list_tables, query_tables

_PASSAGES = 4
_READ = (
    "Answer the question from the passages alone, in one or two sentences, in the question's language. "
    "Begin with Yes or No if that answers it. If the passages do not hold the answer, reply: Unknown."
)
_QUERY = "Write one SQLite query that answers the question. Reply with the query alone."


def replies(job: str, rows: Sequence[Row], settings: Settings) -> Iterator[Reply | None]:
    with open_library(settings, docs=[rows[0].docs]) as library:
        yield None
        said: dict[str, str] = {}
        for row in rows:
            question = f"{said.get(row.follows, '')} {row.question}".strip()
            reply = _answer(question, library)
            said[row.id] = f"{question} {reply.text[:100]}"
            yield reply


def _answer(question: str, library: Library) -> Reply:
    hits = library.search(question, _PASSAGES)
    if hits and hits[0].file.endswith((".xlsx", ".csv")):
        return _queried(question, library, hits[0].path)
    passages = "\n\n".join(f"[{hit.file}] {hit.passage.headed_text}" for hit in hits)
    prompt = Prompt.of(f"{passages}\n\nQuestion: {question}", system=_READ)
    text = load_model(library.settings).generate(Request(prompt, max_tokens=120)).text
    return Reply(text, first_file=hits[0].file if hits else "")


def _queried(question: str, library: Library, path: str) -> Reply:
    tables = list_tables(library, [path])
    schema = "\n".join(f"{table.name}({', '.join(column.name for column in table.columns)})" for table in tables)
    prompt = Prompt.of(f"{schema}\n\nQuestion: {question}", system=_QUERY, prefill="```sql\nSELECT")
    try:
        sql = load_model(library.settings).generate(Request(prompt, max_tokens=160, stop=("```", ";"))).text
        rows = query_tables(library, f"SELECT{sql}").rows
    except CitewellError:
        return Reply("", answered=False)
    text = "; ".join(", ".join(str(round(v, 2) if isinstance(v, float) else v) for v in row) for row in rows[:30])
    return Reply(text, result_rows=len(rows))
