"""Temporary folders that go away however their process ends."""

from __future__ import annotations

import os
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager

# This waits for a line, which says that the folder is gone. If its input ends without one, it removes the folder.
# It does so twice, since the subprocesses of an owner that was killed may go on writing for a moment.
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
        janitor.communicate(b"" if os.path.exists(temporary.name) else b"\n")
