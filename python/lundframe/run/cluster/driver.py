"""The job's side: hands out the survey and the pieces, and fetches their files, so that no disk need be shared."""

from __future__ import annotations

import math
import pickle
import sys
import uuid
import zlib
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from lundframe.chain.declarations import Declarations
from lundframe.errors import LundframeError
from lundframe.files.opening import Input
from lundframe.run import archive, execution, preparation
from lundframe.run.plan import Outcome
from lundframe.run.summary import Summary

# A piece's file passes through memory, and a lost worker's piece is done again.
_LARGEST_PIECE = 250_000
_FILES_TO_LOOK_AT_ONCE = 200
_RETRIES = 2


def execute(
    client: Any, declarations: Declarations, request: preparation.Request, folder: str, *, local: bool
) -> Summary:
    """`local` says that the workers are on this machine, and can write to `folder`."""
    with _servers(client, archive.pack((declarations, replace(request, paths=())), compressed=False)) as servers:
        files = _survey(servers, request.paths)
        decisions = preparation.apart(lambda: preparation.prepare(request, files).decisions)
        job = preparation.resumed(request, files, decisions)
        pieces = execution.split(job, servers.count(), _LARGEST_PIECE)

        # Every task carries these, so the thousands of columns are left out or compressed.
        decided = zlib.compress(pickle.dumps(decisions, archive.PICKLE_PROTOCOL))
        places = [Path(folder, execution.file_name(position)) for position in range(len(pieces))]
        tasks = [
            (replace(piece, input=replace(piece.input, columns=frozenset())), decided, place if local else None)
            for piece, place in zip(pieces, places, strict=True)
        ]

        def engine(report: Callable[[int], None]) -> Iterator[tuple[int, Outcome]]:
            done = 0
            for position, outcome, content in answers:
                if not local:
                    places[position].write_bytes(content)
                report(done := done + pieces[position].end - pieces[position].begin)
                yield position, outcome

        with closing(servers.call("run", tasks)) as answers:
            return execution.conduct(job, pieces, folder, engine)


def _survey(servers: _Servers, paths: Sequence[str]) -> list[Input]:
    size = min(math.ceil(len(paths) / servers.count()), _FILES_TO_LOOK_AT_ONCE)
    groups = [(paths[start : start + size],) for start in range(0, len(paths), size)]
    found = {position: files for position, files, _ in servers.call("look", groups)}
    return [file for position in range(len(groups)) for file in found[position]]


@dataclass(frozen=True)
class _Servers:
    client: Any
    plugin: str

    def count(self) -> int:
        return max(int(sum(self.client.nthreads().values())), 1)

    def call(self, method: str, tasks: Sequence[tuple[Any, ...]]) -> Generator[tuple[int, Any, bytes], None, None]:
        """Yields each task's position and answer once, however often Dask had to start it."""
        from distributed import KilledWorker, as_completed

        from lundframe.run.cluster import relay

        questions = [pickle.dumps((method, arguments), archive.PICKLE_PROTOCOL) for arguments in tasks]
        keys = [(f"{method}-{self.plugin}", position) for position in range(len(tasks))]
        futures = self.client.map(relay.asking(self.plugin), questions, key=keys, retries=_RETRIES)
        try:
            for future in as_completed(futures, loop=self.client.loop):
                try:
                    pickled, content = future.result()
                except (KilledWorker, CancelledError, RuntimeError, OSError) as error:
                    raise LundframeError(f"a task failed on the Dask cluster: {error}") from None
                future.release()
                if isinstance(result := pickle.loads(pickled), LundframeError):
                    raise result
                yield future.key[1], result, content
        finally:
            for future in futures:
                future.release()


@contextmanager
def _servers(client: Any, packed: bytes) -> Iterator[_Servers]:
    import cloudpickle

    from lundframe.run.cluster import relay

    cloudpickle.register_pickle_by_value(relay)
    servers = _Servers(client, f"lundframe{uuid.uuid4().hex}")
    if not client.nthreads():
        print("The Dask cluster has no workers yet; the job starts when one joins.", file=sys.stderr)
    client.register_plugin(relay.Servers(packed), name=servers.plugin)
    try:
        yield servers
    finally:
        with suppress(OSError):  # the scheduler may be what has failed
            client.unregister_worker_plugin(servers.plugin)
