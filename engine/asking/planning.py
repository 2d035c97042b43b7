"""Step 1, understanding: the way to answer a question, and the question standing alone."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from citewell.engine.asking.asked import Asked, Plan
from citewell.engine.asking.routing import chances_of_labels
from citewell.engine.asking.ways import DEFAULT, way_named, way_names
from citewell.engine.base.prompts import fields_of, load_prompts, one_of
from citewell.engine.evidence.searching import search_for
from citewell.engine.evidence.types import Search
from citewell.engine.library.types import Query
from citewell.engine.text.language import content_stems, stems
from citewell.engine.text.numbers import numbers_in
from citewell.models.interface import Prompt, Request

_SURE = 0.75
"""The classifier's chance of a way and its form, from which the model is not asked about it."""
_EARLIER_TURNS, _EARLIER_ANSWER = 2, 160


def understand(asked: Asked, route: str | None = None, only_guess: bool = False) -> Plan:
    """A classifier guesses the way. The model is asked if that is unsure, or if there is a conversation to follow."""
    asked.library.for_language(asked.language, asked.job)  # The first time, this indexes, and shows its progress.
    search = _shown(search_for(Query(asked.mended, asked.language), asked.library, asked.history, asked.only), asked)
    guessed = chances_of_labels(asked.mended, asked.library.embedder)
    if route:
        way_named(_way_of(route))
        chances = {label: chance for label, chance in guessed.items() if route in (label, _way_of(label))} or {route: 1}
    else:
        possible = [name for name in way_names() if way_named(name).applies(asked, search)]
        chances = {label: chance for label, chance in guessed.items() if _way_of(label) in possible}
    plan = Plan(asked.mended, search, *max(chances, key=chances.__getitem__, default=DEFAULT).partition(".")[::2])
    share = max(chances.values()) / sum(chances.values())
    is_settled = (share >= _SURE and not asked.history) or not asked.model_knows(asked.language)
    if not route and (claimed := _claimed(asked, plan, possible)):
        return claimed
    if only_guess or (is_settled and plan.way not in load_prompts("plan")["restated"]):
        return plan
    planned = _by_the_model(asked, plan, chances)
    return (not route and _claimed(asked, replace(plan, way=planned.way, form=planned.form), possible)) or planned


def plan_prompt(request: str = "", earlier: str = "") -> Prompt:
    words = load_prompts("plan")
    return Prompt.of(
        f"{earlier}Request: {request}", system=words["system"], examples=words["examples"], prefill="Kind:"
    )


def _claimed(asked: Asked, plan: Plan, possible: Sequence[str]) -> Plan | None:
    """A way with a function `claims` may take a question for its evidence's sake. It follows a conversation itself."""
    names = (name for name in possible if hasattr(way := way_named(name), "claims") and way.claims(asked, plan))
    return next((replace(plan, way=name, form="") for name in names), None)


def _by_the_model(asked: Asked, plan: Plan, chances: Mapping[str, float]) -> Plan:
    words, turns = load_prompts("plan"), asked.history[-_EARLIER_TURNS:]
    kinds = {kind: label for kind, label in words["kinds"].items() if label in chances}
    earlier = "".join(
        f"Earlier: {turn.question} ({' '.join(turn.answer[:_EARLIER_ANSWER].split())})\n" for turn in turns
    )

    def line(kind: str) -> str:
        is_restated = turns or (_way_of(kinds.get(kind, "")) in words["restated"] and kind not in ("changes", "pages"))
        return one_of([f" {kind}"]) + ' "\\nQuestion: " [^\\n]+' * bool(is_restated)

    grammar = f"root ::= {' | '.join(map(line, kinds or ['fact']))}"
    reply = asked.generate(Request(plan_prompt(asked.mended, earlier), 50 + len(asked.mended) // 2, grammar=grammar))
    said = fields_of(f"Kind:{reply.text}")
    # Where the model has only one kind for a way, as for reworking, the classifier's form of it stands.
    own = [each for each in kinds.values() if _way_of(each) == plan.way]
    if (label := kinds.get(said.get("Kind", ""))) and own != [label]:
        plan = replace(plan, way=_way_of(label), form=label.partition(".")[2])
    restated = said.get("Question", "") if reply.finish != "length" else ""
    # A figure that nobody gave would be taken for one of the asker's facts.
    if not restated or not set(numbers_in(restated)) <= set(numbers_in(f"{earlier} {asked.mended}")):
        return plan
    if plan.way in words["restated"]:
        return replace(plan, question=restated)
    follows_up = not set(content_stems(restated, asked.language)) <= set(stems(asked.mended, asked.language))
    query = Query(
        restated if follows_up else asked.mended, asked.language, turns[-1].question if turns and follows_up else ""
    )
    return replace(plan, question=query.text, search=_shown(search_for(query, asked.library, only=asked.only), asked))


def _shown(search: Search, asked: Asked) -> Search:
    if asked.on_passage and search.hits:
        asked.on_passage(asked.source_of(search.hits[0]))
    return search


def _way_of(label: str) -> str:
    return label.partition(".")[0]
