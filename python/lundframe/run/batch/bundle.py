"""What the archive of a grid task or a submission holds."""

from __future__ import annotations

import subprocess
import sys
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from lundframe.errors import ConfigurationError, LundframeError
from lundframe.job import Job
from lundframe.run import archive
from lundframe.run.batch.files import ARCHIVE
from lundframe.run.batch.splitting import Share
from lundframe.run.preparation import Decisions, Part


@dataclass(frozen=True)
class Bundle:
    """What is in the archive. That of a submission also knows the inputs of each job."""

    job: Job
    submission: str = ""
    shares: Sequence[Share] = ()
    decisions: Decisions | None = None

    def part(self, number: int) -> Part:
        if not (self.decisions and 0 <= number < len(self.shares)):
            raise ConfigurationError(f"--part is {number}, but this archive has {len(self.shares)} jobs")
        return Part(self.submission, number, len(self.shares), self.decisions, self.shares[number].stretch)

    def write(self, folder: Path, options: Path) -> None:
        """The job goes in as it is now, with all settings. The option file is there for people to read."""
        job = replace(self.job, inputs=None, output="", executor="local", scheduler=None, workers=None)
        (folder / ARCHIVE).write_bytes(archive.pack(replace(self, job=job), {options.name: options.read_bytes()}))


def run_here(folder: Path, *arguments: str, given: str = "") -> str:
    """Runs the archive in a new process, which knows nothing else. Returns what it prints."""
    command = [sys.executable, ARCHIVE, *arguments]
    done = subprocess.run(command, cwd=folder, input=given, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        kinds = {kind.exit_status: kind for kind in LundframeError.__subclasses__()}
        message = done.stderr.strip().rpartition("\n")[2].removeprefix("lundframe: error: ")
        raise kinds.get(done.returncode, LundframeError)(f"running from {ARCHIVE}: {message}")
    return done.stdout.rstrip()
