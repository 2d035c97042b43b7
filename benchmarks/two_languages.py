"""Search for the same model-labelled questions in English and in Latvian, over the English `wiki` and `explain`."""

import csv
from pathlib import Path

from benchmarks import qa_sets
from benchmarks.retrieval import ranks
from citewell.engine.cli.common import settings_from
from citewell.engine.library.api import open_library

QUESTIONS = Path(__file__).parent / "data" / "two_languages.tsv"


def main() -> None:
    args = qa_sets.parser_for(__doc__).parse_args()
    labelled = list(csv.DictReader(QUESTIONS.read_text("utf-8").splitlines(), delimiter="\t"))
    docs = [qa_sets.documents(args.data, name) for name in ("wiki", "explain")]
    with open_library(settings_from(args), docs=docs) as library:
        for language in ("en", "lv"):
            rows = [qa_sets.Row(r[language], False, ("",), r["file"], frozenset([int(r["page"])])) for r in labelled]
            found = ranks(library, rows)
            for half, part in (("odd rows", found[::2]), ("even rows", found[1::2])):
                within = ", ".join(f"top {top}: {sum(rank <= top for rank in part)}" for top in (1, 3, 5))
                print(f"{language}, {len(part)} {half}: {within}", flush=True)


if __name__ == "__main__":
    main()
