# The PyInstaller recipe for Linux, Windows and macOS. `python3 scripts/build_bundle.py` sets up and runs it.

import sys
from importlib.metadata import version
from pathlib import Path

ROOT = Path(SPECPATH)
sys.path.insert(0, str(ROOT / "scripts"))

import bundle_contents as contents

ICON = str(ROOT / "resources" / "icons" / "citewell.png")  # PyInstaller makes the .ico or .icns from it.

contents.stage()
analysis = Analysis(
    [str(ROOT / "scripts" / "bundle" / "launcher.py")],
    pathex=[str(contents.STAGE)],
    hiddenimports=contents.hidden_imports(),
    excludes=contents.excluded(),
    hooksconfig={"matplotlib": {"backends": ["Agg", "pdf", "svg"]}},
    binaries=contents.binaries(),
    datas=[*contents.data_files(), *contents.metadata_files()],
)
analysis.binaries = [entry for entry in analysis.binaries if contents.is_needed(entry[0])]
analysis.datas = [entry for entry in analysis.datas if contents.is_needed(entry[0])]
modules = PYZ(analysis.pure)


def program(name, console):
    return EXE(
        modules,
        [script for script in analysis.scripts if script[0] not in contents.SLOW_START_HOOKS],
        [("X utf8", None, "OPTION")],  # Latvian file names must work whatever the locale.
        name=name,
        console=console,
        icon=None if sys.platform == "linux" else ICON,
        exclude_binaries=True,
        upx=False,
    )


programs = [program("citewell", console=sys.platform == "linux")]
if sys.platform == "win32":
    # A Windows program has either a window or a console.
    programs.append(program("citewell-cli", console=True))
folder = COLLECT(*programs, analysis.binaries, analysis.datas, name="Citewell", upx=False)
contents.add_extras(Path(DISTPATH, "Citewell"))

if sys.platform == "linux":
    contents.strip_symbols(Path(DISTPATH, "Citewell"))
if sys.platform == "darwin":
    BUNDLE(
        folder,
        name="Citewell.app",
        icon=ICON,
        bundle_identifier="app.citewell.Citewell",
        version=version("citewell"),
        info_plist={"NSHighResolutionCapable": True, "NSRequiresAquaSystemAppearance": False},
    )
