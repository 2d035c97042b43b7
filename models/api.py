"""The `models` command in Python, reached as `citewell.models.get` and so on."""

from threading import Event

from citewell.models import catalogue, discovery, installed, loading, manage
from citewell.models.catalogue import Kind, ModelInfo
from citewell.models.profile import CheckResult
from citewell.models.progress import OnProgress, Reporter

SEARCH = "search"

import_ = manage.import_model
export = manage.export_models
remove = manage.remove
recommend = manage.recommend
list = manage.list_models
found = discovery.found_models


def get(
    name: str = manage.AUTO,
    *,
    kind: Kind | None = None,
    language: str = "en",
    progress: OnProgress | None = None,
    cancel: Event | None = None,
) -> ModelInfo:
    """Fetches a model. A language model brings the default encoders that are missing, so that jobs can run.

    `auto` takes the best model for this computer and `language` that the hub will give, unless one is installed.
    `search` fetches the default encoders alone, and gives the embedder.
    """
    if name == manage.AUTO:
        return manage.ensure_ready(language=language, progress=progress, cancel=cancel)
    first = catalogue.default_encoders()[0] if name == SEARCH else name
    model = installed.describe(manage.get(first, kind=kind, progress=progress, cancel=cancel))
    if name == SEARCH or model.kind == "language":
        manage.get_encoders(manage.missing_encoders(), Reporter(progress, cancel))
    return model


def check(
    name: str = manage.AUTO, *, language: str = "en", progress: OnProgress | None = None, cancel: Event | None = None
) -> CheckResult:
    """Runs the built-in tasks of a language. The result is kept, and decides what the model is trusted with."""
    return loading.check(name, language, Reporter(progress, cancel))
