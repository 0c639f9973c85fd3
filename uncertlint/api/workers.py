"""One job done for many items, in several processes, where a process may die.

Each process starts on its own share of the items, so that it can make use of what it learnt from the earlier ones.
"""

import os
import signal
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import accumulate, pairwise
from typing import TYPE_CHECKING, Any, TypeVar

if TYPE_CHECKING:
    from multiprocessing.connection import Connection

Item = TypeVar("Item")
Result = TypeVar("Result")

# Items to a message: enough to make messages cheap, few enough to keep the last process from working alone.
_LARGEST_BATCH = 8


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def in_processes(
    job: Callable[[Item], Result], shares: Sequence[Sequence[Item]]
) -> Iterator[tuple[Item, Result | None]]:
    """Each item with its result, in any order; or with None if it ends the process that tries it alone."""
    suspects = []
    for item, result in _attempt(job, shares, _LARGEST_BATCH):
        if result is None:
            suspects.append(item)
        else:
            yield item, result
    if suspects:
        yield from _attempt(job, [suspects], 1)


def _attempt(
    job: Callable[[Item], Result], shares: Sequence[Sequence[Item]], largest_batch: int
) -> Iterator[tuple[Item, Result | None]]:
    from multiprocessing.connection import wait

    items = [item for share in shares for item in share]
    stretches = _Stretches(map(len, shares), largest_batch)
    workers: list[_Worker] = []
    try:
        for number in range(len(shares)):
            workers.append(_Worker(job, items))
            workers[number].give(stretches.take(number))
        while stretches.unfinished:
            ready = wait([worker.connection for worker in workers if worker.batch])
            for number, worker in enumerate(workers):
                if worker.connection not in ready:
                    continue
                batch, results = worker.batch, worker.results()
                if results is None:
                    worker.end()
                    workers[number] = _Worker(job, items)
                is_first = stretches.finish(batch)
                workers[number].give(stretches.take(number))
                if is_first:
                    yield from zip(items[batch.start : batch.stop], results or [None] * len(batch), strict=True)
    finally:
        for worker in workers:
            worker.end()


class _Stretches:
    """The items that each process has left. One that runs out takes the far half of the longest stretch.

    It may then be slow over items that their first owner would find quick. So at the very end that one tries them too.
    """

    def __init__(self, sizes: Iterable[int], largest_batch: int) -> None:
        self._shares = [range(*ends) for ends in pairwise(accumulate(sizes, initial=0))]
        self._left = self._shares.copy()
        self._largest_batch = largest_batch
        self._under_way: set[range] = set()

    @property
    def unfinished(self) -> bool:
        return bool(self._under_way)

    def take(self, process: int) -> range:
        left = self._left
        if not any(left):
            return next((batch for batch in self._under_way if batch.start in self._shares[process]), range(0))
        if not left[process]:
            longest = left.index(max(left, key=len))
            middle = len(left[longest]) // 2
            left[longest], left[process] = left[longest][:middle], left[longest][middle:]
        size = min(len(left[process]) // self._largest_batch + 1, self._largest_batch)
        batch, left[process] = left[process][:size], left[process][size:]
        self._under_way.add(batch)
        return batch

    def finish(self, batch: range) -> bool:
        """False if another process has already."""
        is_first = batch in self._under_way
        self._under_way.discard(batch)
        return is_first


class _Worker:
    def __init__(self, job: Callable[[Any], Any], items: Sequence[Any]) -> None:
        from multiprocessing import Pipe, Process

        self.batch = range(0)
        self.connection, theirs = Pipe()
        self._process = Process(target=_serve, args=(job, items, theirs), daemon=True)
        with _safe_path():
            self._process.start()
        theirs.close()

    def give(self, batch: range) -> None:
        """An empty batch lets it go."""
        self.batch = batch
        with suppress(OSError):  # it has died, as `results` will find
            self.connection.send(batch)

    def results(self) -> list[Any] | None:
        """None if it died. Raises what the job raised."""
        try:
            answer: list[Any] | Exception = self.connection.recv()
        except (EOFError, OSError):
            return None
        if isinstance(answer, Exception):
            raise answer
        return answer

    def end(self) -> None:
        if self.batch:
            self._process.terminate()
        self._process.join()
        self.connection.close()


@contextmanager
def _safe_path() -> Iterator[None]:
    """A process that is not forked starts as `python -c`, which would take a project's signal.py for the real one."""
    before = os.environ.get("PYTHONSAFEPATH")
    os.environ["PYTHONSAFEPATH"] = "1"
    try:
        yield
    finally:
        if before is None:
            del os.environ["PYTHONSAFEPATH"]
        else:
            os.environ["PYTHONSAFEPATH"] = before


def _serve(job: Callable[[Any], Any], items: Sequence[Any], connection: "Connection") -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    with suppress(EOFError, OSError):  # the parent has gone
        while batch := connection.recv():
            try:
                connection.send([job(items[index]) for index in batch])
            except Exception as error:
                connection.send(error)


def _end_with_parent() -> None:
    from multiprocessing import parent_process

    if parent := parent_process():
        parent.join()
        os._exit(1)
