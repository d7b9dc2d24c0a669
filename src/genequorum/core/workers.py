"""Where the long loops run: on this machine's threads, or on a Dask cluster."""

from collections.abc import Iterator
from contextlib import contextmanager

import joblib

from genequorum.core.errors import InputError
from genequorum.core.version import VERSION

_PATIENCE = 5  # seconds


@contextmanager
def workers(threads: int | None = None, scheduler: str | None = None) -> Iterator[None]:
    if threads:
        import pyarrow

        pyarrow.set_cpu_count(threads)
    if scheduler is None:
        with joblib.parallel_config(n_jobs=threads):
            yield
    else:
        with _connected(scheduler), joblib.parallel_config("dask", n_jobs=-1):
            yield


@contextmanager
def _connected(address: str) -> Iterator[None]:
    try:
        from distributed import Client
    except ImportError as error:
        raise InputError(
            "--scheduler needs Dask: install genequorum with its 'cluster' extra."
        ) from error
    try:
        client = Client(address, timeout=_PATIENCE)
    except (OSError, ValueError) as error:
        raise InputError(
            f"No Dask scheduler answers at {address!r}. Check the address (such as "
            "tcp://HOST:8786), or leave out --scheduler to run on this machine."
        ) from error
    with client:
        try:
            client.wait_for_workers(1, timeout=_PATIENCE)
            versions = set(client.run(_version).values())
        except (TimeoutError, ImportError, RuntimeError):
            versions = set()
        if versions != {VERSION}:
            raise InputError(
                f"The scheduler at {address!r} needs workers, each with genequorum {VERSION} "
                "installed. Start them with: dask worker ADDRESS"
            )
        yield


def _version() -> str:
    return VERSION
