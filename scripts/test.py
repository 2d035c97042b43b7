"""Sets Citewell up with its development tools, and runs the tests. Other arguments go to pytest."""

from __future__ import annotations

import argparse
import os

from environment import ROOT, hand_over, program, set_up

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("--extra", action="append", default=[], help="also install this extra, such as ray")
    options, for_pytest = parser.parse_known_args()
    set_up(["dev", *options.extra])
    os.chdir(ROOT)
    hand_over([program("python"), "-m", "pytest", *for_pytest])
