"""How often a question gets the right route, on questions that the classifier never saw."""

import argparse
import tomllib
from collections import Counter
from pathlib import Path

from citewell.engine.asking.routing import examples, trained
from citewell.engine.base.runtime import load_embedder
from citewell.engine.cli.common import add_common_options, settings_from

QUESTIONS = Path(__file__).parent / "data" / "routes.toml"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_common_options(parser)
    embedder = load_embedder(settings_from(parser.parse_args()))
    seen, right = {question.casefold() for question, _ in examples()}, Counter[bool]()
    for route, questions in tomllib.loads(QUESTIONS.read_text("utf-8")).items():
        for question in questions.strip().splitlines():
            assert question.casefold() not in seen, f"{question} is among the examples."
            chosen = trained(embedder).rank(question, embedder)[0].route
            right[chosen == route] += 1
            if chosen != route:
                print(f"{chosen}, not {route}: {question}")
    print(f"{right[True]} of {right.total()} right ({right[True] / right.total():.1%})")


if __name__ == "__main__":
    main()
