"""Times, as ratios. The contenders take turns in one process, and each keeps its best time."""

import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from statistics import geometric_mean
from typing import Any

import numpy as np
import pandas as pd
from sklearn.utils.class_weight import compute_sample_weight

from benchmarks.contenders import OURS, REFERENCE, enter, installed
from benchmarks.workloads import AWKWARD, Workload, two_classes

Loads = dict[str, Workload]
Rows = Iterator[list[str]]


def best_of(rounds: int, actions: list[Any]) -> Any:
    """Give each action's least time. In each round, a short one is repeated for 0.15 seconds."""
    best = np.full(len(actions), np.inf)
    for _ in range(rounds):
        for i, action in enumerate(actions):
            ticks = [time.process_time()]
            while ticks[-1] - ticks[0] < 0.15:
                action()
                ticks.append(time.process_time())
            best[i] = min(best[i], np.diff(ticks).min())
    return best


def new_processes() -> ProcessPoolExecutor:
    """Give an executor that runs one task at a time, each in a process of its own."""
    return ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1)


def times(ratio: float | None) -> str:
    """Write a speed-up."""
    return "" if ratio is None else f"{ratio:.1f}×"


def means(rows: list[list[Any]]) -> list[str]:
    """Write the geometric mean of each column of speed-ups."""
    columns = [[ratio for ratio in column if ratio] for column in zip(*rows, strict=True)]
    return [times(geometric_mean(column) if column else None) for column in columns]


def fit_and_predict(loads: Loads, rounds: int) -> Rows:
    """Fitting and predicting"""
    names, seen = installed(), []
    yield [
        *(
            "Workload",
            "Rows × features, trees",
            "Fit, ms",
            "Predict, ms",
            "Score",
            "scikit-learn's",
        ),
        *(f"Fit against {name}" for name in names[1:]),
        "Predict against scikit-learn",
    ]
    for title, load in loads.items():
        models = [enter(name, load) for name in names]
        fit = best_of(rounds, [partial(model.fit, load.X, load.y) for model in models])
        predict = best_of(rounds, [partial(model.predict, load.X_test) for model in models[:2]])
        seen.append([*fit[1:] / fit[0], predict[1] / predict[0]])
        yield [
            *(title, "{:,} × {}, {}".format(*load.X.shape, load.n_trees)),
            *(f"{1000 * fit[0]:,.0f}", f"{1000 * predict[0]:.1f}"),
            *(f"{model.score(load.X_test, load.y_test):.3f}" for model in models[:2]),
            *map(times, seen[-1]),
        ]
    yield ["Geometric mean", *[""] * 5, *means(seen)]


def variants(loads: Loads, rounds: int) -> Rows:
    """Fitting in other ways, against scikit-learn"""
    yield ["Workload", "Entropy", "Weights", "Extra trees"]

    def speed_up(load: Workload, weights: Any = None, **how: Any) -> float:
        models = [enter(name, load, **how) for name in (OURS, REFERENCE)]
        ours, theirs = best_of(rounds, [partial(m.fit, load.X, load.y, weights) for m in models])
        return theirs / ours

    seen = []
    for title, load in loads.items():
        if isinstance(load.X, np.ndarray):
            uneven = np.random.default_rng(0).uniform(0.5, 2, len(load.y))
            weights = uneven if load.regression else compute_sample_weight("balanced", load.y)
            entropy = None if load.regression else speed_up(load, criterion="entropy")
            seen.append([entropy, speed_up(load, weights), speed_up(load, extra=True)])
            yield [title, *map(times, seen[-1])]
    yield ["Geometric mean", *means(seen)]


def awkward(loads: Loads, rounds: int) -> Rows:
    """Awkward tables, against scikit-learn"""
    yield ["Workload", "Rows × features, trees", "Fit", "Predict", "Extra trees"]
    for title, make in AWKWARD.items():
        load = make()
        models = [enter(name, load, extra=x) for x in (False, True) for name in (OURS, REFERENCE)]
        fit = best_of(rounds, [partial(model.fit, load.X, load.y) for model in models])
        predict = best_of(rounds, [partial(model.predict, load.X_test) for model in models[:2]])
        ratios = fit[1] / fit[0], predict[1] / predict[0], fit[3] / fit[2]
        yield [title, "{:,} × {:,}, {}".format(*load.X.shape, load.n_trees), *map(times, ratios)]


def one_row(loads: Loads, rounds: int) -> Rows:
    """One row of a DataFrame through 100 trees"""
    yield ["Workload", "rfcourse, µs", "scikit-learn, µs", "Speed-up"]
    for title in sorted(loads.keys() & {"digits", "spambase", "Ames with levels"}):
        load = loads[title]._replace(n_trees=100)
        X, row = (pd.DataFrame(part).rename(columns=str) for part in (load.X, load.X_test[:1]))
        models = [enter(name, load).fit(X, load.y) for name in (OURS, REFERENCE)]
        ours, theirs = best_of(rounds, [partial(model.predict, row) for model in models])
        yield [title, f"{1e6 * ours:,.0f}", f"{1e6 * theirs:,.0f}", f"{theirs / ours:.0f}×"]


def wall_clock(load: Workload, n_jobs: int) -> float:
    """Time one fit, after a small one that loads the code."""
    enter(OURS, load._replace(n_trees=2), n_jobs).fit(load.X[:50], load.y[:50])
    model, start = enter(OURS, load, n_jobs), time.perf_counter()
    model.fit(load.X, load.y)
    return time.perf_counter() - start


def threads(loads: Loads, rounds: int) -> Rows:
    """Fitting 100 trees on two threads against one, by the wall clock"""
    yield ["Workload", "One, ms", "Two, ms", "Speed-up"]
    # A new process for each fit, or else only the lone thread would reuse the last fit's memory.
    with new_processes() as afresh:
        for title in sorted(loads.keys() & {"two classes", "26 classes", "Friedman 1"}):
            fit = partial(wall_clock, loads[title]._replace(n_trees=100))
            seen = list(afresh.map(fit, [1, 2] * 2 * rounds))
            one, two = min(seen[::2]), min(seen[1::2])
            yield [title, f"{1000 * one:,.0f}", f"{1000 * two:,.0f}", f"{one / two:.2f}×"]


def warm_up() -> None:
    """Let every library import and compile what it needs."""
    load = two_classes(200, 2)
    for name in installed():
        enter(name, load).fit(load.X, load.y)
