"""Where a chatbot answers over HTTP, and the shape of its requests and replies."""

import os
import re
import tomllib
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any, Literal
from urllib.parse import urlsplit

from pydantic import ConfigDict, Field, ValidationError

from citewell.engine.base.errors import InputError
from citewell.engine.base.records import Record
from citewell.engine.text.decoding import decode_text
from citewell.resources.messages import tr

KEY_VARIABLE = "CITEWELL_CHATBOT_KEY"
Part = Literal["answer", "sources", "contexts", "file", "page", "quote", "conversation"]
_BLANK = re.compile(r"\$\{(\w+)\}|\{(\w+)\}")
_OUR_BLANKS = ("question", "conversation", "messages", "history")


@dataclass(frozen=True)
class Endpoint(Record):
    """With no `request`, `url` is an OpenAI base address. ${NAME} in any text stands for that environment variable."""

    __pydantic_config__ = ConfigDict(extra="forbid")

    url: str
    model: str = ""
    """For an OpenAI endpoint; by default the first chat model that it lists."""
    key_variable: str = ""
    """The environment variable that holds the bearer key; by default CITEWELL_CHATBOT_KEY, if that is set."""
    timeout: Annotated[float, Field(gt=0, le=3600)] = 60.0
    parallel: Annotated[int, Field(ge=1, le=64)] = 4
    retries: Annotated[int, Field(ge=0, le=10)] = 2
    headers: dict[str, str] = field(default_factory=dict, repr=False)
    request: dict[str, Any] = field(default_factory=dict)
    """The JSON to post, with {question}, {conversation}, {messages} or {history} where those belong."""
    response: dict[Part, str] = field(default_factory=dict)
    """A JMESPath for each part of the reply. Those of file, page and quote start from one source."""
    parameters: dict[str, Any] = field(default_factory=dict)
    """The chatbot's own settings, which `tune` can search. Each fills the blank {name}."""

    @classmethod
    def load(cls, path: Path) -> "Endpoint":
        try:
            return cls.from_dict(tomllib.loads(decode_text(path.read_bytes())))
        except OSError as error:
            raise InputError(tr("{path}: there is no such file. Check the path.", path=path)) from error
        except tomllib.TOMLDecodeError as error:
            raise InputError(tr("{path}: is not TOML ({error}). Mend that line.", path=path, error=error)) from error
        except ValidationError as error:
            first = error.errors()[0]
            text = tr("{path}: {key} is missing or wrong ({why}). The manual's page on validating lists the keys.")
            raise InputError(text.format(path=path, key=".".join(map(str, first["loc"])), why=first["msg"])) from None

    @property
    def name(self) -> str:
        """The address without its password or its query, which may hold a key."""
        parts = urlsplit(self.url)
        return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path}"

    @property
    def all_headers(self) -> dict[str, str]:
        variable = self.key_variable or (KEY_VARIABLE if os.environ.get(KEY_VARIABLE) and not self.headers else "")
        return ({"Authorization": f"Bearer ${{{variable}}}"} if variable else {}) | self.headers

    def blanks(self) -> set[str]:
        """The names that stand in curly brackets anywhere in a request."""
        return {
            found[2] for found in _BLANK.finditer(repr((self.url, self.model, self.headers, self.request))) if found[2]
        }

    def check_blanks(self) -> None:
        blanks = self.blanks()
        if self.request and not blanks & {"question", "messages"}:
            raise InputError(
                tr("[request] does not say where the question goes. Put {blank} there.", blank="{question}")
            )
        for name in self.parameters:
            if name in _OUR_BLANKS:
                raise InputError(tr("A parameter cannot be called {name}. Give it another name.", name=name))
            if self.request and name not in blanks:
                text = tr("[request] does not say where the parameter {name} goes. Put {blank} there.")
                raise InputError(text.format(name=name, blank=f"{{{name}}}"))

    def secrets(self) -> list[str]:
        """The values of the environment variables that it names."""
        names = [found[1] for found in _BLANK.finditer(repr((self.url, self.all_headers, self.request))) if found[1]]
        if self.key_variable and self.key_variable not in names:
            raise InputError(tr("Give the name of an environment variable that holds the key, not the key itself."))
        for name in names:
            if not os.environ.get(name, "").strip():
                # What was given as the name may be the key itself, so a name of the form's is not repeated.
                shown = "key_variable" if name == self.key_variable and not name.isupper() else name
                raise InputError(tr("The environment variable {name} is not set. Put the key in it.", name=shown))
        return [os.environ[name].strip() for name in names]


def filled(template: Any, blanks: dict[str, Any]) -> Any:
    """A blank that stands alone keeps its type, and its key is left out while it is None. Other brackets are text."""
    if isinstance(template, dict):
        return {key: value for key, each in template.items() if (value := filled(each, blanks)) is not None}
    if isinstance(template, list):
        return [filled(each, blanks) for each in template]
    if not isinstance(template, str):
        return template

    def value_of(blank: re.Match[str]) -> Any:
        if blank[1]:
            return os.environ[blank[1]].strip()
        return blanks.get(blank[2], None if blank[2] in _OUR_BLANKS else blank[0])

    if alone := _BLANK.fullmatch(template):
        return value_of(alone)
    return _BLANK.sub(lambda blank: "" if (value := value_of(blank)) is None else str(value), template)
