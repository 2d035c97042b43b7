"""The stock pipeline: what a user would write today with the same packages.

`python -m benchmarks.stock MODEL.gguf INDEX_FOLDER QUESTION THREADS` answers once, for timing a cold start.
"""

import sys
from functools import cached_property
from pathlib import Path
from typing import Any

EMBEDDER = "sentence-transformers/all-MiniLM-L6-v2"
CHUNK_SIZE, CHUNK_OVERLAP, CHUNKS_KEPT = 1000, 200, 4
_ANSWER = "Answer the question briefly, using only the context. If it does not hold the answer, say: I cannot answer."
_JUDGE = "Does the given answer match the true answer? Reply Yes or No, then say why in one sentence."


def index_folder(name: str) -> Path:
    return Path(__file__).parent / "results" / f"stock-{name}"


class Stock:
    def __init__(self, model_file: Path, index: Path, threads: int) -> None:
        import chromadb
        from sentence_transformers import SentenceTransformer

        self._model_file, self._threads = model_file, threads
        self.finished = index / "finished"
        self._embedder = SentenceTransformer(EMBEDDER, device="cpu")
        client = chromadb.PersistentClient(index, chromadb.Settings(anonymized_telemetry=False))
        self.chunks = client.get_or_create_collection("chunks", embedding_function=None)

    @cached_property
    def model(self) -> Any:
        from llama_cpp import Llama

        return Llama(
            str(self._model_file), n_ctx=4096, n_threads=self._threads, n_threads_batch=self._threads, verbose=False
        )

    def index(self, folder: Path) -> None:
        import pymupdf

        for file in sorted(folder.glob("*.pdf")):
            pages = [page.get_text() for page in pymupdf.open(file)]
            chunks = {
                f"{file.name}:{number}:{start}": text[start : start + CHUNK_SIZE]
                for number, text in enumerate(pages, 1)
                for start in range(0, max(len(text) - CHUNK_OVERLAP, 1), CHUNK_SIZE - CHUNK_OVERLAP)
                if text.strip()
            }
            texts = list(chunks.values())
            self.chunks.upsert(ids=list(chunks), documents=texts, embeddings=self._embedder.encode(texts))
        self.finished.touch()

    def answer(self, question: str) -> str:
        found = self.chunks.query(query_embeddings=self._embedder.encode([question]), n_results=CHUNKS_KEPT)
        return self._chat(_ANSWER, "Context:\n" + "\n\n".join(found["documents"][0]) + f"\n\nQuestion: {question}", 128)

    def judge(self, question: str, true: str, given: str) -> bool:
        reply = self._chat(_JUDGE, f"Question: {question}\nTrue answer: {true or 'none'}\nGiven answer: {given}", 32)
        return reply.lower().startswith("yes")

    def _chat(self, system: str, user: str, limit: int) -> str:
        messages = [{"role": "system", "content": system}, {"role": "user", "content": user}]
        reply = self.model.create_chat_completion(messages, max_tokens=limit, temperature=0)
        return str(reply["choices"][0]["message"]["content"]).strip()


if __name__ == "__main__":
    print(Stock(Path(sys.argv[1]), Path(sys.argv[2]), int(sys.argv[4])).answer(sys.argv[3]))
