"""The job compare."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from citewell.engine.base.caching import CachedModel
from citewell.engine.base.errors import InputError
from citewell.engine.base.jobs import Job
from citewell.engine.base.runtime import load_entailer, model_writes_well
from citewell.engine.base.settings import Settings, resolve_settings
from citewell.engine.comparing.changes import compare_documents
from citewell.engine.comparing.export import check_destination, export_comparison
from citewell.engine.comparing.meaning import meaning_of
from citewell.engine.comparing.types import Comparison
from citewell.engine.documents.reader import read_document
from citewell.resources.messages import tr


def compare(
    old: Path | str,
    new: Path | str,
    *,
    output: Path | str | None = None,
    explain: int = 0,
    password: str | None = None,
    passwords: Mapping[str, str] | None = None,
    encoding: str | None = None,
    settings: Settings | str | Path | None = None,
    model: str | None = None,
    job: Job | None = None,
) -> Comparison:
    """What was added, removed and changed, the weightiest first. `output` names a Word file with tracked changes.

    No model is needed, unless `explain` asks it to say what so many of the first changed clauses mean.
    `password` is tried on both files, and `passwords` gives each its own, by path.
    """
    chosen, job = resolve_settings(settings, model=model), job or Job()
    if explain < 0:
        raise InputError(tr("--explain must be 0 or more, not {count}.", count=explain))
    paths = [Path(each).absolute() for each in (old, new)]
    if output:
        check_destination(Path(output), paths)
    language_model = CachedModel(chosen) if explain else None  # A missing model is reported before any reading.
    known = {Path(path).absolute(): secret for path, secret in (passwords or {}).items()}
    documents = []
    for done, path in enumerate(paths):
        job.report(tr("Reading the versions"), done, len(paths))
        documents.append(read_document(path, known.get(path, password), job.cancel, encoding))
    job.report(tr("Comparing"))
    comparison = compare_documents(documents[0], documents[1], str(paths[0]), str(paths[1]), job)
    if language_model:
        comparison = _explained(comparison, explain, language_model, chosen, job)
    if output:
        export_comparison(comparison, output)
    return comparison


def _explained(comparison: Comparison, count: int, model: CachedModel, settings: Settings, job: Job) -> Comparison:
    if not model_writes_well(settings, comparison.language):
        notice = tr("The model is weak in the language of these documents, so it explained no change.")
        return replace(comparison, notices=(*comparison.notices, notice))
    changes, entailer = list(comparison.changes), load_entailer(settings)
    chosen = [index for index, change in enumerate(changes) if change.kind == "changed"][:count]
    for done, index in enumerate(chosen):
        job.report(tr("Explaining the changes"), done, len(chosen))
        meaning = meaning_of(changes[index], comparison.language, model, entailer, job)
        changes[index] = replace(changes[index], meaning=meaning)
    notices = [model.warning] if model.warning else []
    if dropped := sum(not changes[index].meaning for index in chosen):
        notices.append(tr("Explanations left out because the texts did not bear them out: {count}.", count=dropped))
    return replace(comparison, changes=tuple(changes), notices=(*comparison.notices, *notices))
