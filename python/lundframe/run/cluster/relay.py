"""What runs within a Dask worker. It is sent there by value, so it imports nothing of lundframe."""

from __future__ import annotations

import asyncio
import os
import pickle
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

from distributed import WorkerPlugin, get_worker


class Servers(WorkerPlugin):  # type: ignore[misc]
    """A server for each of a worker's threads. The scheduler also gives this to workers that join later."""

    def __init__(self, archive: bytes) -> None:
        self._archive = archive
        self._idle: list[subprocess.Popen[bytes]] = []
        self._started: list[subprocess.Popen[bytes]] = []

    def setup(self, worker: Any) -> None:
        self._folder = Path(tempfile.mkdtemp(prefix="lundframe-", dir=worker.local_directory))
        (self._folder / "job.pyz").write_bytes(self._archive)
        self._idle += [self._start() for _ in range(worker.state.nthreads)]

    async def teardown(self, worker: Any) -> None:
        for server in self._started:
            server.terminate()
        for server in self._started:
            await asyncio.to_thread(server.wait)
        shutil.rmtree(self._folder, ignore_errors=True)

    def ask(self, question: bytes) -> tuple[bytes, bytes]:
        try:
            server = self._idle.pop()
        except IndexError:
            server = self._start()
        if server.poll() is not None:  # it had waited too long
            server = self._start()
        assert server.stdin
        assert server.stdout
        try:
            pickle.dump(question, server.stdin)
            server.stdin.flush()
            answer: tuple[bytes, bytes] = pickle.load(server.stdout)
        except (OSError, EOFError, pickle.UnpicklingError):
            raise RuntimeError(f"its process ended with status {server.wait()}; see the worker's log") from None
        self._idle.append(server)
        return answer

    def _start(self) -> subprocess.Popen[bytes]:
        server = subprocess.Popen(
            [sys.executable, str(self._folder / "job.pyz"), "--serve"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | {"TMPDIR": str(self._folder)},
        )
        self._started.append(server)
        return server


def asking(plugin: str) -> Callable[[bytes], Any]:
    """The task. Dask would send a function of the module by its name."""
    return lambda question: get_worker().plugins[plugin].ask(question)
