"""What goes into the bundle. build.spec puts it together."""

import importlib.util
import os
import re
import shutil
import subprocess
import sys
import zipfile
from collections.abc import Iterable
from importlib import metadata
from pathlib import Path

from dependencies import closure, declared
from environment import ROOT, copy_package_tree, locked_versions
from llama_wheel import PROCESSOR_VARIANTS, llama_wheel
from packaging.utils import canonicalize_name

STAGE = ROOT / "build" / "stage"
Files = list[tuple[str, str]]
"""Each file, and its folder in the bundle."""

# These, with torch, only prepare encoders. The bundle comes with its encoders prepared.
FOR_PREPARING = ("onnx", "onnx-ir", "sentence-transformers")
# A wheel holds each of llama.cpp's libraries under three names, of which one is loaded.
LLAMA_LIBRARY = re.compile(
    rf"libllama\.so|libggml(-base|-cpu)?\.so\.0|libggml-vulkan\.so|libggml-cpu-({'|'.join(PROCESSOR_VARIANTS)})\.so"
    rf"|(lib)?(llama|ggml(-base|-vulkan|-cpu-({'|'.join(PROCESSOR_VARIANTS)}))?)\.dll|.*\.dylib"
)
DATA_SUFFIXES = (".json", ".sql", ".yaml", ".yml")
# Libraries that load modules by name.
WHOLE_PACKAGES = ("alembic", "chromadb", "dateutil", "mcp", "numpy", "optuna", "pydantic_monty", "sqlglot", "uvicorn")
# A program's code may import these in any way. Only on Linux can the sandbox offer them.
FOR_THE_SANDBOX = ("mpmath", "scipy", "sympy") if sys.platform == "linux" else ()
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
UNUSED_PARTS = (
    "PIL._avif",
    "PIL.AvifImagePlugin",
    "PySide6.QtNetwork",
    "aiohttp",
    "lxml.objectify",
    "sklearn.datasets",
)
LANGUAGES = "|".join(folder.name for folder in (ROOT / "resources" / "languages").iterdir())
NOT_NEEDED = re.compile(
    "|".join(
        (
            r"libvulkan\.so|vulkan-1\.dll",  # The loader must be the system's, which knows the drivers.
            r"^ggml[\w-]*\.dll",  # A second copy at the top would be loaded, and know none of the variants.
            rf"PySide6/.*translations/(?!qtbase_({LANGUAGES})\.)",
            r"Qt6Network|libq(vnc|tuiotouch)|plugins/(tls|networkinformation)/|^lib(k5crypto|krb5|gssapi)",
            # CUPS and what it alone needs. A system that can print has its own.
            r"^lib(cups|avahi-\w+|gnutls|idn2|unistring|p11-kit|tasn1|nettle|hogweed|gmp)\.so",
            r"(?i:eglfs)|egldeviceintegrations|libq(linuxfb|minimalegl|vkkhrdisplay)|opengl32sw",
            r"libqgtk3|^lib(gtk|gdk|atk|atspi|epoxy|cairo|pango|pixman|gio|gobject|mount|blkid|harfbuzz|graphite)[\w-]*(\.0)?\.so\.\d$",
            r"mpl-data/(sample_data|fonts/afm|fonts/ttf/DejaVuSerif)|dist-info/(RECORD|sboms/)|libq(tiff|webp)",
            r"rapidfuzz/.*_(x86_64_v3|avx2)\.",  # It falls back on its plain builds.
        )
    )
)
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
    return {*WHOLE_PACKAGES, *FOR_THE_SANDBOX}


def hidden_imports() -> list[str]:
    standard = filter(importlib.util.find_spec, sys.stdlib_module_names - {*excluded()})
    modules = [module for package in (*whole_packages(), *standard) for module in _modules_of(package)]
    return sorted({*modules, *_modules_in(STAGE / "citewell", "citewell")})


def excluded() -> list[str]:
    """Development tools and optional extras too, which libraries would otherwise draw in."""
    runtime = _shipped()
    others = _import_names(closure(declared(extras=True)).keys() - runtime) - _import_names(runtime)
    return sorted({*UNUSED, *UNUSED_UNDER_GPL, *UNUSED_LIBRARIES, *UNUSED_PARTS, *others})


def data_files() -> Files:
    files = _files_in(STAGE / "citewell" / "resources", STAGE) + _ocr_data()
    files += [entry for package in whole_packages() for entry in _files_of(package) if entry[0].endswith(DATA_SUFFIXES)]
    files += [entry for package in PACKAGES_WITH_DATA for entry in _files_of(package) if not entry[0].endswith(".py")]
    # Optuna's migrations are read as source.
    files += [entry for entry in _files_of("optuna") if "alembic" in entry[1] or entry[0].endswith("alembic.ini")]
    files += [(str(ROOT / "docs" / "licences.md"), ".")]  # A Mac's app has nothing beside it.
    return [(file, place) for file, place in files if not {"test", "tests"} & set(place.split("/"))]


def binaries() -> Files:
    (sandbox,) = (file for file in metadata.files("pydantic-monty-runtime") or () if file.stem == "monty")
    libraries = [
        (file, f"{place}/gpu" if "vulkan" in Path(file).name else place)
        for file, place in _files_in(STAGE / "llama_cpp" / "lib", STAGE)
        if LLAMA_LIBRARY.fullmatch(Path(file).name)
    ]
    return [*libraries, (str(Path(sandbox.locate()).resolve()), ".")]


def is_needed(name: str) -> bool:
    """Whether a file that PyInstaller found belongs in the bundle, given its place there."""
    return not NOT_NEEDED.search(Path(name).as_posix())


def metadata_files() -> Files:
    """Versions, which libraries check as they load, and licence texts, which must travel with the code."""
    files = []
    for name in ("citewell", *_shipped()):
        for file in metadata.files(name) or ():
            names_the_checkout = file.name == "direct_url.json" or (name == "citewell" and file.name == "RECORD")
            if file.parts[0].endswith(".dist-info") and not names_the_checkout:
                files.append((str(file.locate()), file.parent.as_posix()))
    return files


def strip_symbols(folder: Path) -> None:
    """On Linux. Not of the libraries that wheels carry in .libs, which were patched in a way that stripping breaks."""
    libraries = [file for file in folder.rglob("*.so*") if not file.is_symlink() and file.parent.suffix != ".libs"]
    subprocess.run(["strip", "--strip-unneeded", *libraries], check=True)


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


def _shipped() -> set[str]:
    return set(closure(need for need in declared(extras=False) if need.name not in FOR_PREPARING))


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
