"""Running fits that do not depend on one another, such as folds, side by side."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeVar

from joblib import Parallel, cpu_count, delayed
from threadpoolctl import threadpool_limits

_Result = TypeVar("_Result")


def one_thread() -> threadpool_limits:
    """The matrices are small, so BLAS's threads mostly wait for one another, and their number changes the rounding."""
    return threadpool_limits(1, "blas")


def fit_each(fit: Callable[..., _Result], tasks: Sequence[tuple[Any, ...]], jobs: int | None) -> Iterator[_Result]:
    """``fit(*task)`` for each task, in order, on up to ``jobs`` processes; by default one a core."""
    workers = max(min(jobs or cpu_count(), len(tasks)), 1)
    # Without a limit on bytes, joblib sends arrays through its pipes, and leaves no features in a temporary folder.
    run = Parallel(workers, return_as="generator", max_nbytes=None, batch_size=1)
    yield from run(delayed(_on_one_thread)(fit, task) for task in tasks)


def _on_one_thread(fit: Callable[..., _Result], task: tuple[Any, ...]) -> _Result:
    with one_thread():
        return fit(*task)
