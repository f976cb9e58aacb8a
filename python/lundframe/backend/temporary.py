"""Temporary folders that go away however their process ends."""

from __future__ import annotations

import os
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager

# This waits for a line, which says that all is well. If its input ends without one, the owner was killed. The owner's
# subprocesses may then go on writing for a moment, so it removes the folder twice.
_JANITOR = 'read -r line || { rm -rf -- "$1"; sleep 1; rm -rf -- "$1"; }'


@contextmanager
def folder(prefix: str = "lundframe-", within: str | os.PathLike[str] | None = None) -> Iterator[str]:
    """A signal can end a script without any clean-up, and a library must not take over the script's signals."""
    temporary = tempfile.TemporaryDirectory(prefix=prefix, dir=within, ignore_cleanup_errors=True)
    quiet = subprocess.DEVNULL
    command = ["/bin/sh", "-c", _JANITOR, "lundframe-janitor", temporary.name]
    janitor = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=quiet, stderr=quiet, start_new_session=True)
    try:
        yield temporary.name
    finally:
        temporary.cleanup()
        janitor.communicate(b"\n")
