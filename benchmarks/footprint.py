"""Peak memory, and the wait for a process's first fit."""

import ctypes
import os
import pickle
import re
import tempfile
import time
from pathlib import Path

from benchmarks.contenders import OURS, REFERENCE, enter
from benchmarks.timing import Loads, Rows, new_processes
from benchmarks.workloads import WORKLOADS, Workload


def peak_megabytes() -> float:
    """The most memory that this process has held, as Linux counts it."""
    status = Path("/proc/self/status").read_text(encoding="utf-8")
    return int(re.findall(r"VmHWM:\s*(\d+)", status)[0]) / 1024


def megabytes(name: str, load: Workload) -> tuple[float, float]:
    """Give the extra memory of fitting and predicting, and the pickle's size."""
    enter(name, load._replace(n_trees=2)).fit(load.X[:50], load.y[:50]).predict(load.X_test[:50])
    model = enter(name, load)
    ctypes.CDLL(None).malloc_trim(0)  # or memory freed earlier would hide what comes next
    Path("/proc/self/clear_refs").write_text("5", encoding="utf-8")  # forget the peak so far
    before = peak_megabytes()
    model.fit(load.X, load.y).predict(load.X_test)
    return peak_megabytes() - before, len(pickle.dumps(model)) / 2**20


def memory(loads: Loads, rounds: int) -> Rows:
    """Peak memory added by fitting and predicting, and pickled size"""
    yield ["Workload", "Peak, MB", "Share of scikit-learn's", "Pickle, MB", "Share"]
    # A new process for each, or the heap that earlier fits left would move the figures.
    with new_processes() as afresh:
        for title, load in loads.items():
            row, both = [title], afresh.map(megabytes, (OURS, REFERENCE), (load, load))
            for ours, theirs in zip(*both, strict=True):
                row += [f"{ours:.1f}", f"{ours / theirs:.2f}"]
            yield row


def time_first_fit(cache: str) -> float:
    """Time a process's first fit and prediction, which include importing Numba."""
    os.environ["NUMBA_CACHE_DIR"] = cache
    load = WORKLOADS["digits"]()
    model = enter(OURS, load)
    start = time.process_time()
    model.fit(load.X, load.y).predict(load.X_test)
    return time.process_time() - start


def first_fit(loads: Loads, rounds: int) -> Rows:
    """The first fit and prediction of a process, on the digits"""
    yield ["Compiling, s", "From the cache, s"]
    with tempfile.TemporaryDirectory() as cache, new_processes() as afresh:
        yield [f"{afresh.submit(time_first_fit, cache).result():.1f}" for _ in range(2)]
