"""What this computer has, and lacks, of the models that the settings name."""

from collections.abc import Iterable
from pathlib import Path

from citewell.engine.base import runtime
from citewell.engine.base.errors import ModelError
from citewell.engine.base.jobs import Job
from citewell.engine.base.settings import Settings, resolve_settings
from citewell.models import catalogue, discovery, loading, manage
from citewell.models.endpoint.address import Address, is_address
from citewell.models.fingerprint import file_fingerprint
from citewell.models.http import is_this_computer
from citewell.models.manage import next_after
from citewell.models.profile import CheckResult, kept_checks
from citewell.models.self_check import SELF_CHECK
from citewell.overviews import ModelShelf
from citewell.resources import language_files

__all__ = ["check_model", "model_shelf", "next_after", "remove_model", "set_up", "try_server"]


def model_shelf(settings: Settings) -> ModelShelf:
    """It asks no server, so that one which is down holds nothing up."""
    addresses = dict.fromkeys(name for name in (settings.model, settings.judge_model) if is_address(name))
    models = (*map(manage.language_model, addresses), *discovery.found_models(), *manage.list_models())
    try:
        in_use = manage.language_model(settings.model)
    except ModelError:
        in_use = None
    missing = tuple(model for model in models if model.name in settings.encoders and not model.installed)
    by_name, languages = {model.name: model for model in models}, (*language_files("language.toml"), "")
    recommended = {code: by_name[catalogue.candidates(code)[0].name] for code in languages}
    checks = {
        model.name: tuple(kept_checks(file_fingerprint(model.path)).values())
        for model in models
        if model.path and model.path.is_file()
    }
    return ModelShelf(models, in_use, recommended, missing, checks, _other_hosts(addresses))


def _other_hosts(addresses: Iterable[str]) -> tuple[str, ...]:
    hosts = dict.fromkeys(Address.parse(address).host for address in addresses)
    return tuple(host for host in hosts if not is_this_computer(host))


def set_up(name: str, settings: Settings | None = None, job: Job | None = None) -> Path | None:
    """Fetches what is missing of a language model and the encoders. Gives its file, unless it is on a server."""
    encoders, job = resolve_settings(settings).encoders, job or Job()
    return manage.ensure_ready(name, encoders=encoders, progress=job.report, cancel=job.cancel).path


def check_model(name: str, language: str, settings: Settings | None = None, job: Job | None = None) -> CheckResult:
    """As `citewell.models.check`, with the threads, GPU and context of the settings."""
    return runtime.check_model(resolve_settings(settings, model=name), language, job or Job())


def try_server(address: str, settings: Settings | None = None, job: Job | None = None) -> tuple[str, ...]:
    """Sends the server a few short requests, with no document in them. Gives what the user should know of it."""
    model = runtime.load_model(resolve_settings(settings, model=str(Address.parse(address))))
    model.generate(SELF_CHECK, cancel=(job or Job()).cancel)
    return tuple(filter(None, (model.warning, *loading.limitations(model))))


def remove_model(name: str) -> None:
    loading.unload()  # Windows cannot delete a file that is in use.
    manage.remove(name)
