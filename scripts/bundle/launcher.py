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
        # Citewell's own children then have to set their library path up afresh.
        os.environ.pop("LD_LIBRARY_PATH", None)
        if original := os.environ.pop("LD_LIBRARY_PATH_ORIG", None):
            os.environ["LD_LIBRARY_PATH"] = original
        os.environ["PYINSTALLER_RESET_ENVIRONMENT"] = "1"


if __name__ == "__main__":
    multiprocessing.freeze_support()
    prepare_environment(Path(vars(sys)["_MEIPASS"]))
    sys.exit(main())
