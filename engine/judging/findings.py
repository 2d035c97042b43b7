"""From what was found of each statement: the part to compare with the true answer, and the metrics of the rest."""

from collections.abc import Sequence
from dataclasses import replace

from citewell.engine.judging.columns import Row
from citewell.engine.judging.grounding import Finding, Grounding
from citewell.engine.judging.marks import marks_cell
from citewell.engine.judging.reply import Statement

_FREE_CLAIMS = 8
"""True extra facts cost nothing, up to this many. Beyond them a reply is a pasted passage, and padded."""
_NOTABLE_DOUBT = 0.35


def to_compare(findings: Sequence[Finding], is_sentence: bool) -> list[Statement]:
    """For a sentence, the statements that answer.

    A name or a figure can be undone by another guess, so there only courtesies and true extra facts are set aside.
    """
    if is_sentence:
        kept = [each.statement for each in findings if each.is_answer]
    else:
        free = [each for each in findings if each.status == "borne out" and not each.is_answer][:_FREE_CLAIMS]
        kept = [each.statement for each in findings if each.is_answer or not (each.is_courtesy or each in free)]
    openings = {statement.opening for statement in kept}
    return kept + [
        each.statement
        for each in findings
        if each.statement.is_lead_in and f"{each.statement.text.rstrip(':')}:" in openings
    ]


def is_pasted(findings: Sequence[Finding]) -> bool:
    return sum(not (each.is_answer or each.is_courtesy) for each in findings) > _FREE_CLAIMS


def known_true(findings: Sequence[Finding]) -> str:
    """The text that the true answer or a source bears out."""
    borne = (each for each in findings if each.status in ("matched", "borne out") and not each.is_restatement)
    return "\n".join(each.statement.text for each in borne)


def claim_metrics(findings: Sequence[Finding], grounding: Grounding, is_match: bool) -> Row:
    """`is_match` says whether the reply was found to say what the true answer says."""
    claims = [each for each in findings if each.status]
    # What was only taken for the true answer is none, if the comparison says otherwise.
    claims = [replace(each, status="unsupported") if each.is_restatement and not is_match else each for each in claims]
    unchecked = [each for each in claims if each.status == "unchecked"]
    row: Row = {"metric_claims": marks_cell(mark for each in claims if (mark := each.mark))}
    if unchecked:
        row |= {"metric_unchecked_claims": len(unchecked), "metric_unsupported_claim": unchecked[0].statement.whole}
    worst = max(claims, key=lambda each: each.doubt, default=None)
    if worst and worst.doubt >= _NOTABLE_DOUBT:
        row |= {"metric_unsupported": worst.doubt, "metric_unsupported_claim": worst.statement.whole}
    if not (worst and grounding.has_sources):
        return row
    # Harmless advice needs no source, so it counts neither way.
    counted = [each for each in claims if not 0 < each.doubt < _NOTABLE_DOUBT and each.status != "unchecked"]
    borne = [each.status == "borne out" or _is_backed_answer(each, grounding) for each in counted]
    return row | {"metric_unsupported": worst.doubt, "metric_faithfulness": sum(borne) / len(borne) if borne else None}


def _is_backed_answer(finding: Finding, grounding: Grounding) -> bool:
    """The contexts that the chatbot returned must bear it out too. With none, being the true answer is enough."""
    if finding.status != "matched" and not finding.is_restatement:
        return False
    in_contexts = grounding.is_in_contexts(finding)
    return finding.status == "matched" if in_contexts is None else in_contexts
