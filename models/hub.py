"""Talks to the Hugging Face hub, or to the mirror in HF_ENDPOINT. Citewell's only use of the network."""

import http.client
import json
import os
import re
import ssl
import urllib.error
import urllib.request
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import Any
from urllib.parse import quote, unquote, urlsplit

from citewell.models.errors import ModelError

REFUSALS = (401, 403, 404, 410, 451)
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


class Unreachable(ModelError):
    """The connection failed or broke. Trying again may work."""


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


@dataclass(frozen=True)
class RemoteFile:
    address: Address
    path: str
    size: int
    checksum: str
    """SHA-256 for a large file; Git's blob hash for a small one."""

    def open(self, start: int = 0) -> http.client.HTTPResponse:
        place = f"{self.address.repository}/resolve/{self.address.revision}/{quote(self.path)}"
        return _open(f"{endpoint()}/{place}", self.address.repository, {"Range": f"bytes={start}-"} if start else {})


def endpoint() -> str:
    return (os.environ.get("HF_ENDPOINT") or "https://huggingface.co").rstrip("/")


def list_files(address: Address) -> list[RemoteFile]:
    url: str | None = f"{endpoint()}/api/models/{address.repository}/tree/{address.revision}?recursive=true"
    files = []
    while url:
        with _open(url, address.repository, {}) as response:
            try:
                files += [_remote_file(address, row) for row in json.load(response) if row["type"] == "file"]
            except (OSError, ValueError, KeyError, TypeError, http.client.HTTPException):
                raise unreachable("its answer was not a list of files; a network may want you to sign in") from None
            following = re.search(r'<([^>]+)>;\s*rel="next"', response.headers.get("Link", ""))
        # A mirror may pass on the hub's own link, so only the query is taken from it.
        url = f"{url.partition('?')[0]}?{urlsplit(following[1]).query}" if following else None
    return [file for file in files if _stays_inside(file.path)]


def unreachable(reason: object) -> Unreachable:
    return Unreachable(
        f"The download from {urlsplit(endpoint()).hostname} failed ({reason}). Check the connection and any proxy, "
        "then try again: it goes on where it stopped. For a computer that is never online, run "
        "`citewell models export FOLDER` on another one, and import that folder here."
    )


def _remote_file(address: Address, row: dict[str, Any]) -> RemoteFile:
    return RemoteFile(address, row["path"], int(row["size"]), (row.get("lfs") or row)["oid"])


def _stays_inside(path: str) -> bool:
    return not re.search(r"^/|[\\:]", path) and ".." not in PurePosixPath(path).parts


class _HubToken(urllib.request.BaseHandler):
    """Sends HF_TOKEN to the hub alone, never to the storage host that a download is redirected to."""

    def http_request(self, request: urllib.request.Request) -> urllib.request.Request:
        token = os.environ.get("HF_TOKEN", "").strip()
        if token and urlsplit(request.full_url)[:2] == urlsplit(endpoint())[:2]:
            request.add_unredirected_header("Authorization", f"Bearer {token}")
        return request

    https_request = http_request


def _open(url: str, repository: str, headers: dict[str, str]) -> http.client.HTTPResponse:
    import truststore

    certificates = truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    opener = urllib.request.build_opener(urllib.request.HTTPSHandler(context=certificates), _HubToken)
    try:
        request = urllib.request.Request(url, headers={"User-Agent": "citewell", **headers})
        response: http.client.HTTPResponse = opener.open(
            request, timeout=float(os.environ.get("HF_HUB_DOWNLOAD_TIMEOUT") or 30)
        )
    except urllib.error.HTTPError as error:
        error.close()
        if error.code in REFUSALS:
            raise Refused(f"The hub refused {repository} (HTTP {error.code}).", error.code) from None
        raise unreachable(f"HTTP {error.code}") from None
    except (OSError, ValueError, http.client.HTTPException) as error:
        raise unreachable(getattr(error, "reason", error)) from None
    return response
