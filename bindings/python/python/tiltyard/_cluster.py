"""Hands chunks of work to an executor, and does them on its workers."""

import time
from collections import deque
from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import Any, Protocol

from ._errors import InputError
from ._native import Worker


class Executor(Protocol):
    """Any `concurrent.futures.Executor`, or a Dask client."""

    def submit(self, work: Callable[[bytes, bytes], bytes], job: bytes, order: bytes, /) -> Any: ...  # noqa: ANN401


def usable(executor: Executor | None) -> Executor | None:
    if executor is not None and (isinstance(executor, type) or not hasattr(executor, "submit")):
        raise InputError(f"`executor` must be a running executor, such as `ProcessPoolExecutor()`, not {executor!r}")
    return executor


@lru_cache(maxsize=1)
def _worker(job: bytes) -> Worker:
    return Worker(job)


def chunk(job: bytes, order: bytes) -> bytes:
    """Depends on nothing but its arguments, so a chunk that was lost with its worker can be done again anywhere."""
    return _worker(job).fill(order)


class Batch:
    """Chunks that are under way."""

    def __init__(self, executor: Executor, job: bytes, orders: Iterable[bytes]) -> None:
        self._futures: deque[Any] = deque()
        try:
            self._futures.extend(executor.submit(chunk, job, order) for order in orders)
        except BaseException:
            self.cancel()
            raise

    def next_if_ready(self) -> bytes | None:
        """Waits only a moment, so that the caller can notice Ctrl-C."""
        # Dask's `result(timeout=...)` can raise an error of its own if the chunk ends just as the time is up.
        if not self._futures[0].done():
            time.sleep(0.002)
            return None
        answer: bytes = self._futures.popleft().result()
        return answer

    def cancel(self) -> None:
        # From the back, so that no worker that comes free starts on the next.
        while self._futures:
            self._futures.pop().cancel()
