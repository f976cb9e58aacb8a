"""The process that does a Dask worker's tasks. Questions and answers are pickles on its standard input and output."""

from __future__ import annotations

import os
import pickle
import platform
import select
import signal
import sys
import tempfile
import zlib
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from lundframe.backend import subprocesses
from lundframe.errors import LundframeError
from lundframe.files import opening
from lundframe.run import archive, execution, preparation
from lundframe.run.plan import Outcome, Piece

# After so many seconds without a task it ends, since a job that was killed cannot tell it to.
_PATIENCE = 300


class Server:
    """Each of its methods returns a result, and the content of a file."""

    def __init__(self, request: preparation.Request, folder: str) -> None:
        self._request, self._folder = request, folder
        self._job: preparation.Prepared | None = None

    def look(self, paths: Sequence[str]) -> tuple[list[opening.Input], bytes]:
        return opening.survey(paths, self._request.tree), b""

    def run(self, piece: Piece, decisions: bytes, destination: Path | None) -> tuple[Outcome, bytes]:
        """With a `destination`, on the job's own machine, the piece's file is left there and not sent."""
        if self._job is None:
            self._job = preparation.resumed(self._request, [], pickle.loads(zlib.decompress(decisions)))
            execution.rehearse(self._job, piece.input, self._folder)
        path = Path(destination.parent if destination else self._folder, f"attempt{os.getpid()}")
        try:
            outcome = subprocesses.isolated(self._job.plan.task(piece, str(path.parent), path.name))
            if destination:
                path.replace(destination)
            return outcome, b"" if destination else path.read_bytes()
        finally:
            path.unlink(missing_ok=True)


def serve() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the job decides
    with (
        suppress(EOFError, BrokenPipeError),
        os.fdopen(os.dup(1), "wb") as answers,
        tempfile.TemporaryDirectory(prefix="lundframe-") as folder,
    ):
        os.dup2(2, 1)  # for what algorithms print
        server: Server | LundframeError
        try:
            _, request = archive.payload()
            server = Server(request, folder)
        except LundframeError as error:
            server = type(error)(f"on the worker {platform.node()}: {error}")
        while select.select([sys.stdin], [], [], _PATIENCE)[0]:
            result, content = _answer(server, pickle.load(sys.stdin.buffer))
            pickle.dump((pickle.dumps(result, archive.PICKLE_PROTOCOL), content), answers, archive.PICKLE_PROTOCOL)
            answers.flush()


def _answer(server: Server | LundframeError, question: bytes) -> tuple[object, bytes]:
    """An error that would only come again is an answer. Any other ends the process, and Dask repeats the task."""
    if isinstance(server, LundframeError):
        return server, b""
    method, arguments = pickle.loads(question)
    try:
        answer: tuple[object, bytes] = getattr(server, method)(*arguments)
    except subprocesses.StoppedError:
        raise
    except LundframeError as error:
        return error, b""
    return answer
