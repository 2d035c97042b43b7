"""Confines the calling thread for good, with no privileges: Landlock for files, seccomp for the rest."""

import ctypes
import errno
import os
import platform
import signal
import struct
from collections.abc import Iterable, Sequence
from pathlib import Path

_PR_SET_PDEATHSIG, _PR_SET_DUMPABLE, _PR_SET_SECCOMP, _PR_SET_NO_NEW_PRIVS = 1, 4, 22, 38
_SECCOMP_MODE_FILTER = 2
_LANDLOCK_CREATE_RULESET, _LANDLOCK_ADD_RULE, _LANDLOCK_RESTRICT_SELF = 444, 445, 446
_LANDLOCK_RULE_PATH_BENEATH = 1
_READ_FILE, _READ_FOLDER, _EVERY_FILE_RIGHT = 1 << 2, 1 << 3, (1 << 13) - 1

# Each machine's column in the tables below, and the kernel's mark for its system calls.
_MACHINES = {"x86_64": (0, 0xC000003E), "aarch64": (1, 0xC00000B7)}

# What computing and importing need. Nothing here makes a socket or a process, sends a signal,
# changes a file or raises a limit, and every call not named is refused.
_ALLOWED = {
    "read": (0, 63),
    "pread64": (17, 67),
    "write": (1, 64),
    "writev": (20, 66),
    "lseek": (8, 62),
    "close": (3, 57),
    "stat": (4, None),
    "lstat": (6, None),
    "fstat": (5, 80),
    "newfstatat": (262, 79),
    "statx": (332, 291),
    "getdents64": (217, 61),
    "getcwd": (79, 17),
    "brk": (12, 214),
    "mmap": (9, 222),
    "mprotect": (10, 226),
    "mremap": (25, 216),
    "munmap": (11, 215),
    "madvise": (28, 233),
    "futex": (202, 98),
    "rt_sigaction": (13, 134),
    "rt_sigprocmask": (14, 135),
    "rt_sigreturn": (15, 139),
    "clock_gettime": (228, 113),
    "clock_nanosleep": (230, 115),
    "getrandom": (318, 278),
    "getpid": (39, 172),
    "gettid": (186, 178),
    "getuid": (102, 174),
    "sched_getaffinity": (204, 123),
    "sched_yield": (24, 124),
    "sysinfo": (99, 179),
    "uname": (63, 160),
    "exit": (60, 93),
    "exit_group": (231, 94),
}
# Calls allowed only while one argument has none of these bits: (numbers, argument, bits).
_RESTRICTED = {
    # Early Landlock lets a readable file be truncated.
    "openat": ((257, 56), 2, os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC),
    # Its later commands take locks and direct signals at other processes.
    "fcntl": ((72, 25), 1, 0xFFFFFFFC),
}

_LOAD, _IF_EQUAL, _IF_ANY_BIT, _RETURN = 0x20, 0x15, 0x45, 0x06
_NUMBER_AT, _MACHINE_AT, _ARGUMENTS_AT = 0, 4, 16
_ALLOW, _REFUSE, _KILL = 0x7FFF0000, 0x00050000 | errno.EACCES, 0x80000000


def confine(readable: Iterable[Path]) -> None:
    """After this only `readable` can be opened. Raises OSError where the kernel cannot enforce that."""
    _call("prctl", _PR_SET_PDEATHSIG, signal.SIGKILL, 0, 0, 0)
    _call("prctl", _PR_SET_DUMPABLE, 0, 0, 0, 0)
    _call("prctl", _PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)
    instructions = _filter()
    _restrict_files(readable)
    code = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *each) for each in instructions))
    program = struct.pack("HP", len(instructions), ctypes.addressof(code))
    _call("prctl", _PR_SET_SECCOMP, _SECCOMP_MODE_FILTER, program, 0, 0)


def _restrict_files(readable: Iterable[Path]) -> None:
    handled = struct.pack("Q", _EVERY_FILE_RIGHT)
    ruleset = _call("syscall", _LANDLOCK_CREATE_RULESET, handled, len(handled), 0)
    for path in filter(Path.exists, readable):
        descriptor = os.open(path, os.O_PATH)
        rule = struct.pack("=Qi", _READ_FILE | _READ_FOLDER if path.is_dir() else _READ_FILE, descriptor)
        _call("syscall", _LANDLOCK_ADD_RULE, ruleset, _LANDLOCK_RULE_PATH_BENEATH, rule, 0)
        os.close(descriptor)
    _call("syscall", _LANDLOCK_RESTRICT_SELF, ruleset, 0)
    os.close(ruleset)


def _filter() -> Sequence[tuple[int, int, int, int]]:
    """Classic BPF: (operation, instructions to skip if true, if false, operand)."""
    if platform.machine() not in _MACHINES or struct.calcsize("P") != 8:
        raise OSError(f"no table of system calls for {platform.machine()}")
    column, machine = _MACHINES[platform.machine()]
    allow, refuse = (_RETURN, 0, 0, _ALLOW), (_RETURN, 0, 0, _REFUSE)
    program = [(_LOAD, 0, 0, _MACHINE_AT), (_IF_EQUAL, 1, 0, machine), (_RETURN, 0, 0, _KILL)]
    program.append((_LOAD, 0, 0, _NUMBER_AT))
    for numbers in _ALLOWED.values():
        if (number := numbers[column]) is not None:
            program += [(_IF_EQUAL, 0, 1, number), allow]
    for numbers, argument, bits in _RESTRICTED.values():
        test = [(_LOAD, 0, 0, _ARGUMENTS_AT + 8 * argument), (_IF_ANY_BIT, 0, 1, bits), refuse, allow]
        program += [(_IF_EQUAL, 0, len(test), numbers[column]), *test]
    return [*program, refuse]


def _call(function: str, *arguments: int | bytes) -> int:
    passed = [ctypes.c_long(each) if isinstance(each, int) else each for each in arguments]
    result = int(getattr(ctypes.CDLL(None, use_errno=True), function)(*passed))
    if result < 0:
        raise OSError(ctypes.get_errno(), f"{function} {arguments[0]!r}: {os.strerror(ctypes.get_errno())}")
    return result
