"""Writes the archive of a grid task or a submission, and runs it on this machine."""

from __future__ import annotations

import subprocess
import sys
from pathlib import Path

from lundframe.errors import LundframeError
from lundframe.run.archive import Contents
from lundframe.run.batch.files import ARCHIVE


def write(contents: Contents, folder: Path, options: Path) -> None:
    """The job goes in as it is now, with all settings. The option file is there for people to read."""
    (folder / ARCHIVE).write_bytes(contents.packed({options.name: options.read_bytes()}))


def run_here(folder: Path, *arguments: str, given: str = "") -> str:
    """Runs the archive in a new process, which knows nothing else. Returns what it prints."""
    command = [sys.executable, ARCHIVE, *arguments]
    done = subprocess.run(command, cwd=folder, input=given, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        kinds = {kind.exit_status: kind for kind in LundframeError.__subclasses__()}
        message = done.stderr.strip().rpartition("\n")[2].removeprefix("lundframe: error: ")
        raise kinds.get(done.returncode, LundframeError)(f"running from {ARCHIVE}: {message}")
    return done.stdout.rstrip()
