"""Starting a Ray on this computer, or joining a cluster."""

from __future__ import annotations

import contextlib
import importlib.util
import os
import socket
import sys
from collections.abc import Iterator
from unittest import mock

from citewell.engine.base.errors import InputError
from citewell.models.loading import thread_count
from citewell.resources.messages import tr

LOCAL = "local"
_QUIET = {
    "RAY_AIR_NEW_OUTPUT": "0",
    "RAY_USAGE_STATS_ENABLED": "0",
    "TUNE_DISABLE_AUTO_CALLBACK_LOGGERS": "1",
    "TUNE_DISABLE_SIGINT_HANDLER": "1",
}


def check_ray(address: str, workers: int) -> None:
    if workers < 1:
        raise InputError(tr("--workers must be at least 1, not {workers}.", workers=workers))
    if importlib.util.find_spec("ray") is None:
        raise InputError(tr('Ray is not installed. Run pip install "citewell[ray]", or tune without --ray.'))
    if address in (LOCAL, "auto"):
        return
    host, _, port = address.rpartition(":")
    if not host or "/" in host or not port.isdecimal() or int(port) > 65535:
        raise InputError(
            tr(
                "--ray {address}: write local, auto, or the head's HOST:PORT from a node of the cluster.",
                address=address,
            )
        )
    try:
        # Ray itself would go on trying for many minutes.
        socket.create_connection((host.strip("[]"), int(port)), timeout=10).close()
    except OSError as error:
        raise InputError(
            tr(
                "--ray {address}: nothing answers there ({error}). Check that the cluster is up.",
                address=address,
                error=error,
            )
        ) from error


@contextlib.contextmanager
def ray_session(address: str, workers: int) -> Iterator[None]:
    # Ray prints to stdout, which is kept for the result.
    with mock.patch.dict(os.environ, _QUIET), contextlib.redirect_stdout(sys.stderr), contextlib.ExitStack() as stack:
        import ray

        if ray.is_initialized():  # The caller's own session.
            yield
            return
        options = {"logging_level": "ERROR", "log_to_driver": False}
        stack.callback(ray.shutdown)
        if address == LOCAL:
            stack.enter_context(_kept_to_this_computer())
            ray.init(LOCAL, num_cpus=max(workers, thread_count()), num_gpus=0, include_dashboard=False, **options)
        else:
            try:
                ray.init(address, **options)
            except (ConnectionError, RuntimeError) as error:
                raise InputError(
                    tr("--ray {address}: {error} Start the cluster, or use --ray local.", address=address, error=error)
                ) from error
        yield


@contextlib.contextmanager
def _kept_to_this_computer() -> Iterator[None]:
    """Binds Ray to loopback and leaves its API server out.

    Tune does not need that server, and it asks cloud metadata addresses who hosts the machine
    even when the dashboard and usage statistics are off. Ray has no option to stop that.
    """
    with (
        mock.patch.dict(os.environ, RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER="0"),
        mock.patch("ray._private.ray_constants.ENABLE_RAY_CLUSTER", False),
        mock.patch("ray._private.node.Node.start_api_server"),
    ):
        yield
