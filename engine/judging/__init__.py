"""Scores given answers against true ones: the metrics, the judge and the formula that joins them."""

from citewell.engine.judging.columns import COLUMNS, RETRIEVAL_COLUMNS, Column, Row
from citewell.engine.judging.fitting import Agreement, agreement, refit
from citewell.engine.judging.formula import FORMULA_VERSION, excel_formulas, excel_retrieval_formulas, results
from citewell.engine.judging.pair import Pair
from citewell.engine.judging.scorer import SCORING_VERSION, Scorer, score_retrieval
from citewell.engine.judging.weights import Weights

__all__ = [
    "COLUMNS",
    "FORMULA_VERSION",
    "RETRIEVAL_COLUMNS",
    "SCORING_VERSION",
    "Agreement",
    "Column",
    "Pair",
    "Row",
    "Scorer",
    "Weights",
    "agreement",
    "excel_formulas",
    "excel_retrieval_formulas",
    "refit",
    "results",
    "score_retrieval",
]
