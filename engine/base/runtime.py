"""The models that a settings object names, loaded on first use and kept."""

from citewell.engine.base.jobs import Job
from citewell.engine.base.settings import Settings
from citewell.models import loading
from citewell.models.endpoint.address import is_address
from citewell.models.interface import Embedder, Entailer, LanguageModel, Reader, Reranker
from citewell.models.profile import CheckResult, Profile
from citewell.models.progress import Reporter


def load_model(settings: Settings) -> LanguageModel:
    return loading.language_model(settings.model, **_model_options(settings))


def model_profile(settings: Settings) -> Profile:
    """The language model's speed here, and what its checks allow it in each language."""
    return loading.profile(settings.model, **_model_options(settings))


def check_model(settings: Settings, language: str, job: Job) -> CheckResult:
    return loading.check(settings.model, language, Reporter(job.report, job.cancel), **_model_options(settings))


def _model_options(settings: Settings) -> dict[str, int]:
    return {"context_size": settings.context_size, "threads": settings.threads, "gpu_layers": settings.gpu_layers}


def load_embedder(settings: Settings) -> Embedder:
    return loading.embedder(settings.embedder, threads=settings.threads)


def load_reranker(settings: Settings) -> Reranker | None:
    return None if settings.reranker == "none" else loading.reranker(settings.reranker, threads=settings.threads)


def load_english_reranker(settings: Settings) -> Reranker | None:
    if "none" in (settings.reranker, settings.english_reranker):
        return None
    return loading.reranker(settings.english_reranker, threads=settings.threads)


def load_reader(settings: Settings) -> Reader | None:
    return None if settings.reader == "none" else loading.reader(settings.reader, threads=settings.threads)


def load_entailer(settings: Settings) -> Entailer | None:
    return None if settings.entailer == "none" else loading.entailer(settings.entailer, threads=settings.threads)


def model_fingerprint(settings: Settings) -> str:
    """Of the language model's weights, without loading them."""
    return loading.language_model_fingerprint(settings.model)


def is_on_a_server(settings: Settings) -> bool:
    return is_address(settings.model)


def parallel_requests(settings: Settings) -> int:
    """The language model's `parallel`, without loading it."""
    return loading.parallel_requests(settings.model)


def embedder_fingerprint(settings: Settings) -> str:
    return loading.encoder_fingerprint(settings.embedder)


def model_writes_well(settings: Settings, language: str) -> bool:
    return loading.writes_well(settings.model, language)
