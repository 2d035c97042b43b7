"""LlamaIndex at its defaults, run by the Python of scripts/peers.py: MODEL.gguf THREADS DOCUMENTS INDEX_FOLDER.

It writes a line of JSON when its index is ready, and one for each question that it reads.
"""

import json
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from llama_cpp import Llama
from llama_cpp.llama_chat_format import Jinja2ChatFormatter
from llama_index.core import Settings, SimpleDirectoryReader, StorageContext, VectorStoreIndex, load_index_from_storage
from llama_index.embeddings.huggingface import HuggingFaceEmbedding
from llama_index.llms.llama_cpp import LlamaCPP

EMBEDDER = "sentence-transformers/all-MiniLM-L6-v2"


def in_chat_template(model_file: str) -> Callable[[str], str]:
    """LlamaIndex leaves the template to its user. Thinking is off, as it is in Citewell."""
    template = Llama(model_file, vocab_only=True, verbose=False).metadata["tokenizer.chat_template"]
    render = Jinja2ChatFormatter(template, eos_token="", bos_token="")
    return lambda text: str(render(messages=[{"role": "user", "content": text}], enable_thinking=False).prompt)


def index_of(documents: str, folder: Path) -> Any:
    if folder.exists():
        return load_index_from_storage(StorageContext.from_defaults(persist_dir=str(folder)))
    index = VectorStoreIndex.from_documents(SimpleDirectoryReader(documents).load_data())
    index.storage_context.persist(folder)
    return index


def main(model_file: str, threads: str, documents: str, folder: str) -> None:
    Settings.embed_model = HuggingFaceEmbedding(EMBEDDER)
    start = time.perf_counter()
    index = index_of(documents, Path(folder))
    print(json.dumps({"seconds": time.perf_counter() - start}), flush=True)
    model = LlamaCPP(
        model_path=model_file,
        model_kwargs={"n_threads": int(threads), "n_threads_batch": int(threads)},
        completion_to_prompt=in_chat_template(model_file),
        verbose=False,
    )
    engine = index.as_query_engine(llm=model, streaming=True)
    for question in sys.stdin:
        start = time.perf_counter()
        pieces = [(time.perf_counter() - start, piece) for piece in engine.query(json.loads(question)).response_gen]
        text, seconds = "".join(piece for _, piece in pieces).strip(), time.perf_counter() - start
        first_word = next((moment for moment, piece in pieces if piece.strip()), seconds)
        print(json.dumps({"text": text, "seconds": seconds, "first_word": first_word}), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
