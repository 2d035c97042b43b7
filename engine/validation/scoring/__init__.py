"""Scores given answers against true ones: the metrics, the judge and the formula that joins them."""

from citewell.engine.validation.scoring.columns import COLUMNS, RETRIEVAL_COLUMNS, Column, Row
from citewell.engine.validation.scoring.fitting import Agreement, agreement, refit
from citewell.engine.validation.scoring.formula import excel_formulas, excel_retrieval_formulas, results
from citewell.engine.validation.scoring.memo import SCORING_VERSION
from citewell.engine.validation.scoring.pair import Pair
from citewell.engine.validation.scoring.scorer import Scorer, score_retrieval
from citewell.engine.validation.scoring.weights import Weights

__all__ = [
    "COLUMNS",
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
