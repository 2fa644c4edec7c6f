"""Grades files in several processes, each with a Grader of its own."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from dataclasses import dataclass
from functools import cached_property
from multiprocessing.queues import SimpleQueue
from multiprocessing.util import Finalize
from pathlib import Path
from typing import Any, TypeVar

from course_app.batch.files import File, Graded
from course_app.batch.grading import grade_file, usable_cores
from course_app.platform.words import say
from graders.authoring.exercise import load_exercise
from graders.grader import Grader
from graders.model.errors import PlatformError

T = TypeVar("T")
R = TypeVar("R")

_FORK = multiprocessing.get_context("fork")


@dataclass
class _Worker:
    work: Callable[[Grader, Any], Any]
    items: Sequence[Any]
    sandbox: bool
    preload: Iterable[str] | None

    @cached_property
    def grader(self) -> Grader:
        """Started by the first task: an exception in the pool's initializer would not reach the parent."""
        grader = Grader(sandbox=self.sandbox, preload=self.preload).__enter__()
        Finalize(None, grader.close, exitpriority=0)  # A worker runs no atexit hooks.
        return grader


_worker: _Worker


def grade_in_pool(folder: Path, files: Sequence[File], *, sandbox: bool, jobs: int) -> Iterator[Graded]:
    exercise, sources = load_exercise(folder), [file.source for file in files]
    verdicts = in_pool(
        lambda grader, file: grade_file(grader, exercise, file), files, sandbox=sandbox, jobs=jobs, preload=sources
    )
    for verdict, file in zip(verdicts, files, strict=True):
        yield Graded(file, verdict)


def in_pool(
    work: Callable[[Grader, T], R],
    items: Sequence[T],
    *,
    sandbox: bool,
    jobs: int,
    preload: Iterable[str] | None = None,
) -> Iterator[R]:
    """Results in the order of `items`. The workers are forked, so only the results need to be picklable."""
    worker = _Worker(work, items, sandbox, preload)
    pool = ProcessPoolExecutor(jobs, _FORK, _start_worker, (worker, _cores_to_pin(jobs)))
    try:
        yield from pool.map(_work_on, range(len(items)))
    except BrokenProcessPool as error:
        raise PlatformError(say("A grading process was killed. If memory ran out, try fewer --jobs.")) from error
    finally:
        pool.shutdown(cancel_futures=True)


def _cores_to_pin(jobs: int) -> "SimpleQueue[int] | None":
    """One core for each worker, if they use all cores. A judge and its sandbox take turns, which is quicker on one."""
    if sys.platform != "linux" or jobs != usable_cores():
        return None
    cores: SimpleQueue[int] = _FORK.SimpleQueue()
    for core in os.sched_getaffinity(0):
        cores.put(core)
    return cores


def _start_worker(worker: _Worker, cores: "SimpleQueue[int] | None") -> None:
    global _worker
    _worker = worker
    if cores:
        os.sched_setaffinity(0, {cores.get()})
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent handles Ctrl-C.
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _work_on(index: int) -> Any:
    return _worker.work(_worker.grader, _worker.items[index])
