"""Lists and downloads files with huggingface_hub, whose variables choose the mirror and the token.

The library runs in a child process, so that cancelling never waits for its retries.
"""

import contextlib
import hashlib
import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import NamedTuple
from urllib.parse import unquote, urlsplit

from citewell.models import installed
from citewell.models.child import call_in_child
from citewell.models.errors import ModelError
from citewell.models.progress import MEGABYTE, ByteMeter, Reporter
from citewell.resources.messages import tr

QUIET = {"HF_HUB_DISABLE_TELEMETRY": "1", "HF_HUB_DISABLE_PROGRESS_BARS": "1"}
_GIT_HASH_LENGTH = 40
_TOKEN_VARIABLES = ("HF_TOKEN", "HUGGING_FACE_HUB_TOKEN")
_ADDRESS = re.compile(
    r"(?:https?://[^/]+/)?(?P<repository>\w[\w.-]*/\w[\w.-]*)"
    r"(?:/(?:blob|resolve|tree)/(?P<revision>[^/]+))?(?:[/:](?P<file>[^?]+))?/?(?:\?.*)?",
    re.ASCII,
)


class Refused(ModelError):
    """The hub answered, and will not give this model. Another one may work."""

    def __init__(self, message: str, status: int = 0) -> None:
        super().__init__(message)
        self.status = status


class _LoginExpired(ModelError):
    """The hub turned down a token that some other program's login left on this computer."""


@dataclass(frozen=True)
class Address:
    repository: str
    revision: str = "main"
    file: str = ""
    """A GGUF file's path, or a part of its name such as Q8_0."""

    @classmethod
    def parse(cls, text: str) -> "Address | None":
        """From OWNER/REPOSITORY, with :QUANTISATION or /FILE after it, or from the address of its page."""
        match = _ADDRESS.fullmatch(text.strip())
        return cls(match["repository"], match["revision"] or "main", unquote(match["file"] or "")) if match else None


class RemoteFile(NamedTuple):
    repository: str
    commit: str
    path: str
    size: int
    checksum: str
    """SHA-256 for a large file; Git's blob hash for a small one."""
    uses_token: bool = True


def list_files(address: Address, reporter: Reporter) -> list[RemoteFile]:
    files = call_in_child(_list, address, env=_environment(), while_waiting=reporter.check)
    return [f for f in files if not re.search(r"^/|[\\:]", f.path) and ".." not in PurePosixPath(f.path).parts]


def download(files: Sequence[RemoteFile], folder: Path, name: str, reporter: Reporter, extra_space: int = 0) -> None:
    """Goes on from what `folder` holds. `extra_space` is what will be made from the files."""
    folder.mkdir(parents=True, exist_ok=True)
    total = sum(file.size for file in files)
    installed.require_space(folder, total + extra_space - installed.size_of(folder))
    meter = ByteMeter(reporter, tr("Downloading {name}", name=name), total)

    def report() -> None:
        with contextlib.suppress(FileNotFoundError):  # A damaged file has just been thrown away.
            meter.move_to(installed.size_of(folder))

    report()
    call_in_child(_save, files, folder, env=_environment(), while_waiting=report)
    report()


def _environment() -> dict[str, str]:
    """GNOME writes a SOCKS5 proxy as socks://, which httpx does not know."""
    proxies = {name: value for name, value in os.environ.items() if name.lower().endswith("_proxy")}
    return QUIET | {name: re.sub("^socks://", "socks5://", value) for name, value in proxies.items()}


def _list(address: Address) -> list[RemoteFile]:
    try:
        return _list_with(address, uses_token=True)
    except _LoginExpired as expired:
        try:  # A public model needs no token.
            return _list_with(address, uses_token=False)
        except Refused as refusal:
            raise Refused(f"{refusal} {expired}", refusal.status) from None


def _list_with(address: Address, uses_token: bool) -> list[RemoteFile]:
    from huggingface_hub import HfApi
    from huggingface_hub.hf_api import RepoFile

    hub, repository = HfApi(library_name="citewell", token=None if uses_token else False), address.repository
    with _explained(repository):
        commit = hub.model_info(repository, revision=address.revision, timeout=30).sha or address.revision
        return [
            RemoteFile(
                repository, commit, file.path, file.size, file.lfs.sha256 if file.lfs else file.blob_id, uses_token
            )
            for file in hub.list_repo_tree(repository, recursive=True, revision=commit)
            if isinstance(file, RepoFile)
        ]


def _save(files: Sequence[RemoteFile], folder: Path) -> None:
    from huggingface_hub import constants, hf_hub_url
    from huggingface_hub.file_download import http_get
    from huggingface_hub.utils import build_hf_headers

    constants.DOWNLOAD_CHUNK_SIZE = MEGABYTE  # The most that a break loses.
    for file in files:
        headers = build_hf_headers(library_name="citewell", token=None if file.uses_token else False)
        target, url = folder / file.path, hf_hub_url(file.repository, file.path, revision=file.commit)
        target.parent.mkdir(parents=True, exist_ok=True)
        # hf_hub_download neither keeps a part for the next run nor checks what arrived.
        with target.open("ab") as output, _explained(file.repository):
            if output.tell() < file.size:
                http_get(url, output, resume_size=output.tell(), headers=headers, expected_size=file.size)
        is_small = len(file.checksum) == _GIT_HASH_LENGTH
        digest = hashlib.sha1(b"blob %d\0" % file.size) if is_small else hashlib.sha256()
        with target.open("rb") as saved:
            hashlib.file_digest(saved, lambda digest=digest: digest)  # type: ignore[misc]
        if digest.hexdigest() != file.checksum:
            target.unlink()
            raise ModelError(
                tr("{file} arrived damaged: its checksum is wrong. It was thrown away; try again.", file=file.path)
            )


@contextlib.contextmanager
def _explained(repository: str) -> Iterator[None]:
    from httpx2 import HTTPError
    from huggingface_hub import get_session
    from huggingface_hub.errors import HfHubHTTPError, OfflineModeIsEnabled
    from socksio import SOCKSError

    try:
        get_session()
    except ValueError:
        raise _unreachable(tr("the proxy is of a kind other than HTTP or SOCKS5")) from None
    try:
        yield
    except HfHubHTTPError as error:
        status = error.response.status_code
        if status == 401 and "credentials" in str(error.server_message):
            raise _rejected_token() from None
        if status == 429:
            raise ModelError(
                tr(
                    "The hub has had too many requests from this network (HTTP 429). Try again in a few minutes: the "
                    "download goes on where it stopped. An access token in HF_TOKEN raises the limit."
                )
            ) from None
        raise _refusal(repository, status) or _unreachable(f"HTTP {status}") from None
    except (HTTPError, SOCKSError, OfflineModeIsEnabled) as error:
        raise _unreachable(str(error) or type(error).__name__) from None
    except (ValueError, KeyError, TypeError):
        raise _unreachable(tr("its answer was not the hub's; a network may want you to sign in")) from None


def _rejected_token() -> ModelError:
    from huggingface_hub import constants

    if name := next((name for name in _TOKEN_VARIABLES if os.environ.get(name)), None):
        return ModelError(tr("The hub does not accept your access token. Renew {name}, or unset it.", name=name))
    text = tr("The token that an earlier login left in {path} is no longer accepted.", path=constants.HF_TOKEN_PATH)
    return _LoginExpired(text)


def _refusal(repository: str, status: int) -> Refused | None:
    absent = tr("There is no such repository or revision. Check the name.")
    barred = tr(
        "If it is gated, accept its licence on its page, with the account of your token in HF_TOKEN. "
        "Otherwise this network or mirror bars it."
    )
    private = tr("Check the name. A private or gated model needs your access token in HF_TOKEN.")
    if (cure := {401: private, 403: barred, 404: absent, 410: absent, 451: barred}.get(status)) is None:
        return None
    refused = tr("The hub refused {repository} (HTTP {status}).", repository=repository, status=status)
    return Refused(f"{refused} {cure}", status)


def _unreachable(reason: str) -> ModelError:
    from huggingface_hub import constants

    return ModelError(
        tr(
            "The download from {host} failed ({reason}). Check the connection and any proxy, then try again: it goes "
            "on where it stopped. For a computer that is never online, run `citewell models export FOLDER` on another "
            "one, and import that folder here.",
            host=urlsplit(constants.ENDPOINT).hostname,
            reason=reason,
        )
    )
