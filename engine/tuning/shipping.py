"""Sending documents and test rows to workers that may share no disk with this computer."""

from __future__ import annotations

import dataclasses
import hashlib
from dataclasses import dataclass
from pathlib import Path

from citewell.engine.base.errors import CitewellError, InputError
from citewell.engine.base.files import write_atomically
from citewell.engine.base.jobs import Job
from citewell.engine.base.settings import Settings
from citewell.engine.library.api import Library, open_library
from citewell.engine.library.types import DocumentInfo
from citewell.engine.tuning.evaluation import Measurement, Yardstick
from citewell.engine.tuning.space import Values
from citewell.engine.tuning.types import Stage
from citewell.models import manage
from citewell.models.paths import data_folder
from citewell.resources.messages import tr


@dataclass(frozen=True)
class Shipment:
    yardstick: Yardstick
    documents: tuple[str, ...]
    """The library's files, by their paths on the sender."""
    contents: dict[str, tuple[str, bytes]]
    """Base name and bytes by path, for those and for the rows' planted copies."""

    @classmethod
    def pack(cls, library: Library | None, yardstick: Yardstick) -> Shipment:
        documents = tuple(document.path for document in _usable(library)) if library else ()
        for path in documents:
            if not Path(path).is_file():
                raise InputError(
                    tr("{path}: is needed by the workers but is gone. Restore it, or tune without Ray.", path=path)
                )
        paths = map(Path, [*documents, *(case.document for case in yardstick.cases)])
        return cls(
            yardstick, documents, {str(path): (path.name, path.read_bytes()) for path in paths if path.is_file()}
        )

    def unpack(self) -> tuple[list[Path], Yardstick]:
        """Writes the files into this computer's data folder, unless an earlier trial has."""
        places = {}
        for origin, (name, content) in self.contents.items():
            places[origin] = data_folder() / "tuning" / "documents" / hashlib.sha256(content).hexdigest()[:32] / name
            if not places[origin].exists():
                write_atomically(places[origin], content)
        cases = tuple(
            dataclasses.replace(case, document=str(places.get(case.document, case.document)))
            for case in self.yardstick.cases
        )
        return [places[origin] for origin in self.documents], dataclasses.replace(self.yardstick, cases=cases)


def measure_shipped(shipment: Shipment, stage: Stage, values: Values) -> Measurement:
    documents, yardstick = shipment.unpack()
    _require_encoders(yardstick.baseline if yardstick.chatbot else yardstick.baseline.changed(**values), stage)
    if not documents:
        return yardstick.measure(None, stage, values, Job())
    with open_library(yardstick.baseline, docs=documents, embed=False) as library:
        if unread := {path.name for path in documents} - {document.file for document in _usable(library)}:
            raise CitewellError(
                tr("{unread} could not be read there. If it needs a password, tune without Ray.", unread=min(unread))
            )
        return yardstick.measure(library, stage, values, Job())


def _require_encoders(settings: Settings, stage: Stage) -> None:
    """A library goes on without a missing encoder, which would put this worker's score under the wrong settings."""
    embedders = (settings.embedder, settings.bridge_embedder) if settings.keyword_weight < 1 else ()
    of_search = (settings.reranker, settings.english_reranker, *embedders)
    for name in settings.encoders:
        if stage != "retrieval" or name in of_search:
            manage.encoder_folder(name)


def _usable(library: Library) -> list[DocumentInfo]:
    return [document for document in library.documents() if document.state != "set aside"]
