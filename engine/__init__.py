"""The five jobs. Nothing here imports Qt."""

import sys

from citewell.engine.base.moved import Forwarder

# First, or a folder that an update left behind would pass for the old package.
sys.meta_path.insert(0, Forwarder())
