"""Perplexity and reading speed of several GGUF files of one model, which take turns on the same text.

python -m benchmarks.quantisations TEXT.txt first.gguf second.gguf
"""

import argparse
import math
import time
from pathlib import Path

from citewell.models.llama.native import MAX_OUTPUTS, Context, Entry
from citewell.models.llama.reply import log_probability
from citewell.models.loading import thread_count


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("text", type=Path)
    parser.add_argument("models", type=Path, nargs="+")
    parser.add_argument("--tokens", type=int, default=768)
    args = parser.parse_args()
    contexts = {path: Context(path, args.tokens, thread_count(0), 0) for path in args.models}
    tokens = contexts[args.models[0]].vocabulary.tokenize(args.text.read_text("utf-8"))[: args.tokens + 1]
    seconds, surprise = dict.fromkeys(contexts, 0.0), dict.fromkeys(contexts, 0.0)
    count = len(tokens) - 1
    for start in range(0, count, MAX_OUTPUTS):
        places = range(start, min(start + MAX_OUTPUTS, count))
        for path, context in contexts.items():
            began = time.perf_counter()
            context.decode([Entry(tokens[at], at, 0, True) for at in places])
            seconds[path] += time.perf_counter() - began
            surprise[path] -= sum(log_probability(context.logits(at - start), tokens[at + 1]) for at in places)
    for path in contexts:
        print(f"{path.name}: perplexity {math.exp(surprise[path] / count):.2f}, {count / seconds[path]:.1f} tokens/s")


if __name__ == "__main__":
    main()
