"""Text under keys, which programs read and write. A named memory outlives the run."""

from citewell.engine.base.provenance import holds_protected_text
from citewell.engine.base.store import Store

_NAMES = "memory names"


class Memory:
    """Without a name it lasts as long as the object. Keys are alike whatever their case and spacing."""

    def __init__(self, name: str | None = None) -> None:
        self.name = name.strip() if name else None
        self._store = Store(f"memory/{self.name}") if self.name else None
        self._temporary: dict[str, str] = {}

    def items(self) -> dict[str, str]:
        """Every key with its text, oldest first."""
        return self._store.items() if self._store else dict(self._temporary)

    def keys(self) -> list[str]:
        return list(self.items())

    def read(self, key: str) -> str | None:
        return self.items().get(self._spelling(key))

    def write(self, key: str, text: str) -> None:
        """Replaces whatever the key held. The text may come from a protected document, which is never written."""
        if self._store and self.name:
            save = Store.hold if holds_protected_text() else Store.put
            save(Store(_NAMES), self.name, True)
            save(self._store, self._spelling(key), text)
        else:
            self._temporary[self._spelling(key)] = text

    def delete(self, key: str) -> None:
        if self._store:
            self._store.delete(self._spelling(key))
        else:
            self._temporary.pop(self._spelling(key), None)

    def clear(self) -> None:
        self._temporary.clear()
        if self._store and self.name:
            self._store.clear()
            Store(_NAMES).delete(self.name)

    def _spelling(self, key: str) -> str:
        # Keys are listed with commas between them, so they cannot hold one.
        key = " ".join(key.replace(",", " ").split())
        return next((known for known in self.items() if known.casefold() == key.casefold()), key)


def memory_names() -> list[str]:
    return sorted(Store(_NAMES).items())
