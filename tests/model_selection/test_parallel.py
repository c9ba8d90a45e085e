import numpy as np
from sklearn.feature_selection import SelectKBest

from siftlab.model_selection.adapter import is_thread_safe
from siftlab.model_selection.parallel import run_parallel
from siftlab.selection import SVMRFE, AutoSelect


def test_is_thread_safe_follows_the_tags():
    assert [is_thread_safe(each) for each in (AutoSelect(), SVMRFE(), SelectKBest())] == [True, False, False]


def test_run_parallel_preserves_order():
    jobs = [np.arange(size).sum for size in (2_000_000, 3, 1000, 0)]
    assert list(run_parallel(jobs, 2, threads=True)) == [job() for job in jobs]
