"""Parallel loops whose results do not depend on the number of workers.

Work is cut into pieces by the size of the data alone, and BLAS runs on one thread inside each
piece. ``joblib.parallel_config`` sets the workers; the default is a thread per core.
"""

import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache, partial
from typing import Any, TypeVar

import joblib
import numpy as np
from threadpoolctl import ThreadpoolController

from genequorum.core.arrays import Seed
from genequorum.core.progress import track

Shared = TypeVar("Shared")
Unit = TypeVar("Unit")
Result = TypeVar("Result")

BLOCK_CELLS = 2**18  # a block of doubles and its temporaries stay in a core's cache
_FEWEST_THREADED_BLOCKS = 16  # below this, starting threads costs more than it saves

_worker = threading.local()
_cores = cache(joblib.cpu_count)


@cache
def _blas() -> Any:
    import scipy.linalg  # noqa: F401  SciPy brings a BLAS of its own, which must be loaded first

    return ThreadpoolController().select(user_api="blas")


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """Keep BLAS's sums in one order, and its threads off the workers' cores. Also a decorator."""
    with _blas().limit(limits=1):
        yield


def _in_worker(work: Callable[..., Result], *arguments: Any) -> Result:
    nested = getattr(_worker, "busy", False)
    _worker.busy = True
    try:
        return work(*arguments)
    finally:
        _worker.busy = nested


class _Parcel:
    """Data for all units of a loop. Its stated size makes joblib send it to a cluster once."""

    def __init__(self, content: Any) -> None:
        self.content = content

    def __sizeof__(self) -> int:
        return 2**20


def _run_unit(work: Callable[..., Result], parcel: _Parcel, *arguments: Any) -> Result:
    with one_blas_thread():  # for a worker in another process, which the caller's limit misses
        return _in_worker(work, parcel.content, *arguments)


def _workers() -> int:
    if getattr(_worker, "busy", False):
        return 1
    configured = joblib.parallel.get_active_backend()[1]
    return -1 if configured is None else configured


def map_seeded(
    work: Callable[[Shared, Unit, np.random.Generator], Result],
    shared: Shared,
    units: Sequence[Unit],
    rng: Seed,
    description: str,
) -> list[Result]:
    """Call ``work(shared, unit, stream)`` for each unit, each with a random stream of its own.

    ``work`` must be a module-level function, with all large data in ``shared``, so that the same
    loop can run on a cluster.
    """
    streams = np.random.default_rng(rng).spawn(len(units))
    parcel = _Parcel(shared)
    calls = (
        joblib.delayed(_run_unit)(work, parcel, unit, stream)
        for unit, stream in zip(units, streams, strict=True)
    )
    with one_blas_thread():
        results = joblib.Parallel(_workers(), prefer="threads", return_as="generator")(calls)
        return list(track(results, len(units), description))


def gene_blocks(shape: tuple[int, ...], cells: int = BLOCK_CELLS) -> list[slice]:
    """Cut the columns of a samples × genes matrix into blocks of about ``cells`` values."""
    width = max(cells // max(shape[0], 1), 16)
    return [slice(start, start + width) for start in range(0, shape[1], width)]


def map_blocks(
    work: Callable[[slice], Result], shape: tuple[int, ...], cells: int = BLOCK_CELLS
) -> list[Result]:
    """Call ``work(columns)`` for each block of genes, on this machine's threads."""
    blocks = gene_blocks(shape, cells)
    workers = _workers() if len(blocks) >= _FEWEST_THREADED_BLOCKS else 1
    with one_blas_thread():
        if workers == 1:
            return [work(block) for block in blocks]
        # Not joblib, whose polling adds 10 ms to each of these short loops.
        with ThreadPoolExecutor(workers if workers > 0 else _cores()) as pool:
            return list(pool.map(partial(_in_worker, work), blocks))
