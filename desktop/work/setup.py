"""Models and settings."""

from __future__ import annotations

import math
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from citewell.desktop.work.worker import questions_wait
from citewell.engine.base.errors import ModelError
from citewell.engine.base.jobs import Job
from citewell.engine.base.settings import Settings

if TYPE_CHECKING:
    from citewell.models.catalogue import ModelInfo


@dataclass(frozen=True)
class ModelShelf:
    models: tuple[ModelInfo, ...] = ()
    in_use: ModelInfo | None = None
    """The language model that the settings name, where it is installed."""
    for_english: ModelInfo | None = None
    for_other_languages: ModelInfo | None = None
    missing_encoders: tuple[ModelInfo, ...] = ()

    @property
    def ready(self) -> bool:
        return self.in_use is not None and not self.missing_encoders


def model_shelf(settings: Settings) -> ModelShelf:
    from citewell.models import catalogue, manage

    models = tuple(manage.list_models())
    try:
        file = manage.language_model_file(settings.model)
        in_use = next((model for model in models if model.path == file), catalogue.ModelInfo(file.stem, path=file))
    except ModelError:
        in_use = None
    missing = tuple(model for model in models if model.name in settings.encoders and not model.installed)
    return ModelShelf(models, in_use, manage.recommend("en"), manage.recommend("lv"), missing)


@questions_wait(math.inf)
def set_up(name: str, settings: Settings, job: Job) -> Path:
    """Fetches what is missing of a language model and the encoders."""
    from citewell.models import manage

    return manage.ensure_ready(name, encoders=settings.encoders, progress=job.report, cancel=job.cancel)


def download(name: str, job: Job) -> ModelInfo:
    from citewell.models import api

    return api.get(name, progress=job.report, cancel=job.cancel)


def next_choice(refused: str, language: str = "en") -> ModelInfo | None:
    from citewell.models import manage

    return manage.next_after(refused, language)


@questions_wait(30)
def import_models(path: str, job: Job) -> list[ModelInfo]:
    from citewell.models import manage

    return manage.import_model(path, progress=job.report, cancel=job.cancel)


def export_models(folder: str, job: Job) -> str:
    from citewell.models import manage

    manage.export_models(folder, progress=job.report, cancel=job.cancel)
    return folder


def remove_model(name: str) -> None:
    from citewell.models import loading, manage

    loading.unload()  # Windows cannot delete a file that is in use.
    manage.remove(name)


def save_settings(settings: Settings, path: Path | None = None) -> Path | None:
    settings.save(path)
    return path
