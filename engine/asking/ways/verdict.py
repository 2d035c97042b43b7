"""A yes/no question of a questionnaire: the documents state it, contradict it, or do not mention it.

The model points at the sentence that decides it and gives its verdict. The entailer judges that sentence too.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

from citewell.engine.asking.asked import Asked, Draft, Plan
from citewell.engine.asking.checking import own_words
from citewell.engine.asking.conditions import Condition, conditions_of
from citewell.engine.asking.confidence import at_most_doubtful, probability, scaled
from citewell.engine.asking.sharing import Reader, first_chance, relevance_of, shared_prompt
from citewell.engine.base.odds import log_odds
from citewell.engine.base.prompts import one_of
from citewell.engine.base.runtime import model_profile
from citewell.engine.evidence.claims import list_opening
from citewell.engine.evidence.finder import Finder
from citewell.engine.evidence.types import Cited, Excerpt, Search, Section
from citewell.engine.text.language import detect_language
from citewell.models.interface import Entailment, Request
from citewell.resources.messages import tr_in

_SENTENCE, _NONE = "Sentence:", "None"
_YES, _NO, _SILENT = " Yes", " No", " Silent"
_NUMBER_TOKENS = 6
_LARGEST_ENTAILER_VOTE = 2.0
"""In log-odds. The entailer can turn the model's hesitant no into a yes, but never a sure one."""
_CANDIDATES = 3
"""How many of the likeliest sentences the entailer judges, with no model to point at one."""
_MOST_RERANKED = 20
_CONTRADICTED = 0.8
"""The entailer's probability from which, with no model to ask, a sentence says the opposite."""
_WORTH_SHOWING = 0.25
"""The chance of being stated from which a sentence is shown as the closest."""


@dataclass(frozen=True)
class _Quote:
    """A sentence, after the words that open its list."""

    excerpts: tuple[Excerpt, ...]

    @property
    def text(self) -> str:
        return " ".join(each.whole_text for each in self.excerpts)


@dataclass(frozen=True)
class _Finding:
    """On one condition."""

    signals: Mapping[str, float]
    quote: _Quote
    is_denied: bool = False
    is_unchecked: bool = False
    """Its limit could not be held against a figure."""

    @property
    def chance(self) -> float:
        """That it is stated. The signals of a denial are for its own confidence."""
        return 0.0 if self.is_denied else probability(self.signals)


def applies(asked: Asked, search: Search) -> bool:
    """Only a caller chooses this way."""
    return False


def answer(asked: Asked, plan: Plan) -> Draft:
    sections = Finder(plan.search, asked.library).first(asked.settings.evidence_size, asked.settings.passages_kept)
    return reader(asked, plan)(asked, sections) if sections else Draft()


def reader(asked: Asked, plan: Plan) -> Reader:
    """Does what needs no evidence, so that a shared reading is not interrupted for it."""
    languages = (detect_language(hit.text, asked.library.language(hit.path)) for hit in plan.search.hits)
    language = next(languages, asked.language)
    is_trusted = all(map(model_profile(asked.settings).may_judge, (asked.language, language)))
    asks_model = is_trusted or not asked.entailer
    conditions = conditions_of(asked, plan.question, asks_model)
    return partial(_decide, plan, conditions, language, asks_model, is_trusted)


def _decide(
    plan: Plan,
    conditions: Sequence[Condition],
    language: str,
    asks_model: bool,
    is_trusted: bool,
    asked: Asked,
    sections: Sequence[Section],
) -> Draft:
    quotes = _quotes_in(sections)
    findings = []
    for condition in conditions:
        likeliest = _likeliest(asked, plan, condition.question, quotes)
        if asks_model:
            finding = _by_the_model(asked, condition.question, sections, quotes, likeliest[0])
        else:
            finding = _by_the_entailer(asked, condition.question, likeliest)
        findings.append(_within_limit(finding, condition, language))
    draft = _draft(findings, asked.language)
    if is_trusted:
        return draft
    note = tr_in(asked.language, "The model is weak in this language, so check this verdict.")
    return replace(draft, signals=at_most_doubtful(draft.signals), notes=[*draft.notes, note])


def _draft(findings: Sequence[_Finding], language: str) -> Draft:
    """A yes needs every condition, so the weakest decides."""
    weakest = min(findings, key=lambda each: each.chance)
    if weakest.is_denied:
        return Draft(_said("NO", [weakest]), weakest.signals)
    if weakest.chance >= 0.5:
        return Draft(_said("YES", findings), weakest.signals)
    is_close = weakest.chance >= _WORTH_SHOWING or weakest.is_unchecked
    note = tr_in(language, "The question's figure could not be compared with the text's.")
    nearest = [each.source for each in weakest.quote.excerpts[-1:]] * is_close
    return Draft(signals=weakest.signals, notes=[note] * weakest.is_unchecked, nearest=nearest)


def _said(word: str, findings: Sequence[_Finding]) -> list[Cited]:
    first, *rest = (own_words(each) for each in dict.fromkeys(e for found in findings for e in found.quote.excerpts))
    return [replace(first, text=f"{word}. {first.text}"), *rest]


def _by_the_model(
    asked: Asked, question: str, sections: Sequence[Section], quotes: Sequence[_Quote], closest: _Quote
) -> _Finding:
    prompt = replace(shared_prompt("verdict", sections, question, numbered=True), prefill=_SENTENCE)
    numbers = {str(number): quote for number, quote in enumerate(quotes, 1)}
    reply = asked.generate(Request(prompt, _NUMBER_TOKENS, ("\n",), f'root ::= " " {one_of([_NONE, *numbers])} "\\n"'))
    own = numbers.get(number := reply.text.strip(" [].").partition("\n")[0])
    pointed = scaled(log_odds(first_chance(reply)))
    if not own:
        return _Finding({"stated": 1.0, "stated_pointed": -pointed}, closest)
    prompt = replace(prompt, prefill=f"{_SENTENCE} {number}\nVerdict:")
    reply = asked.generate(Request(prompt, 3, ("\n",), f"root ::= {one_of([_YES, _NO, _SILENT])}"))
    side = {_YES: 1, _NO: -1}.get(f" {reply.text.strip(' .').partition(' ')[0]}")
    if not side:
        return _Finding({"stated": 1.0}, own)
    lean = side * log_odds(first_chance(reply)) - log_odds(model_profile(asked.settings).yes_threshold(asked.language))
    entailed = next((log_odds(each.entailed) for each in _judged(asked, question, [own]).values()), 0.0)
    if lean + min(max(entailed / 2, 0), _LARGEST_ENTAILER_VOTE) > 0:
        signals = {"stated_pointed": pointed, "stated_yes": scaled(lean), "stated_entailed": scaled(entailed)}
        return _Finding({"stated": 1.0, **signals}, own)
    return _Finding({"denied": 1.0, "denied_sure": scaled(-lean), "denied_entailed": scaled(entailed)}, own, True)


def _by_the_entailer(asked: Asked, question: str, likeliest: Sequence[_Quote]) -> _Finding:
    judged = _judged(asked, question, likeliest)
    best, first = max(judged, key=lambda quote: judged[quote].entailed), likeliest[0]
    signals = {"entailed": scaled(log_odds(judged[best].entailed))}
    if judged[first].contradicted >= _CONTRADICTED and probability(signals) < 0.5:
        return _Finding({name: -value for name, value in signals.items()}, first, is_denied=True)
    return _Finding(signals, best)


def _within_limit(finding: _Finding, condition: Condition, language: str) -> _Finding:
    """Models cannot convert units, so code has the last word on a figure."""
    if not condition.limit or (finding.chance < 0.5 and not finding.is_denied):
        return finding
    is_met = condition.limit.is_met_by(finding.quote.text, language)
    if is_met is (finding.chance >= 0.5) or (is_met is None and finding.is_denied):
        return finding
    if is_met is False:
        return replace(finding, is_denied=True)
    # The figure is missing, or it meets a limit that was read as missed. Neither verdict can be given.
    return _Finding({"stated": 1.0}, finding.quote, is_unchecked=True)


def _quotes_in(sections: Sequence[Section]) -> list[_Quote]:
    excerpts = [excerpt for section in sections for excerpt in section.excerpts]
    texts = [each.text for each in excerpts]
    openings = (None if each.in_table else list_opening(texts, at) for at, each in enumerate(excerpts))
    return [
        _Quote((each,) if at is None else (excerpts[at], each)) for each, at in zip(excerpts, openings, strict=True)
    ]


def _likeliest(asked: Asked, plan: Plan, question: str, quotes: Sequence[_Quote]) -> list[_Quote]:
    """Of the sentences of the search's best passages. Shared evidence holds many that are for other questions."""

    def rank(quote: _Quote) -> int:
        text = quote.excerpts[-1].whole_text
        hits = enumerate(plan.search.hits)
        return next((at for at, hit in hits if any(each.text in text for each in hit.passage.sentences)), len(quotes))

    # A page of questions and answers holds the asker's own words, which answer nothing.
    near = sorted([each for each in quotes if not each.text.endswith("?")] or quotes, key=rank)[:_MOST_RERANKED]
    relevance = dict(zip(near, relevance_of(asked, question, [each.text for each in near]), strict=True))
    return sorted(near, key=lambda each: -relevance[each])[:_CANDIDATES]


def _judged(asked: Asked, question: str, quotes: Sequence[_Quote]) -> dict[_Quote, Entailment]:
    """The entailer ranks as well with the question for its claim as with a statement, so none is written."""
    if not (entailer := asked.entailer):
        return {}
    quotes = list(dict.fromkeys(quotes))
    return dict(zip(quotes, entailer.judge([(each.text, question) for each in quotes]), strict=True))
