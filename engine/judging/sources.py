"""Whether the cited and the retrieved pages are the true ones."""

import unicodedata
from collections.abc import Sequence
from pathlib import PureWindowsPath

from citewell.engine.judging.columns import Row
from citewell.engine.judging.pair import Citation, Pair


def source_metrics(pair: Pair) -> Row:
    """Empty where the test names no file or page to compare with, and where the chatbot cites none."""
    names_source = bool(pair.true_files or pair.true_pages)
    ranks = (rank for rank, hit in enumerate(_distinct_pages(pair), 1) if _is_true_page(pair, *hit))
    return {
        "metric_is_match_reference_doc_filename": _is_true_file(pair, pair.file)
        if pair.true_files and pair.file
        else None,
        "metric_is_match_reference_doc_filename_page": (
            _is_true_page(pair, pair.file, pair.page) if pair.true_pages and pair.page else None
        ),
        "metric_retrieval_rank": next(ranks, 0) if names_source and pair.retrieved else None,
        "metric_seconds": None if pair.seconds is None else round(pair.seconds, 3),
    }


def best_citation(pair: Pair, citations: Sequence[Citation]) -> Citation:
    """The true source wherever it stands in the list, or else one from the true file, or else the first."""

    def nearness(citation: Citation) -> tuple[bool, bool]:
        return _is_true_page(pair, citation.file, citation.page), _is_true_file(pair, citation.file)

    return max(citations, key=nearness, default=Citation())


def same_file(written: str, actual: str) -> bool:
    """A tester may write a path, another letter case, or no extension."""
    first, second = _name(written), _name(actual)
    return bool(second.name) and (first.name in (second.name, second.stem) or first.stem == second.name)


def _distinct_pages(pair: Pair) -> list[tuple[str, int]]:
    # Small passages give a page many hits; counting each would favour large ones.
    return list(dict.fromkeys((file, page) for file, page in pair.retrieved))


def _is_true_file(pair: Pair, file: str) -> bool:
    return any(same_file(true, file) for true in pair.true_files)


def _is_true_page(pair: Pair, file: str, page: int | None) -> bool:
    return (not (pair.true_files and file) or _is_true_file(pair, file)) and (
        not pair.true_pages or page in pair.true_pages
    )


def _name(file: str) -> PureWindowsPath:
    return PureWindowsPath(PureWindowsPath(unicodedata.normalize("NFC", file).strip().strip('"').casefold()).name)
