"""Why a file was not read."""

from pathlib import Path
from typing import Any

from citewell.engine.base.errors import InputError
from citewell.resources.messages import tr


class UnreadableDocument(InputError):
    """`reason` gives the cause and the cure; the message puts the file's name before it."""

    def __init__(self, path: Path | str, reason: str) -> None:
        self.path, self.reason = Path(path), reason
        super().__init__(f"{self.path.name or path}: {reason}")

    @classmethod
    def of_error(cls, path: Path, error: Exception) -> "UnreadableDocument":
        """Parsers raise nearly anything on a damaged file."""
        if isinstance(error, OSError) and error.strerror:
            cause = error.strerror
            return cls(
                path, tr("cannot be opened ({cause}). Close it elsewhere and check its permissions.", cause=cause)
            )
        cause = f"{type(error).__name__}: {error}"[:150]
        return cls(path, tr("seems damaged ({cause}). Open it in its own program and save a fresh copy.", cause=cause))

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.path, self.reason)


class NeedsPassword(UnreadableDocument):
    """The password is missing or wrong."""

    @classmethod
    def of(cls, path: Path, password: str | None) -> "NeedsPassword":
        if password:
            return cls(path, tr("did not open with that password. Give the right one, or save a copy without it."))
        return cls(path, tr("is encrypted and needs a password. Give the right one, or save a copy without it."))


class ParserFailed(UnreadableDocument):
    """The parser crashed or hung. Another try may succeed."""
