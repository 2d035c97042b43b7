"""Runs untrusted Python in another process, with no network and none of the user's files.

Where the kernel can confine a process (Linux), that is full Python with numpy, scipy and sympy.
Elsewhere it is a narrower interpreter that has no way to reach the system at all.
"""

import functools

from citewell.engine.programs.sandbox.confined import ConfinedPython
from citewell.engine.programs.sandbox.interpreter import SafeInterpreter
from citewell.engine.programs.sandbox.limits import CodeFailed, Limits

__all__ = ["CodeFailed", "ConfinedPython", "Limits", "SafeInterpreter", "default_sandbox"]


@functools.cache
def default_sandbox() -> ConfinedPython | SafeInterpreter:
    """The widest sandbox that is seen to hold on this computer."""
    confined = ConfinedPython()
    if confined.holds():
        return confined
    confined.close()
    return SafeInterpreter()
