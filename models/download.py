"""Downloads files so that they resume, and take their names only once their checksums match."""

import hashlib
import http.client
import os
import time
from collections.abc import Sequence
from pathlib import Path

from citewell.models import hub, installed
from citewell.models.errors import ModelError
from citewell.models.hub import RemoteFile
from citewell.models.progress import ByteMeter, Reporter

BLOCK = 1 << 20
RETRY_PAUSES = (0.5, 2.0, 5.0)
GIT_HASH_LENGTH = 40


def download(files: Sequence[RemoteFile], folder: Path, name: str, reporter: Reporter, extra_space: int = 0) -> None:
    """`extra_space` is what will be made from the files, so that a lack of it is found first."""
    folder.mkdir(parents=True, exist_ok=True)
    total = sum(file.size for file in files)
    installed.require_space(folder, total + extra_space - installed.size_of(folder), f"Getting {name}")
    meter = ByteMeter(reporter, f"Downloading {name}", total)
    for file in files:
        before, target = meter.done, folder / file.path
        if not (target.is_file() and _matches(file, target, reporter)):
            _download_file(file, target, meter)
        meter.move_to(before + file.size)


def _download_file(file: RemoteFile, target: Path, meter: ByteMeter) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    # Named by the checksum, so that parts of two versions of a file are never joined.
    part = target.with_name(f"{target.name}.{hashlib.sha256(file.checksum.encode()).hexdigest()[:12]}.part")
    part.touch()
    before, failures = meter.done, 0
    while (start := part.stat().st_size) < file.size:
        try:
            _append(file, part, meter, before)
        except hub.Unreachable:
            failures = 0 if part.stat().st_size >= start + BLOCK else failures
            if failures == len(RETRY_PAUSES):
                raise
            time.sleep(RETRY_PAUSES[failures])
            failures += 1
            meter.reporter.check()
    if not _matches(file, part, meter.reporter):
        part.unlink()
        raise ModelError(f"{file.path} arrived damaged: its checksum is wrong. It was thrown away; try again.")
    part.replace(target)


def _append(file: RemoteFile, part: Path, meter: ByteMeter, before: int) -> None:
    with file.open(part.stat().st_size) as response:
        resumed = response.status == http.HTTPStatus.PARTIAL_CONTENT
        with part.open("ab" if resumed else "wb") as output:
            while output.tell() < file.size:
                meter.move_to(before + output.tell())
                output.write(_next_block(response))
            output.flush()
            os.fsync(output.fileno())


def _next_block(response: http.client.HTTPResponse) -> bytes:
    try:
        block = response.read1(BLOCK)
    except (OSError, http.client.HTTPException) as error:
        raise hub.unreachable(error) from None
    if not block:
        raise hub.unreachable("the connection closed early")
    return block


def _matches(file: RemoteFile, path: Path, reporter: Reporter) -> bool:
    digest = hashlib.sha1(b"blob %d\0" % file.size) if len(file.checksum) == GIT_HASH_LENGTH else hashlib.sha256()
    with path.open("rb") as stream:
        while block := stream.read(BLOCK):
            digest.update(block)
            reporter.check()
    return digest.hexdigest() == file.checksum
