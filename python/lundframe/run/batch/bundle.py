"""Writes the archive of a grid task or a submission, and runs it on this machine."""

from __future__ import annotations

import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from lundframe.errors import LundframeError
from lundframe.files import output
from lundframe.run.archive import Contents
from lundframe.run.batch import scripts
from lundframe.run.batch.files import ARCHIVE, SCRIPT


@contextmanager
def new_folder(
    path: Path, contents: Contents, options: Path, start: Sequence[str], example: Sequence[str]
) -> Iterator[Path]:
    """The block adds its own files. The folder appears once the archive has passed a dry run on the `example` inputs.

    The job goes in as it is now, with all settings. The option file is there for people to read.
    """
    with output.completed(path) as partial:
        partial.mkdir()
        (partial / ARCHIVE).write_bytes(contents.packed({options.name: options.read_bytes()}))
        scripts.write(partial / SCRIPT, *start)
        yield partial
        run_here(partial, "--dry-run", *(f"--input={name}" for name in example))


def run_here(folder: Path, *arguments: str, given: str = "") -> str:
    """Runs the archive in a new process, which knows nothing else. Returns what it prints."""
    command = [sys.executable, ARCHIVE, *arguments]
    done = subprocess.run(command, cwd=folder, input=given, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        kinds = {kind.exit_status: kind for kind in LundframeError.__subclasses__()}
        message = done.stderr.strip().rpartition("\n")[2].removeprefix("lundframe: error: ")
        raise kinds.get(done.returncode, LundframeError)(f"running from {ARCHIVE}: {message}")
    return done.stdout.rstrip()
