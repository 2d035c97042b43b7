"""The bundle's entry point."""

import multiprocessing
import os
import sys
from pathlib import Path

from citewell.__main__ import main


def prepare_environment(contents: Path) -> None:
    os.environ["TESSDATA_PREFIX"] = str(contents / "tessdata")
    if sys.platform == "linux":
        # The programs that open the user's files must not load the bundle's libraries.
        # Without PyInstaller's marks, Citewell's own children set their library path up afresh.
        os.environ.pop("LD_LIBRARY_PATH", None)
        if original := os.environ.pop("LD_LIBRARY_PATH_ORIG", None):
            os.environ["LD_LIBRARY_PATH"] = original
        for name in [name for name in os.environ if name.startswith("_PYI_")]:
            del os.environ[name]


if __name__ == "__main__":
    multiprocessing.freeze_support()
    prepare_environment(Path(vars(sys)["_MEIPASS"]))
    sys.exit(main())
