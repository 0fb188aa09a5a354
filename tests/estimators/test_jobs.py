import signal
import sys
import threading
import tracemalloc

import numpy as np
import pandas as pd
import pytest
from joblib import parallel_config
from numpy.testing import assert_array_equal

from rfcourse import RandomForestClassifier, RandomForestRegressor
from rfcourse.core import Engine
from rfcourse.estimators import forests, jobs

rng = np.random.default_rng(0)
ROWS = pd.DataFrame(rng.random((20_000, 2)), columns=["a", "b"])
ROWS["wood"] = rng.choice(["ash", "elm", "oak", None], len(ROWS))
X, y, WEIGHTS = ROWS[:80], rng.random(80), rng.uniform(1, 2, 80)


def assert_same_forest(one, other):
    for ours, theirs in zip(one.forest_.trees, other.forest_.trees, strict=True):
        assert_array_equal(ours.threshold, theirs.threshold)
        assert_array_equal(ours.value, theirs.value)
    assert one.oob_score_ == other.oob_score_


@pytest.mark.parametrize("n_jobs", [2, 3])
def test_threads_change_no_bit(make, n_jobs):
    one, many = (
        make.forest_regressor(30, oob_score=True, n_jobs=n).fit(X, y, WEIGHTS) for n in (1, n_jobs)
    )
    assert_same_forest(one, many)
    assert_array_equal(many.predict(ROWS), one.predict(ROWS))


def test_processes_change_no_bit():
    one = RandomForestClassifier(30, oob_score=True, max_depth=3, random_state=0).fit(X, y > 0.5)
    many = RandomForestClassifier(**one.get_params())
    # With max_nbytes=0 the workers get the data as they get a large table: mapped, read-only.
    with parallel_config("loky", n_jobs=2, max_nbytes=0):
        many.fit(X, y > 0.5)
        assert_array_equal(many.predict_proba(ROWS), one.predict_proba(ROWS))
    assert_same_forest(one, many)


@pytest.mark.parametrize("members", [range(1), range(100), range(7, 1000)])
def test_batches_shrink_so_that_the_workers_finish_together(members):
    batches = jobs.grow_in_batches(list, members, 100, 2, 0)
    assert sum(batches, []) == list(members)
    sizes = list(map(len, batches))
    assert sizes == sorted(sizes, reverse=True) and sizes[-1] == 1
    assert len(sizes) <= len(members) // 25 + 15  # each batch has a cost of its own


def test_a_rows_prediction_does_not_depend_on_its_batch():
    forest = RandomForestRegressor(30, random_state=0).fit(X, y)
    assert_array_equal(forest.predict(ROWS[:3]), forest.predict(ROWS)[:3])


def test_only_a_large_batch_is_shared_between_threads():
    def parts(n_rows):
        rows = np.zeros((n_rows, 1))
        return n_rows // jobs.share_rows(lambda X: np.full(len(X), len(X)), rows, 100, 2)[0]

    assert (parts(100), parts(10_000)) == (1, 2)


def test_prediction_never_holds_every_trees_answer():
    rows = rng.random((5000, 2))
    forest = RandomForestClassifier(100, random_state=0).fit(rows[:100], np.arange(100) % 10)
    forest.predict_proba(rows)
    tracemalloc.start()
    shares = forest.predict_proba(rows)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 10 * shares.nbytes


@pytest.mark.parametrize("n_jobs", [1, 2])
def test_verbose_shows_a_bar(capsys, n_jobs):
    RandomForestRegressor(12, n_jobs=n_jobs).fit(X, y)
    assert capsys.readouterr().err == ""
    RandomForestRegressor(12, n_jobs=n_jobs, verbose=1).fit(X, y)
    assert "12/12" in capsys.readouterr().err


@pytest.fixture
def interruptible():
    """A shell starts its background jobs with Ctrl-C ignored."""
    inherited = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, inherited)


@pytest.mark.parametrize("n_jobs", [1, 2])
def test_ctrl_c_stops_a_fit_and_keeps_the_last(monkeypatch, interruptible, n_jobs):
    forest = RandomForestRegressor(2, n_jobs=n_jobs, random_state=0).fit(X, y)
    before, grown, threads = forest.predict(X), [], set()

    class Interrupted(Engine):
        def fit(self, data, params, sampler, members):
            threads.add(threading.current_thread())
            grown.extend(members)
            if 0 in members:
                signal.raise_signal(signal.SIGINT)
            return super().fit(data, params, sampler, members)

    monkeypatch.setattr(forests, "find_engine", lambda name: Interrupted())
    with pytest.raises(KeyboardInterrupt):
        forest.set_params(n_estimators=5000, max_depth=2).fit(X, y)
    for thread in threads - {threading.current_thread()}:
        thread.join()
    assert len(grown) < 500
    assert_array_equal(forest.predict(X), before)


def test_a_refit_never_gives_another_thread_a_mixture_of_two_models():
    # The two fits number both the levels and the classes differently.
    fits = [
        (pd.DataFrame({"wood": ["elm", "oak"]}), ["b", "c"]),
        (pd.DataFrame({"wood": ["ash", "elm", "oak"]}), ["a", "y", "z"]),
    ]
    forest, batch = RandomForestClassifier(2, bootstrap=False).fit(*fits[0]), fits[0][0]
    refits = threading.Thread(target=lambda: [forest.fit(*fit) for fit in fits * 60])
    seen, interval = set(), sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    try:
        refits.start()
        while refits.is_alive():
            seen.add("".join(forest.predict(batch)))
    finally:
        sys.setswitchinterval(interval)
        refits.join()
    assert seen == {"bc", "yz"}
