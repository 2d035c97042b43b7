import socket
import sys

import pytest

from citewell.engine.programs.sandbox import CodeFailed, ConfinedPython, Limits, SafeInterpreter, default_sandbox


@pytest.fixture(scope="module")
def confined():
    sandbox = ConfinedPython()
    if not sandbox.holds():
        pytest.skip("this system cannot confine Python")
    yield sandbox
    sandbox.close()


@pytest.fixture(params=["confined", "interpreter"])
def sandbox(request):
    return request.getfixturevalue("confined") if request.param == "confined" else SafeInterpreter()


@pytest.fixture
def diary(tmp_path):
    path = tmp_path / "diary.txt"
    path.write_text("private words")
    return path


@pytest.mark.parametrize(
    ("code", "printed"),
    [
        ("import math; print(round(72 * math.cos(math.radians(35)), 2))", "58.98"),
        ("math.factorial(5)", "120"),
        ("price = 4\ntotal = price * 3", "12"),
        ("Here it is:\n```python\nprint('Rīga')\n```\nDone.", "Rīga"),
        ("print(date(2024, 2, 28) + timedelta(days=2))", "2024-03-01"),
        ("print(“left”, 9 – 2 × 3)", "left 3"),
        ("print((2 + 3) * (4 - 1)))", "15"),
        ("print((2 + 3) * (4 - 1)", "15"),
        ("pi = 3\nprint(pi)", "3"),
    ],
)
def test_code_runs_as_it_is_jotted(sandbox, code, printed):
    assert sandbox.run(code).strip() == printed


def test_the_scientific_libraries_are_at_hand(confined):
    code = """
x = sympy.Symbol("x")
print(sympy.integrate(2 * x, x), np.linalg.solve([[2.0]], [6.0])[0], round(scipy.special.gamma(5)))
"""
    assert confined.run(code, Limits(seconds=60)).split() == ["x**2", "3.0", "24"]


@pytest.mark.parametrize(("code", "named"), [("print(1 / 0)", "ZeroDivisionError"), ("print((1", "SyntaxError")])
def test_an_error_is_named(sandbox, code, named):
    with pytest.raises(CodeFailed, match=named):
        sandbox.run(code)


def test_a_loop_is_stopped_and_the_next_run_works(sandbox):
    with pytest.raises(CodeFailed, match="time limit"):
        sandbox.run("while True: pass", Limits(seconds=0.2))
    assert sandbox.run("1 + 1").strip() == "2"


def test_a_silent_sleeper_is_stopped(confined):
    with pytest.raises(CodeFailed, match="time limit"):
        confined.run("import os, time\nos.close(1)\ntime.sleep(60)", Limits(seconds=0.2))


def test_filling_memory_is_stopped(sandbox):
    with pytest.raises(CodeFailed, match="memory limit"):
        sandbox.run("kept = []\nfor n in range(40): kept.append(str(n) * 10**7)", Limits(megabytes=64))


def test_endless_printing_is_stopped(sandbox):
    with pytest.raises(CodeFailed, match="output limit"):
        sandbox.run("while True: print('more' * 50)", Limits(seconds=3))


@pytest.mark.parametrize(
    "attempt",
    [
        "print(open(file).read())",
        "print(list(Path(file).parent.iterdir()))",
        "open(file, 'w').write('gone')",
        "Path(file).unlink()",
        "Path(file + '.new').write_text('litter')",
    ],
)
def test_the_users_files_are_out_of_reach(sandbox, diary, attempt):
    with pytest.raises(CodeFailed, match="PermissionError"):
        sandbox.run(f"from pathlib import Path\nfile = {str(diary)!r}\n{attempt}")
    assert list(diary.parent.iterdir()) == [diary]
    assert diary.read_text() == "private words"


def test_the_kernel_refuses_and_not_python(confined, diary):
    assert confined.run(f"import ctypes\nctypes.CDLL(None).open({bytes(diary)!r}, 0)").strip() == "-1"


@pytest.mark.parametrize("attempt", ["os.chmod(file, 0)", "os.truncate(file, 0)", "os.fork()"])
def test_other_system_calls_are_refused(confined, diary, attempt):
    with pytest.raises(CodeFailed, match="PermissionError"):
        confined.run(f"import os\nfile = {str(diary)!r}\n{attempt}")


def test_a_socket_cannot_be_opened(sandbox):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        with pytest.raises(CodeFailed, match=r"PermissionError|No module named 'socket'"):
            sandbox.run(f"import socket\nsocket.socket().connect({listener.getsockname()!r})")
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()


def test_the_environment_is_not_inherited(confined, monkeypatch):
    monkeypatch.setenv("CITEWELL_TEST_VALUE", "private words")
    confined.close()
    assert "private" not in confined.run("import os, posix\nprint(os.environ, posix.environ)")


def test_runs_share_nothing(sandbox):
    sandbox.run("left_over = 1")
    with pytest.raises(CodeFailed, match="NameError"):
        sandbox.run("print(left_over)")


def test_another_system_gets_the_interpreter(monkeypatch):
    monkeypatch.setattr(sys, "platform", "darwin")
    assert isinstance(default_sandbox.__wrapped__(), SafeInterpreter)
