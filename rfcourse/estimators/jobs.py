"""Where the work runs: on which engine, and in how many jobs."""

import math
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from importlib import import_module
from typing import Any, TypeVar

import numpy as np
from joblib import Parallel, cpu_count, delayed, effective_n_jobs
from joblib.parallel import get_active_backend
from numpy.typing import NDArray
from tqdm import tqdm

from rfcourse.core import NUMPY, Engine
from rfcourse.core.data import Floats

T = TypeVar("T")

# The most trees in a batch, and cells of X read by them: enough to repay handing the batch out, yet
# so few that the bar moves and an interrupted fit leaves little running.
_TREES_A_BATCH, _CELLS_A_BATCH = 25, 10_000_000
_WALKS_A_THREAD = 50_000  # from root to leaf: enough to repay starting it


@cache
def find_engine(name: str) -> Engine:
    """Give the engine that an ``engine`` parameter names."""
    if name == "numpy":
        return NUMPY
    try:
        import_module("numba")
    except ImportError:
        if name == "auto":
            return NUMPY
        raise ImportError("engine='numba' needs Numba. Install it, or use engine='auto'.") from None
    return import_module("rfcourse.fast").ENGINE


def grow_in_batches(
    grow: Callable[[range], T], members: range, n_cells: int, n_jobs: int | None, verbose: int
) -> list[T]:
    """Call ``grow`` on consecutive ranges of ``members``, and give its answers in their order."""
    n, n_workers = len(members), effective_n_jobs(n_jobs)
    size = max(1, min(_TREES_A_BATCH, _CELLS_A_BATCH // n_cells))
    ranges, rest = [], members
    while rest:
        if n_workers > 1:  # the batches shrink, so that the workers finish together
            size = min(size, math.ceil(len(rest) / (2 * n_workers)))
        ranges.append(rest[:size])
        rest = rest[size:]
    batches: Iterable[T] = map(grow, ranges)
    if n_workers > 1:
        streams = verbose and get_active_backend(prefer="threads")[0].supports_return_generator
        parallel = Parallel(n_jobs, prefer="threads", return_as="generator" if streams else "list")
        batches = parallel(map(delayed(grow), ranges))
    if not verbose:
        return list(batches)

    grown = []
    with tqdm(total=n, desc="Growing", unit="tree") as bar:
        for batch, done in zip(batches, ranges, strict=True):
            grown.append(batch)
            bar.update(len(done))
    return grown


def share_rows(
    answer: Callable[[Floats], NDArray[Any]], X: Floats, n_trees: int, n_jobs: int | None
) -> NDArray[Any]:
    """Give ``answer(X)``, with the rows of a large batch shared between local threads.

    Every row still meets the trees in the same order, so no sum depends on the number of jobs.
    """
    most = min(len(X) * n_trees // _WALKS_A_THREAD, len(X))
    n_threads = min(most, effective_n_jobs(n_jobs)) if most > 1 else 1
    if n_threads == 1:
        return answer(X)
    with ThreadPoolExecutor(min(n_threads, cpu_count())) as pool:  # the jobs may be a cluster's
        return np.concatenate(list(pool.map(answer, np.array_split(X, n_threads))))
