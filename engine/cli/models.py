"""The models command."""

import argparse
import os
import sys
from pathlib import Path

from citewell.engine.base.runtime import check_model
from citewell.engine.cli.common import add_common_options, console_job, emit, settings_from
from citewell.models import api, loading, manage
from citewell.models.catalogue import KINDS, ModelInfo
from citewell.models.conversion.quantise import QUANTISATIONS
from citewell.resources.messages import LANGUAGE_VARIABLE, tr


def configure(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(metavar="ACTION", required=True)
    parsers = {}
    for name, act, summary in (
        ("list", _list, "Show the catalogue, what is installed, and the models of other programs."),
        ("get", _get, "Download a model. A language model brings the search models that are missing."),
        ("import", _import, "Install a GGUF file, a safetensors checkpoint or an exported folder."),
        ("export", _export, "Copy models to a folder, for a computer that is never online."),
        ("check", _check, "Try a model on built-in tasks, to learn its speed and what it can be trusted with."),
        ("remove", _remove, "Delete an installed model."),
    ):
        parsers[name] = actions.add_parser(name, help=summary, description=summary)
        add_common_options(parsers[name])
        parsers[name].set_defaults(act=act)
    parsers["get"].add_argument(
        "name",
        nargs="?",
        metavar="NAME",
        help="a catalogue name; OWNER/REPOSITORY[:QUANTISATION] on Hugging Face; search for the search models alone; "
        "auto for the best that this computer can run and the hub will give. Without it, whatever the settings name",
    )
    parsers["get"].add_argument("--language", default="en", metavar="CODE", help="the documents' language, for auto")
    parsers["import"].add_argument("path", type=Path, metavar="PATH", help="the file or folder")
    parsers["import"].add_argument("--name", help="what to call the model")
    parsers["import"].add_argument("--quantisation", type=str.upper, choices=QUANTISATIONS, help="for a checkpoint")
    for name in ("get", "import"):
        parsers[name].add_argument("--kind", choices=KINDS, help="what the model is for, if its files do not tell")
    parsers["export"].add_argument("folder", type=Path, metavar="FOLDER", help="where to put them")
    parsers["export"].add_argument("names", nargs="*", metavar="NAME", help="only these, with the search models")
    parsers["check"].add_argument("name", nargs="?", metavar="NAME", help="the model; without it, the one in use")
    parsers["check"].add_argument("--language", metavar="CODE", help="the tasks' language; without it, the commands'")
    parsers["remove"].add_argument("name", metavar="NAME", help="the model")


def run(args: argparse.Namespace) -> int:
    return int(args.act(args))


def _list(args: argparse.Namespace) -> int:
    models, recommended = [*api.list(), *api.found()], api.recommend().name
    rows = [("NAME", "KIND", "SIZE", "MEMORY", "STATE", "LICENCE", "LANGUAGES")]
    for model in models:
        state = tr("installed") if model.installed else tr("recommended") if model.name == recommended else ""
        state = tr("In {program}", program=model.found_in) if model.found_in else state
        memory = f"{model.memory_gb} GB" if model.memory_gb else ""
        rows.append((model.name, model.kind, f"{model.size_mb:,} MB", memory, state, model.licence, model.languages))
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    table = "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)
    return emit(args, [{**model.to_dict(), "recommended": model.name == recommended} for model in models], table)


def _get(args: argparse.Namespace) -> int:
    progress = console_job().report
    if args.name is None:
        settings = settings_from(args)
        model = manage.ensure_ready(
            settings.model, encoders=settings.encoders, language=args.language, progress=progress
        )
    else:
        model = api.get(args.name, kind=args.kind, language=args.language, progress=progress)
    text = (
        tr("The search models are installed.") if args.name == api.SEARCH or model.on_server else _installed_line(model)
    )
    warning = _language_warning(model, args.language)
    return emit(args, {**model.to_dict(), "warning": warning}, f"{text} {warning}".strip())


def _language_warning(model: ModelInfo, language: str) -> str:
    if model.kind != "language" or model.on_server:
        return ""
    if not model.knows(language):
        able = [entry.name for entry in api.list() if entry.kind == "language" and entry.knows(language)]
        return tr(
            "It was not trained for the language {language}, so answers in that language will keep to the documents' "
            "own words. These were, where the hub gives them and memory allows: {names}.",
            language=language,
            names=", ".join(able),
        )
    if not model.found_in and not loading.writes_well(manage.AUTO, language):
        return tr("Choose it with `--model {name}`: auto takes a larger one that lacks the language.", name=model.name)
    return ""


def _import(args: argparse.Namespace) -> int:
    models = api.import_(
        args.path, name=args.name, kind=args.kind, quantisation=args.quantisation, progress=console_job().report
    )
    if missing := manage.missing_encoders():
        print(
            tr("Searching documents also needs {names}. Run `citewell models get search`.", names=", ".join(missing)),
            file=sys.stderr,
        )
    data = {**models[0].to_dict(), "models": [model.to_dict() for model in models], "missing": missing}
    return emit(args, data, "\n".join(map(_installed_line, models)))


def _export(args: argparse.Namespace) -> int:
    models = api.export(args.folder, args.names, progress=console_job().report)
    folder = args.folder.absolute()
    data = {"name": folder.name, "path": str(folder), "models": [model.to_dict() for model in models]}
    names = ", ".join(model.name for model in models)
    return emit(
        args,
        data,
        tr("Exported {names} to {folder}. On the other computer, import that folder.", names=names, folder=folder),
    )


def _check(args: argparse.Namespace) -> int:
    settings = settings_from(args)
    settings = settings.changed(model=args.name or settings.model)
    result = check_model(settings, args.language or os.environ.get(LANGUAGE_VARIABLE, "en"), console_job())
    kinds = {
        "facts": tr("Facts"),
        "absent_facts": tr("Absent facts"),
        "queries": tr("Queries"),
        "sums": tr("Sums"),
        "word_forms": tr("Word forms"),
        "verdicts": tr("Verdicts"),
    }
    lines = [f"{kinds[kind]}: {mark.right}/{mark.total}" for kind, mark in result.marks.items()]
    data = {**result.to_dict(), "path": manage.language_model(settings.model).path}
    return emit(args, data, "\n".join([f"{result.name} ({result.language})", *lines, result.summary()]))


def _remove(args: argparse.Namespace) -> int:
    model = api.remove(args.name)
    return emit(args, {**model.to_dict(), "installed": False}, tr("Removed {name}.", name=model.name))


def _installed_line(model: ModelInfo) -> str:
    line = tr("{name} is installed at {path}.", name=model.name, path=model.path)
    return f"{line} {tr('Licence: {licence}.', licence=model.licence)}" if model.licence else line
