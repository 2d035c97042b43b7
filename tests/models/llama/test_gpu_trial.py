import contextlib
import types

import pytest

from citewell.models.interface import Generation
from citewell.models.llama import gpu_trial
from citewell.models.llama.gpu_trial import gpu_pays

RIGHT = (" 16 holds", (-0.1, -0.2))


@pytest.fixture
def computer(monkeypatch):
    """Makes a `load` whose processor takes 10 seconds by a clock of its own. `loads` lists what was loaded."""
    state = types.SimpleNamespace(now=0, loads=[])
    monkeypatch.setattr(gpu_trial, "time", types.SimpleNamespace(monotonic=lambda: state.now))

    def with_gpu(seconds, text, logprobs):
        @contextlib.contextmanager
        def load(on_gpu):
            def generate(request):
                if on_gpu and text is None:
                    raise RuntimeError("the driver crashed")
                state.now += seconds if on_gpu else 10
                said, sureness = (text, logprobs) if on_gpu else RIGHT
                return Generation(said, "length", sureness, 0, 0)

            state.loads.append(on_gpu)
            yield generate

        return load

    state.with_gpu = with_gpu
    return state


@pytest.mark.parametrize(
    ("gpu", "used"),
    [
        ((2, *RIGHT), True),
        ((2, " 16 has", (-0.12, -0.3)), True),
        ((9.5, *RIGHT), False),
        ((2, " ### ###", (-0.1, -0.2)), False),
        ((2, " 16 holds", (-0.1, -4.0)), False),
        ((2, " 16 holds", (float("nan"), -0.2)), False),
    ],
)
def test_a_gpu_must_be_right_and_faster_and_is_tried_once(computer, gpu, used):
    assert [gpu_pays("model", ["Iris Xe"], computer.with_gpu(*gpu)) for _ in range(2)] == [used, used]
    assert computer.loads == [False, True]


def test_another_gpu_gets_its_own_trial(computer):
    assert not gpu_pays("model", ["UHD 620"], computer.with_gpu(30, *RIGHT))
    assert gpu_pays("model", ["RTX 4060"], computer.with_gpu(1, *RIGHT))


def test_a_gpu_that_crashes_twice_is_not_tried_again(computer):
    for _ in range(2):
        with pytest.raises(RuntimeError):
            gpu_pays("model", ["Iris Xe"], computer.with_gpu(1, None, ()))
    assert not gpu_pays("model", ["Iris Xe"], computer.with_gpu(1, *RIGHT))
