"""Runs tasks in forked processes, which inherit what the interpreter has compiled and cannot take it down with them."""

from __future__ import annotations

import mmap
import multiprocessing
import os
import signal
import sys
import threading
import traceback
import warnings
from collections.abc import Callable, Iterator, Sequence
from ctypes import c_longlong, sizeof
from dataclasses import dataclass
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess
from typing import Generic, TypeVar

from lundframe.errors import LundframeError

T = TypeVar("T")

_CRASHES = (signal.SIGSEGV, signal.SIGBUS, signal.SIGILL, signal.SIGFPE, signal.SIGABRT)


class StoppedError(LundframeError):
    """A process was killed. Its task may well succeed another time."""


@dataclass(frozen=True)
class Task(Generic[T]):
    run: Callable[[], T]
    #: The error to raise if the process crashes, given the signal's description.
    crashed: Callable[[str], LundframeError]


def shared_counters(count: int) -> list[c_longlong]:
    """Zeros in memory that forked processes share. It is one mapping, since each mapping slows every fork."""
    size = sizeof(c_longlong)
    memory = mmap.mmap(-1, max(count, 1) * size)
    return [c_longlong.from_buffer(memory, position * size) for position in range(count)]


def shared_counter() -> c_longlong:
    return shared_counters(1)[0]


def isolated(task: Task[T]) -> T:
    [(_, result)] = in_parallel([task], 1)
    return result


def in_parallel(
    tasks: Sequence[Task[T]], processes: int, tick: Callable[[], None] = lambda: None
) -> Iterator[tuple[int, T]]:
    """Yields each task's position and result as it ends. The first failure stops all others."""
    waiting = list(enumerate(tasks))[::-1]
    running: dict[Connection, tuple[int, BaseProcess]] = {}
    try:
        while waiting or running:
            while waiting and len(running) < processes:
                position, task = waiting.pop()
                pipe, process = _start(task)
                running[pipe] = position, process
            ready = wait(list(running), timeout=0.2)
            for pipe in [pipe for pipe in running if pipe in ready]:
                position, process = running.pop(pipe)
                yield position, _result(tasks[position], pipe, process)
            tick()
    finally:
        for _, process in running.values():
            process.kill()
            process.join()


def _start(task: Task[T]) -> tuple[Connection, BaseProcess]:
    context = multiprocessing.get_context("fork")
    receiver, sender = context.Pipe(duplex=False)
    process = context.Process(target=_serve, args=(task, sender))
    with sender, warnings.catch_warnings():
        warnings.simplefilter("ignore", DeprecationWarning)  # of XRootD's threads, which handle a fork themselves
        process.start()
    return receiver, process


def _result(task: Task[T], pipe: Connection, process: BaseProcess) -> T:
    try:
        with pipe:
            error, result = pipe.recv()
    except EOFError:
        process.join()
        status = process.exitcode or 0
        if -status in _CRASHES:
            raise task.crashed(signal.strsignal(-status) or "a crash") from None
        raise StoppedError(f"a worker was stopped from outside (status {status}), perhaps for lack of memory") from None
    process.join()
    if error:
        raise error
    return result  # type: ignore[no-any-return]


def _serve(task: Task[T], pipe: Connection) -> None:
    for number in (*_CRASHES, signal.SIGTERM):
        signal.signal(number, signal.SIG_DFL)  # in place of ROOT's stack trace
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent decides
    threading.Thread(target=_end_with_parent, daemon=True).start()
    try:
        outcome: tuple[Exception | None, T | None] = None, task.run()
    except LundframeError as error:
        outcome = type(error)(*error.args), None  # without its C++ cause, which Dask would have pickle take along
    except Exception:
        outcome = RuntimeError(traceback.format_exc()), None
    pipe.send(outcome)
    sys.stdout.flush()
    sys.stderr.flush()
    os._exit(0)  # ROOT's clean-up would close files that belong to the parent


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
