"""Calls a function in a process in which ROOT has seen nothing of the user's.

ROOT remembers the classes of every file that it has opened, cannot compile a class twice, and has threads that do not
survive a fork. So a notebook's or a script's jobs do not run in its own process. They run in forks of a server, which
is started once and loads only lundframe's own code. The `lundframe` command is fresh already, and forks itself.
"""

from __future__ import annotations

import atexit
import os
import pickle
import signal
import socket
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from multiprocessing.connection import Connection
from typing import TypeVar

from lundframe import backend
from lundframe.backend import interpreter, subprocesses
from lundframe.errors import CompilationError, LundframeError

T = TypeVar("T")

_START_SERVER = "import sys; sys.path[:] = sys.argv[1:]; from lundframe.backend import fresh_process as f; f.serve()"


def call(function: Callable[[], T], preload: Callable[[], object], in_copy: Callable[[], object] = lambda: None) -> T:
    """Returns the result of `function`. It and `preload`, which the server runs first and keeps, must be picklable.

    C++ that compiles only with what the caller has declared to its own interpreter runs in a copy of the caller
    instead, in which `in_copy` is called first.
    """

    def run_in_copy() -> T:
        interpreter.disable_threads()
        in_copy()
        return function()

    if not backend.is_command:
        with suppress(CompilationError):
            result: T = _current_server().call(function, preload)
            return result
    return subprocesses.in_subprocess(subprocesses.Task(run_in_copy, _crashed))


def _crashed(cause: str) -> LundframeError:
    return LundframeError(f"setting up the job crashed ({cause})")


class _Server:
    def __init__(self) -> None:
        self._socket, theirs = socket.socketpair()
        with theirs:
            command = [sys.executable, "-c", _START_SERVER, *map(os.path.abspath, sys.path)]
            self.process = subprocess.Popen(command, stdin=theirs.fileno(), stdout=subprocess.DEVNULL, cwd="/")
        self.settings = _settings()
        atexit.register(self.stop)

    def call(self, function: Callable[[], T], preload: Callable[[], object]) -> T:
        sys.stdout.flush()
        sys.stderr.flush()
        request = preload, os.getcwd(), dict(os.environ), pickle.dumps(function)
        ours, theirs = socket.socketpair()
        with Connection(ours.detach()) as connection:
            try:
                with theirs:
                    socket.send_fds(self._socket, [b"."], [theirs.fileno(), 1, 2])
                connection.send(request)
                outcome: tuple[Exception | None, T] = connection.recv()
            except (EOFError, ConnectionError):
                raise LundframeError("the job's process crashed, or was stopped from outside") from None
        error, result = outcome
        if error:
            raise error
        return result

    def stop(self) -> None:
        atexit.unregister(self.stop)
        if self.settings[0] == os.getpid():
            self._socket.shutdown(socket.SHUT_WR)  # since forks of this process may hold the socket too
            self.process.wait()
        self._socket.close()


_server: _Server | None = None
_lock = threading.Lock()


def _settings() -> tuple[int, dict[str, str]]:
    """A server belongs to one process, and reads these variables only as it starts."""
    return os.getpid(), {name: value for name, value in os.environ.items() if name.startswith("LUNDFRAME_")}


def _current_server() -> _Server:
    global _server
    interpreter.root()  # which completes the variables, and says so if there is no ROOT
    with _lock:
        if _server and (_server.settings != _settings() or _server.process.poll() is not None):
            _server.stop()
            _server = None
        _server = _server or _Server()
        return _server


def serve() -> None:
    """The server's loop. Each request brings a connection, and the caller's standard output and error."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the caller decides
    requests, children = socket.socket(fileno=0), list[int]()
    while descriptors := socket.recv_fds(requests, 1, 3)[1]:
        with Connection(descriptors[0]) as connection, suppress(EOFError, ConnectionError):
            preload, *request = connection.recv()
            with suppress(LundframeError):  # the function will meet the same error, and report it
                preload()
            if (pid := subprocesses.fork()) == 0:
                os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
                subprocesses.serve(partial(_run_request, descriptors[1:], *request), connection)
            children = [child for child in (*children, pid) if os.waitpid(child, os.WNOHANG)[0] == 0]
        for descriptor in descriptors[1:]:
            os.close(descriptor)
    os._exit(0)  # ROOT's clean-up would only keep the caller waiting


def _run_request(streams: list[int], folder: str, variables: dict[str, str], pickled: bytes) -> object:
    for number, stream in enumerate(streams, start=1):
        os.dup2(stream, number)
    interpreter.without_relative_library_path()
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(variables)
    return pickle.loads(pickled)()
