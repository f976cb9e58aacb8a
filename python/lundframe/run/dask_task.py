"""What a Dask worker runs. It is sent there by value, so it imports nothing of lundframe."""

from __future__ import annotations

import os
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

from distributed import get_worker


def run_part(archive: bytes, number: int, shared_folder: str | None) -> dict[str, bytes | str]:
    """Runs one group of the archive's slices. Returns its files, as paths in a shared folder or else as their bytes."""
    with tempfile.TemporaryDirectory(prefix="lundframe-", dir=get_worker().local_directory) as own:
        Path(own, "job.pyz").write_bytes(archive)
        folder = tempfile.mkdtemp(dir=shared_folder or own)
        command = [sys.executable, f"{own}/job.pyz", f"--part={number}", f"--task-folder={folder}"]
        # The process ends as soon as its standard input is closed, as it also is if this worker dies.
        with subprocess.Popen(command, stdin=subprocess.PIPE, env=os.environ | {"TMPDIR": own}) as process:
            while process.returncode is None and os.path.isdir(folder):
                with suppress(subprocess.TimeoutExpired):
                    process.wait(0.1)
        if process.returncode != 0:
            raise RuntimeError(f"its process ended with status {process.returncode}; see the worker's log")
        return {path.name: str(path) if shared_folder else path.read_bytes() for path in Path(folder).iterdir()}
