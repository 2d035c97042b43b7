"""Model-labelled questions on `reports` in an analyst's words, not the report's: "rivals as of FY2022".

An answer is right if it matches its row's expression, so read them too. A row without one should be refused.
"""

import csv
import re
from collections import Counter
from pathlib import Path

from benchmarks import qa_sets
from citewell.engine.asking.respond import respond
from citewell.engine.base.caching import CachedModel
from citewell.engine.cli.common import settings_from
from citewell.engine.library.api import open_library

QUESTIONS = Path(__file__).parent / "data" / "own_words.tsv"


def main() -> None:
    parser = qa_sets.parser_for(__doc__)
    parser.add_argument("--parts", nargs="+", choices=("fitted", "unseen"), default=["fitted", "unseen"])
    args = parser.parse_args()
    rows = list(csv.DictReader(QUESTIONS.read_text("utf-8").splitlines(), delimiter="\t"))
    with open_library(settings_from(args), docs=[qa_sets.documents(args.data, "reports")]) as library:
        model = CachedModel(library.settings)
        for part in args.parts:
            outcomes = Counter[str]()
            for row in (row for row in rows if row["part"] == part):
                answer = respond(row["question"], library, model=model)
                is_right = row["holds"] and re.search(row["holds"], answer.text, re.DOTALL)
                outcome = "refused" if not answer.answered else "right" if is_right else "wrong"
                outcomes[outcome if row["holds"] else f"unanswerable and {outcome}"] += 1
                print(f"{outcome:8}{row['question']} {answer.text * answer.answered!r}", flush=True)
            print(part, dict(outcomes), flush=True)


if __name__ == "__main__":
    main()
