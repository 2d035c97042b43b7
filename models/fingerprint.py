"""A short identity for a file of weights."""

import hashlib
from pathlib import Path


def file_fingerprint(path: Path) -> str:
    """From samples across the file, since hashing gigabytes at each start would be felt."""
    size = path.stat().st_size
    digest = hashlib.sha256(str(size).encode())
    with path.open("rb") as file:
        for offset in range(0, size, size // 32 + 1):
            file.seek(offset)
            digest.update(file.read(16384))
    return digest.hexdigest()[:16]
