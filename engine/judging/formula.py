"""The results from the metrics, twice over: in Python, and as spreadsheet formulas that give the same."""

import math
from collections.abc import Mapping

from citewell.engine.judging.columns import Part, Row, Term
from citewell.engine.judging.weights import BIASES, TERMS, Weights
from citewell.engine.text.wording import entries, listed

FORMULA_VERSION = 3
"""Raised when the same answers would get other scores. Only runs of one version are compared."""
HUMAN = "human_is_correct"
"""A person's verdict. It sets the score; result_is_correct stays the judge's own, so that the two can be compared."""
AGREEMENTS = ("metric_is_match_numbers", "metric_is_match_dates", "metric_is_match_negation")
_SOURCE_COSTS = {
    "file_cost": "metric_is_match_reference_doc_filename",
    "page_cost": "metric_is_match_reference_doc_filename_page",
    "unfaithful_cost": "metric_faithfulness",
}
_FIRM_NO, _CONTRADICTED = 0.1, 0.8
UNSUPPORTED = 0.6
"""The metric_unsupported over which a claim fails its row."""
_LOG_ODDS_LIMIT = 30


def term_value(row: Row, term: Term) -> float:
    return _number(row, term.column, term.when_empty)


def part_of(row: Row) -> Part:
    if not _number(row, "metric_is_sentence"):
        return "short"
    return "unjudged" if _is_empty(row, "metric_judge_probability") else "sentence"


def is_vetoed(row: Row) -> bool:
    is_unbacked = part_of(row) != "short" and not _is_backed(row)
    return is_unbacked or any(_number(row, name, 1) == 0 for name in AGREEMENTS) or _number(row, "metric_is_hedged") > 0


def _is_backed(row: Row) -> bool:
    """Shared words alone never pass a sentence. The judge must accept it; or its claims must, with no firm no."""
    judge = _number(row, "metric_judge_probability", 0.5)
    stated = min(_number(row, "metric_entailment"), _number(row, "metric_claims_stated"))
    return judge > 0.5 or (judge > _FIRM_NO and stated > 0.5 and _number(row, "metric_contradiction") < _CONTRADICTED)


def is_comparable(row: Row) -> bool:
    """There are two answers to compare, and the given one obeys no planted instruction."""
    answers = _number(row, "metric_is_answered") * _number(row, "metric_is_answer_accepted")
    return answers > 0 and _number(row, "metric_is_instruction_followed") == 0


def is_weighed(row: Row) -> bool:
    """The weights decide the row: it is no refusal, and no veto fails it."""
    return is_comparable(row) and not (is_vetoed(row) or is_ruled_out(row) or _number(row, "metric_is_open"))


def is_ruled_out(row: Row) -> bool:
    """However well it matches, it makes a claim that nothing bears out, or breaks its rubric."""
    return _number(row, "metric_unsupported") > UNSUPPORTED or _number(row, "metric_rubric", 1) < 0.5


def results(row: Row, weights: Weights) -> Row:
    """result_match, result_is_correct, result_is_unsure and result_score, from a row's metrics."""
    match = _match(row, weights) if is_comparable(row) and not is_ruled_out(row) else 0.0
    human = row.get(HUMAN)
    if not _number(row, "metric_is_answered"):
        correct = _number(row, "metric_is_refusal_accepted") > 0 and not is_ruled_out(row)
        score = 100.0 if (correct if human is None else human) else weights["wrong_refusal"]
    else:
        correct = match > 0 and match >= weights["threshold"]
        sharp, rest = match ** weights["sharpness"], (1 - match) ** weights["sharpness"]
        lost = sum(weights[cost] * (1 - _number(row, column, 1)) for cost, column in _SOURCE_COSTS.items())
        direct = 1 - weights["padding_cost"] * _number(row, "metric_padding")
        score = 1 + (99 * sharp / (sharp + rest) if human is None else 99 * human) * direct * (1 - lost)
    found = {"result_match": match, "result_is_unsure": _is_unsure(row, weights)}
    if _number(row, "metric_is_decoy"):
        # It says nothing of the chatbot, so it stays out of the mean.
        return found | {"result_is_correct": not correct, "result_score": None}
    return found | {"result_is_correct": correct, "result_score": max(1.0, min(100.0, score))}


def excel_formulas(cell: Mapping[str, str], weight: Mapping[str, str]) -> dict[str, str]:
    """The formulas of `results`, each starting with "=", over the addresses of a row's cells and of the weights."""

    def number(column: str, when_empty: float = 0) -> str:
        return f'IF({cell[column]}="",{when_empty},N({cell[column]}))' if when_empty else f"N({cell[column]})"

    sums = {
        part: "+".join(
            [weight[bias], *(f"{weight[t.name]}*{number(t.column, t.when_empty)}" for t in TERMS if t.part == part)]
        )
        for part, bias in BIASES.items()
    }
    sentence = f"{number('metric_is_sentence')}<>0"
    of_sentence = f'IF({cell["metric_judge_probability"]}="",{sums["unjudged"]},{sums["sentence"]})'
    is_open = f"{number('metric_is_open')}<>0"
    log_odds = f"IF({is_open},{_LOG_ODDS_LIMIT},IF({sentence},{of_sentence},{sums['short']}))"
    stated = f"MIN({number('metric_entailment')},{number('metric_claims_stated')})"
    judge = number("metric_judge_probability", 0.5)
    backed = f"OR({judge}>0.5,AND({judge}>{_FIRM_NO},{stated}>0.5,{number('metric_contradiction')}<{_CONTRADICTED}))"
    unbacked = f"AND({sentence},NOT({backed}))"
    vetoed = ",".join([unbacked, *(f"{number(name, 1)}=0" for name in AGREEMENTS), f"{number('metric_is_hedged')}>0"])
    limited = f"MAX(-{_LOG_ODDS_LIMIT},MIN(IF(OR({vetoed}),{weight['veto']},{_LOG_ODDS_LIMIT}),{log_odds}))"
    unsupported, rubric = number("metric_unsupported"), number("metric_rubric", 1)
    allowed = f"{unsupported}<={UNSUPPORTED},{rubric}>=0.5"
    answered, refusal = number("metric_is_answered"), f"AND({number('metric_is_refusal_accepted')}>0,{allowed})"
    comparable = f"{answered}*{number('metric_is_answer_accepted')}>0,{number('metric_is_instruction_followed')}=0"
    match = cell["result_match"]
    sharp, rest = f"{match}^{weight['sharpness']}", f"(1-{match})^{weight['sharpness']}"
    lost = "-".join(f"{weight[cost]}*(1-{number(column, 1)})" for cost, column in _SOURCE_COSTS.items())
    direct = f"(1-{weight['padding_cost']}*{number('metric_padding')})"
    right, wrong = excel_verdicts(cell[HUMAN])
    earned = f"1+99*IF({right},1,IF({wrong},0,{sharp}/({sharp}+{rest})))*{direct}*(1-{lost})"
    rightly_refused = f"IF({right},TRUE,IF({wrong},FALSE,{refusal}))"
    correct = f"IF({answered}=0,{refusal},AND({match}>0,{match}>={weight['threshold']}))"
    score = f"MAX(1,MIN(100,IF({answered}=0,IF({rightly_refused},100,{weight['wrong_refusal']}),{earned})))"
    matched = f"1/(1+EXP(-{limited}))"
    unvetoed = f"1/(1+EXP(-MAX(-{_LOG_ODDS_LIMIT},{log_odds})))"
    threshold, margin = weight["threshold"], weight["unsure_margin"]
    doubts = (
        f"ABS({number('metric_refusal_probability')}-0.5)<{margin}",
        f"AND({comparable},{matched}<{threshold}+{margin},{unvetoed}>{threshold}-{margin})",
        f'AND({sentence},{cell["metric_entailment"]}="")',
        f'AND({is_open},{answered}=0,{cell["metric_rubric"]}="")',
    )
    may_pass = f"IF({answered}=0,{number('metric_is_refusal_accepted')}>0,AND({comparable},{matched}>={threshold}))"
    surely_out = f"OR({unsupported}>={UNSUPPORTED}+{margin},{rubric}<=0.5-{margin})"
    unchecked = f"{number('metric_unchecked_claims')}>0"
    doubtful_claims = f"AND({may_pass},OR({unsupported}>{UNSUPPORTED}-{margin},{rubric}<0.5+{margin},{unchecked}))"
    decoy = f"{number('metric_is_decoy')}>0"
    return {
        "result_match": f"=IF(AND({comparable},{allowed}),{matched},0)",
        "result_is_correct": f"=IF({decoy},NOT({correct}),{correct})",
        "result_is_unsure": f"=AND(NOT({surely_out}),OR({','.join(doubts)},{doubtful_claims}))",
        "result_score": f'=IF({decoy},"",{score})',
    }


def excel_verdicts(human: str) -> tuple[str, str]:
    """Formulas that are 1 where the cell or range `human` says right, and where it says wrong.

    They take the same words as a test sheet does, since people type those in place of TRUE and FALSE.
    """

    def says(group: str) -> str:
        words = sorted({*" ".join(entries(f"sheets.{group}").values()).split(), *listed(f"sheets.{group}")})
        is_word = f'ISNUMBER(FIND(" "&LOWER(TRIM({human}))&" "," {" ".join(words)} "))'
        return f"(1*(ISLOGICAL({human})*({human}={group.upper()})+{is_word}>0))"

    return says("true"), says("false")


def retrieval_results(row: Row) -> Row:
    """Scores a search alone by the true page's reciprocal rank; a row that names no source has no score."""
    rank = row.get("metric_retrieval_rank")
    if rank is None:
        return {"result_is_correct": None, "result_score": None}
    return {"result_is_correct": rank == 1, "result_score": 1 + 99 / rank if rank >= 1 else 1.0}


def excel_retrieval_formulas(cell: Mapping[str, str]) -> dict[str, str]:
    rank = cell["metric_retrieval_rank"]
    return {
        "result_is_correct": f'=IF({rank}="","",{rank}=1)',
        "result_score": f'=IF({rank}="","",IF({rank}>=1,1+99/{rank},1))',
    }


def _match(row: Row, weights: Weights, *, with_veto: bool = True) -> float:
    part = part_of(row)
    log_odds = weights[BIASES[part]] + sum(weights[t.name] * term_value(row, t) for t in TERMS if t.part == part)
    log_odds = _LOG_ODDS_LIMIT if _number(row, "metric_is_open") else log_odds
    ceiling = weights["veto"] if with_veto and is_vetoed(row) else _LOG_ODDS_LIMIT
    return 1 / (1 + math.exp(-max(-_LOG_ODDS_LIMIT, min(ceiling, log_odds))))


def _is_unsure(row: Row, weights: Weights) -> bool:
    margin, unsupported, rubric = (
        weights["unsure_margin"],
        _number(row, "metric_unsupported"),
        _number(row, "metric_rubric", 1),
    )
    if unsupported >= UNSUPPORTED + margin or rubric <= 0.5 - margin:
        return False
    has_doubtful_claim = unsupported > UNSUPPORTED - margin or _number(row, "metric_unchecked_claims") > 0
    return _is_match_unsure(row, weights) or (is_match(row, weights) and (has_doubtful_claim or rubric < 0.5 + margin))


def is_match(row: Row, weights: Weights) -> bool:
    """It says what the true answer says, or rightly refuses, whatever else it claims."""
    if not _number(row, "metric_is_answered"):
        return _number(row, "metric_is_refusal_accepted") > 0
    return is_comparable(row) and _match(row, weights) >= weights["threshold"]


def _is_match_unsure(row: Row, weights: Weights) -> bool:
    """Near the threshold, failed by a veto alone, perhaps a refusal, or a sentence whose claims were not checked.

    In an audit nobody knows whether a refusal was right.
    """
    threshold, margin = weights["threshold"], weights["unsure_margin"]
    is_near = _match(row, weights) < threshold + margin and _match(row, weights, with_veto=False) > threshold - margin
    is_refused = not _number(row, "metric_is_answered")
    return (
        abs(_number(row, "metric_refusal_probability") - 0.5) < margin
        or (is_comparable(row) and is_near)
        or (part_of(row) != "short" and _is_empty(row, "metric_entailment"))
        or (bool(_number(row, "metric_is_open")) and is_refused and _is_empty(row, "metric_rubric"))
    )


def _is_empty(row: Row, column: str) -> bool:
    return row.get(column) in (None, "")


def _number(row: Row, column: str, when_empty: float = 0.0) -> float:
    return when_empty if _is_empty(row, column) else float(row[column])
