"""What this computer has, and lacks, of the models that the settings name."""

from pathlib import Path

from citewell.engine.base.errors import ModelError
from citewell.engine.base.jobs import Job
from citewell.engine.base.settings import Settings, resolve_settings
from citewell.models import catalogue, loading, manage
from citewell.models.manage import next_after
from citewell.overviews import ModelShelf
from citewell.resources import language_files

__all__ = ["model_shelf", "next_after", "remove_model", "set_up"]


def model_shelf(settings: Settings) -> ModelShelf:
    models = tuple(manage.list_models())
    try:
        file = manage.language_model_file(settings.model)
        in_use = next((model for model in models if model.path == file), catalogue.ModelInfo(file.stem, path=file))
    except ModelError:
        in_use = None
    missing = tuple(model for model in models if model.name in settings.encoders and not model.installed)
    by_name, languages = {model.name: model for model in models}, (*language_files("language.toml"), "")
    recommended = {code: by_name[catalogue.candidates(code)[0].name] for code in languages}
    return ModelShelf(models, in_use, recommended, missing)


def set_up(name: str, settings: Settings | None = None, job: Job | None = None) -> Path:
    """Fetches what is missing of a language model and the encoders."""
    encoders, job = resolve_settings(settings).encoders, job or Job()
    return manage.ensure_ready(name, encoders=encoders, progress=job.report, cancel=job.cancel)


def remove_model(name: str) -> None:
    loading.unload()  # Windows cannot delete a file that is in use.
    manage.remove(name)
