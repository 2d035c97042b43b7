"""How a setting names a model on a server: http://HOST:PORT/v1, with #NAME after it where the server has several."""

from dataclasses import dataclass
from urllib.parse import unquote, urlsplit

from citewell.models.errors import ModelError
from citewell.resources.messages import tr

KEY_VARIABLE = "CITEWELL_MODEL_KEY"


def is_address(name: str) -> bool:
    """The page of a model on Hugging Face names a download, not a server."""
    name = name.strip().lower()
    return name.startswith(("http://", "https://")) and not name.startswith(
        ("https://huggingface.co/", "https://hf.co/")
    )


@dataclass(frozen=True)
class Address:
    base: str
    """Where /models and /chat/completions are."""
    model: str = ""

    @classmethod
    def parse(cls, text: str) -> "Address":
        """Settings are saved and shown, so an address that could hold a key is refused, and not repeated."""
        try:
            parts = urlsplit(text.strip())
            is_whole = is_address(text) and parts.hostname and parts.port != 0 and " " not in parts.netloc
        except ValueError:
            is_whole = False
        if not is_whole:
            raise ModelError(tr("A server's address must look like http://127.0.0.1:8080/v1."))
        if "@" in parts.netloc or parts.query:
            text = tr("A server's address may hold no password or key. Put the key in the environment variable {name}.")
            raise ModelError(text.format(name=KEY_VARIABLE))
        path = parts.path.rstrip("/").removesuffix("/chat/completions") or "/v1"
        return cls(f"{parts.scheme}://{parts.netloc}{path}", unquote(parts.fragment).strip())

    def __str__(self) -> str:
        return f"{self.base}#{self.model}" if self.model else self.base

    @property
    def root(self) -> str:
        """Where the server's own API is."""
        return self.base.removesuffix("/v1")

    @property
    def host(self) -> str:
        return urlsplit(self.base).hostname or ""
