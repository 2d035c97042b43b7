"""The model writes a query under a grammar, and code runs it. No word of the question changes the query."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from citewell.engine.asking.asked import Asked
from citewell.engine.asking.querying.examples import fits
from citewell.engine.base.prompts import load_prompts
from citewell.engine.tables.compiling import compiled, shortened
from citewell.engine.tables.describing import describe, describe_named
from citewell.engine.tables.grammar import query_rules
from citewell.engine.tables.names import is_id_header, says
from citewell.engine.tables.querying import run_query
from citewell.engine.tables.sandbox import QueryError
from citewell.engine.tables.schema import Schema
from citewell.engine.tables.types import Example, QueryResult
from citewell.engine.text.wording import entries
from citewell.models.interface import Generation, LanguageModel, Prompt, Request

_QUERY, _MISSING = "SELECT", "Missing"
_QUERY_TOKENS, _ROOM_TO_WRITE, _TEMPLATE_TOKENS = 140, 320, 8
_MOST_BARE_FIGURES = 8
_MORE_SAMPLES, _TEMPERATURE = 2, 0.8


@dataclass(frozen=True)
class Attempt:
    reply: Generation
    result: QueryResult | None = None
    error: QueryError | None = None

    @property
    def chance(self) -> float:
        """That the model would write just this, with no grammar to hold it. Some servers do not say."""
        return math.exp(sum(self.reply.logprobs or (-1,)))

    @property
    def fault(self) -> str:
        """The reason to send it back, if there is one."""
        words, result = load_prompts("query"), self.result
        if not result or not result.text:
            return str(self.error or words["empty"])
        is_bare = len(result.rows) > _MOST_BARE_FIGURES and all(
            len(row) == 1 and isinstance(row[0], float | int) for row in result.rows
        )
        return (
            words["bare"]
            if is_bare and not is_id_header(result.columns[0]) and not says(result.columns[0], "period")
            else ""
        )

    def agrees_with(self, other: "Attempt") -> bool:
        """In its rows. One may have more columns than the other."""
        if not (self.result and other.result) or len(self.result.rows) != len(other.result.rows):
            return False
        one, two = ({str(cell) for row in each.rows for cell in row} for each in (self.result, other.result))
        return one <= two or two <= one


def query_prompt(language: str, text: str = "", most_workbooks: int | None = None) -> Prompt:
    """Only the last message may hold anything of the user's: those before it are cached on disk."""
    words = load_prompts("query")
    examples = [
        (f"Tables:\n{workbook['tables']}\n" * (not number) + asked, reply)
        for workbook in _workbooks(language)[:most_workbooks]
        for number, (asked, reply) in enumerate(workbook["examples"])
    ]
    return Prompt.of(text, system=words["system"], examples=examples)


def _workbooks(language: str) -> list[dict[str, Any]]:
    return [*load_prompts("query")["workbooks"], *entries("queries.workbooks").get(language, ())]


def _fitting(text: str, language: str, model: LanguageModel) -> Prompt:
    """In a small context, the examples give way to the tables."""
    room = model.context_size - _ROOM_TO_WRITE
    prompts = [query_prompt(language, text, count) for count in range(len(_workbooks(language)), -1, -1)]
    sizes = (model.count_tokens(each.text) + _TEMPLATE_TOKENS * len(each.messages) for each in prompts)
    return next((prompt for prompt, size in zip(prompts, sizes, strict=True) if size <= room), prompts[-1])


class Writer:
    """`saved` queries are shown as examples. The last turn is shown with its query, which a follow-up changes."""

    def __init__(self, asked: Asked, schema: Schema, question: str, saved: Sequence[Example]) -> None:
        self._asked, self._schema = asked, schema
        lines = ["Tables:", describe(schema)]
        lines += [f"Question: {each.question}\n{shortened(each.query, schema)}" for each in saved]
        for turn in asked.history[-1:]:
            lines += [f"Earlier: {turn.question}", shortened(turn.query, schema) if fits(turn.query, schema) else ""]
        lines = [*filter(None, [*lines, describe_named(schema, question, asked.language)])]
        prompt = _fitting("\n".join([*lines, f"Question: {question}"]), asked.language, asked.model)
        self._request = Request(prompt, _QUERY_TOKENS, grammar=f"root ::= query{query_rules(schema)}")

    def chance_of_missing(self) -> float:
        """That the tables do not hold what is asked."""
        return self._asked.choose(self._request.prompt, [_QUERY, _MISSING])[_MISSING]

    def first(self) -> Attempt:
        return self._tried(self._asked.generate(self._request))

    def again(self, failed: Attempt) -> Attempt:
        prompt = replace(self._request.prompt, prefill=f"{failed.reply.text.strip()}\nError: {failed.fault}\n")
        return self._tried(self._asked.generate(replace(self._request, prompt=prompt)))

    def others(self) -> list[Attempt]:
        """Sampled, and decoded together."""
        requests = [replace(self._request, temperature=_TEMPERATURE, seed=seed + 1) for seed in range(_MORE_SAMPLES)]
        return [self._tried(each) for each in self._asked.model.generate_many(requests, cancel=self._asked.job.cancel)]

    def _tried(self, reply: Generation) -> Attempt:
        try:
            if reply.finish == "length":  # What is left of it may be valid, and lack a filter.
                raise QueryError(load_prompts("query")["too_long"])
            sql = compiled(reply.text, self._schema)
            return Attempt(reply, run_query(self._schema, sql, by_model=True, language=self._asked.language))
        except QueryError as error:
            return Attempt(reply, error=error)
