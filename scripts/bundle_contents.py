"""What goes into the bundle. build.spec puts it together."""

import importlib.util
import os
import re
import shutil
import sys
import zipfile
from collections.abc import Iterable
from importlib import metadata
from pathlib import Path

from dependencies import closure, declared, needs_of
from environment import ROOT, copy_package_tree, locked_versions
from llama_wheel import llama_wheel
from packaging.utils import canonicalize_name

STAGE = ROOT / "build" / "stage"
Files = list[tuple[str, str]]
"""Each file, and its folder in the bundle."""

# These run only while an encoder is installed. They load their own modules by name and read their own source,
# so they are copied as they are, which also spares PyInstaller most of its work.
COPIED_PACKAGES = ("torch", "torchgen", "functorch", "transformers", "sentence_transformers")
COPIED_DISTRIBUTIONS = ("torch", "transformers", "sentence-transformers")
# ONNX Runtime's quantiser puts these folders on sys.path, and imports from them.
ALSO_AS_SOURCE = ("onnxruntime.tools", "onnxruntime.transformers")
NOT_COPIED = re.compile(r"^torch/(include/|share/|bin/(?!torch_shm_manager)|lib/lib\w+_test\.)|/tests?/")
DATA_SUFFIXES = (".json", ".sql", ".yaml", ".yml")
# Libraries that load modules by name, or that a program's code may import in any way.
WHOLE_PACKAGES = (
    "chromadb",
    "dateutil",
    "mcp",
    "mpmath",
    "numpy",
    "onnx",
    "onnxruntime.quantization",
    "scipy",
    "sqlglot",
    "sympy",
    "uvicorn",
)
PACKAGES_WITH_DATA = ("fastapi_offline", "py3langid", "spellchecker")
UNUSED = (
    "tkinter",
    "_tkinter",
    "turtle",
    "turtledemo",
    "idlelib",
    "test",
    "lib2to3",
    "ensurepip",
    "antigravity",
    "this",
)
UNUSED_UNDER_GPL = ("readline", "rlcompleter", "_gdbm", "_dbm")
UNUSED_LIBRARIES = ("kubernetes", "hf_xet", "uvloop", "watchfiles", "httptools", "setuptools", "pip")
# The first imports NLTK at every start, which takes seconds. The second has fonts indexed anew each time.
SLOW_START_HOOKS = ("pyi_rth_nltk", "pyi_rth_mplconfig")
OCR_LANGUAGES = ("eng", "lav")
OCR_PLACES = ("/usr/share/tesseract-ocr/5/tessdata", "/usr/share/tesseract-ocr/4.00/tessdata", "/usr/share/tessdata")


def stage() -> None:
    """Lays out Citewell and the portable llama.cpp, to be found before the environment's native build."""
    shutil.rmtree(STAGE, ignore_errors=True)
    copy_package_tree(STAGE)
    with zipfile.ZipFile(
        llama_wheel(Path(sys.executable), locked_versions()["llama-cpp-python"], portable=True)
    ) as wheel:
        wheel.extractall(STAGE, [name for name in wheel.namelist() if name.startswith("llama_cpp/")])


def whole_packages() -> set[str]:
    """PyInstaller never reads the copied packages, so all that they may import is taken whole."""
    needs = {need.name for name in COPIED_DISTRIBUTIONS for need in needs_of(name)}
    return {*WHOLE_PACKAGES, *_import_names(needs)} - {*excluded()}


def hidden_imports() -> list[str]:
    standard = filter(importlib.util.find_spec, sys.stdlib_module_names - {*excluded()})
    modules = [module for package in (*whole_packages(), *standard) for module in _modules_of(package)]
    return sorted({*modules, *_modules_in(STAGE / "citewell", "citewell")})


def excluded() -> list[str]:
    """Development tools and optional extras too, which libraries would otherwise draw in."""
    runtime = closure(declared(extras=False)).keys()
    others = _import_names(closure(declared(extras=True)).keys() - runtime) - _import_names(runtime)
    return sorted({*COPIED_PACKAGES, *UNUSED, *UNUSED_UNDER_GPL, *UNUSED_LIBRARIES, *others})


def data_files() -> Files:
    files = _files_in(STAGE / "citewell" / "resources", STAGE) + _ocr_data()
    files += [entry for package in (*COPIED_PACKAGES, *ALSO_AS_SOURCE) for entry in _files_of(package)]
    files += [entry for package in whole_packages() for entry in _files_of(package) if entry[0].endswith(DATA_SUFFIXES)]
    files += [entry for package in PACKAGES_WITH_DATA for entry in _files_of(package) if not entry[0].endswith(".py")]
    files += [(str(ROOT / "docs" / "licences.md"), ".")]  # A Mac's app has nothing beside it.
    return [(file, place) for file, place in files if not NOT_COPIED.search(f"{place}/{Path(file).name}")]


def binaries() -> Files:
    (sandbox,) = (file for file in metadata.files("pydantic-monty-runtime") or () if file.stem == "monty")
    return [*_files_in(STAGE / "llama_cpp" / "lib", STAGE), (str(Path(sandbox.locate()).resolve()), ".")]


def metadata_files() -> Files:
    """Versions, which libraries check as they load, and licence texts, which must travel with the code."""
    files = []
    for name in ("citewell", *closure(declared(extras=False))):
        for file in metadata.files(name) or ():
            names_the_checkout = file.name == "direct_url.json" or (name == "citewell" and file.name == "RECORD")
            if file.parts[0].endswith(".dist-info") and not names_the_checkout:
                files.append((str(file.locate()), file.parent.as_posix()))
    return files


def add_extras(folder: Path) -> None:
    """What people see beside the program."""
    shutil.copy(ROOT / "docs" / "licences.md", folder)
    if sys.platform == "linux":
        for file in (
            "scripts/bundle/citewell.desktop",
            "scripts/bundle/add-to-menu.sh",
            "resources/icons/citewell.png",
        ):
            shutil.copy(ROOT / file, folder)


def _ocr_data() -> Files:
    for place in filter(None, (os.environ.get("TESSDATA_PREFIX"), *OCR_PLACES)):
        files = [Path(place, f"{language}.traineddata") for language in OCR_LANGUAGES]
        if all(file.is_file() for file in files):
            return [(str(file), "tessdata") for file in files]
    sys.exit(f"Put Tesseract's data for {', '.join(OCR_LANGUAGES)} in a folder, and name it in TESSDATA_PREFIX.")


def _import_names(distributions: Iterable[str]) -> set[str]:
    wanted = set(map(canonicalize_name, distributions))
    owners = metadata.packages_distributions().items()
    return {name for name, names in owners if name.isidentifier() and wanted & set(map(canonicalize_name, names))}


def _folder_of(package: str) -> Path | None:
    spec = importlib.util.find_spec(package)
    return Path(spec.submodule_search_locations[0]) if spec and spec.submodule_search_locations else None


def _modules_of(package: str) -> list[str]:
    folder = _folder_of(package)
    return [package, *(_modules_in(folder, package) if folder else ())]


def _modules_in(folder: Path, package: str) -> list[str]:
    """Read from the file names, since importing everything is slow and some modules refuse."""
    modules = []
    for file in folder.rglob("*"):
        parts = (*file.relative_to(folder).parent.parts, file.name.partition(".")[0])
        skipped = {"test", "tests", "conftest", "benchmarks", "distutils", "f2py", "__main__"} & set(parts)
        if file.suffix in (".py", ".so", ".pyd") and all(map(str.isidentifier, parts)) and not skipped:
            modules.append(".".join((package, *parts)).removesuffix(".__init__"))
    return modules


def _files_of(package: str) -> Files:
    folder = _folder_of(package)
    return _files_in(folder, folder.parents[package.count(".")]) if folder else []


def _files_in(folder: Path, root: Path) -> Files:
    files = [file for file in folder.rglob("*") if file.is_file() and file.suffix not in (".pyc", ".pyi", ".lib", ".a")]
    return [(str(file), file.parent.relative_to(root).as_posix()) for file in files]
