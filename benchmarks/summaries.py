"""ROUGE and time of the summary strategies on arXiv articles, and the fitting of the sentence ranking.

    python -m benchmarks.summaries fit --data ../shared/data          # no model
    python -m benchmarks.summaries support --data ../shared/data      # no language model
    python -m benchmarks.summaries quick --data ../shared/data
    python -m benchmarks.summaries strategies --data ../shared/data

Finished summaries are reused, so a run can be stopped and started again.
"""

import argparse
import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from statistics import fmean

import numpy as np

from citewell.engine.base.runtime import load_entailer
from citewell.engine.base.settings import Settings
from citewell.engine.documents.reader import read_document
from citewell.engine.documents.types import Document
from citewell.engine.evidence.claims import ClaimChecker
from citewell.engine.summaries.api import articles_in, summarize
from citewell.engine.summaries.chart import draw_chart
from citewell.engine.summaries.features import candidates_of, describe, ranking_rules
from citewell.engine.summaries.rouge import rouge
from citewell.engine.summaries.selection import select_sentences
from citewell.engine.summaries.types import DEFAULT_WORDS, ROUGE_KINDS, STRATEGIES, Comparison
from citewell.engine.text.language import content_stems, stems

RESULTS = Path(__file__).parent / "results"
FOLDS = 5


@dataclass(frozen=True)
class Article:
    path: Path
    document: Document
    abstract: str


def load(folder: Path) -> list[Article]:
    found = articles_in(folder).items()
    return [Article(path, read_document(path), reference.read_text("utf-8")) for path, reference in found if reference]


def training_rows(article: Article) -> tuple[list[str], np.ndarray, np.ndarray]:
    """Each sentence's features, and its overlap with the abstract; both relative to the article's mean."""
    candidates = candidates_of(article.document, DEFAULT_WORDS)
    columns = describe(candidates, "en").columns
    names = [name for name in columns if name not in ranking_rules()["set"]]
    words, pairs = set(content_stems(article.abstract, "en")), set(pairwise(stems(article.abstract, "en")))
    sentences = [stems(candidate.sentence.text, "en") for candidate in candidates]
    overlap = np.array([(len(words & set(s)) + 2 * len(pairs & set(pairwise(s)))) / (len(s) + 5) for s in sentences])
    features = np.column_stack([columns[name] for name in names])
    return names, features - features.mean(axis=0), (overlap - overlap.mean()) / overlap.std()


def fitted(rows: Sequence[tuple[list[str], np.ndarray, np.ndarray]]) -> dict[str, float]:
    from sklearn.linear_model import Ridge

    model = Ridge(alpha=3).fit(np.vstack([row[1] for row in rows]), np.concatenate([row[2] for row in rows]))
    return {name: round(float(weight), 2) for name, weight in zip(rows[0][0], model.coef_, strict=True)}


def out_of_fold(articles: Sequence[Article]) -> list[dict[str, float]]:
    """For each article, weights that were fitted without it."""
    rows = [training_rows(article) for article in articles]
    folds = [fitted([row for i, row in enumerate(rows) if i % FOLDS != fold]) for fold in range(FOLDS)]
    return [folds[i % FOLDS] for i in range(len(articles))]


def show(label: str, scores: Iterable[Mapping[str, float]]) -> None:
    scores = list(scores)
    means = " / ".join(f"{fmean(score[kind] for score in scores):.1f}" for kind in ROUGE_KINDS)
    print(f"{label} ({len(scores)} articles): {means}", flush=True)


def fit(args: argparse.Namespace) -> None:
    def extract(article: Article, weights: Mapping[str, float]) -> dict[str, float]:
        chosen = select_sentences(article.document, DEFAULT_WORDS, "en", weights)
        return rouge("\n".join(sentence.text for sentence in chosen), article.abstract)

    articles = load(args.data / "arxiv")
    weights = fitted([training_rows(article) for article in articles])
    print("[fitted]", *(f"{name} = {weight}" for name, weight in weights.items()), sep="\n")
    show("Selection alone, cross-validated", map(extract, articles, out_of_fold(articles)))
    show("Selection alone, first10", (extract(article, weights) for article in load(args.data / "arxiv/first10")))


def support(args: argparse.Namespace) -> None:
    """An abstract should mostly be borne out by its own article, and not by the next one."""
    from citewell.engine.text.sentences import split_sentences

    articles, entailer = load(args.data / "arxiv")[: args.articles], load_entailer(Settings())
    checkers = [
        ClaimChecker([s.text for b in a.document.blocks for s in b.sentences], "en", entailer) for a in articles
    ]
    for label, against in (("its own article", checkers), ("another article", checkers[1:] + checkers[:1])):
        flags = [
            not checker.check(sentence).supported
            for article, checker in zip(articles, against, strict=True)
            for sentence in split_sentences(article.abstract)
        ]
        print(f"Abstract sentences flagged against {label}: {fmean(flags):.0%} of {len(flags)}")


def run(args: argparse.Namespace, name: str, tasks: Iterable[tuple[Path, str]]) -> None:
    summaries = []
    for path, strategy in tasks:
        reference = path.with_suffix(".abstract.txt")
        summaries.append(summarize(path, strategy=strategy, reference=reference, model=args.model, fresh=args.fresh))
        print(path.name, strategy, summaries[-1].rouge, f"{summaries[-1].seconds:.1f} s", flush=True)
    comparison = Comparison(tuple(summaries))
    draw_chart(comparison, RESULTS / f"summaries-{name}.png")
    (RESULTS / f"summaries-{name}.json").write_text(json.dumps(comparison.to_dict(), indent=1), "utf-8")
    print(name, *comparison.table, sep="\n", flush=True)


def quick(args: argparse.Namespace) -> None:
    def with_unseen_weights(articles: Sequence[Article]) -> Iterable[tuple[Path, str]]:
        for article, weights in list(zip(articles, out_of_fold(articles), strict=True))[: args.articles]:
            ranking_rules()["fitted"] = weights
            yield article.path, "quick"

    run(args, "first10", ((path, "quick") for path in articles_in(args.data / "arxiv/first10")))
    run(args, "cross-validated", with_unseen_weights(load(args.data / "arxiv")))


def strategies(args: argparse.Namespace) -> None:
    articles = load(args.data / "arxiv")
    weights = dict(zip((article.path for article in articles), out_of_fold(articles), strict=True))

    def tasks() -> Iterable[tuple[Path, str]]:
        for path in sorted(weights, key=lambda path: len(path.read_text("utf-8").split()))[: args.articles or 3]:
            ranking_rules()["fitted"] = weights[path]
            yield from ((path, strategy) for strategy in args.strategies)

    run(args, "strategies", tasks())


def main() -> None:
    parts = {part.__name__: part for part in (fit, support, quick, strategies)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("part", choices=parts)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--model", default="smollm3-3b")
    parser.add_argument("--articles", type=int, help="how many of the 30 to run: the first, or the shortest (3)")
    parser.add_argument("--strategies", nargs="+", choices=STRATEGIES, default=STRATEGIES)
    parser.add_argument("--fresh", action="store_true", help="do not reuse finished summaries")
    args = parser.parse_args()
    parts[args.part](args)


if __name__ == "__main__":
    main()
