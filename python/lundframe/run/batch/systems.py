"""HTCondor and Slurm. Their files hold none of the user's names, which are all in the archive."""

from __future__ import annotations

import shlex
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from typing import Any

from lundframe.errors import ConfigurationError, LundframeError
from lundframe.run.batch import scripts
from lundframe.run.batch.files import ARCHIVE, LOGS, OUTPUTS, SCRIPT, job_name

_MEGABYTES_PER_CORE = 2000


@dataclass(frozen=True)
class System:
    folder: Path
    #: Marks the submission's jobs in the queue.
    label: str
    threads: int
    #: The user's additions, in the system's own syntax.
    directives: Sequence[str]

    def check(self) -> None:
        """Raises a ConfigurationError for what the system would misread."""
        raise NotImplementedError

    def write(self, numbers: Sequence[int]) -> list[list[str]]:
        """Writes the files for those jobs, and returns the commands that submit them from the folder."""
        raise NotImplementedError

    def queue(self) -> dict[int, str]:
        """The jobs that the system still has, each "queued", "running" or "held"."""
        raise NotImplementedError

    def call(self, command: Sequence[str]) -> str:
        try:
            done = subprocess.run(command, cwd=self.folder, capture_output=True, text=True, check=False)
        except OSError as error:
            raise LundframeError(f"{command[0]} cannot be run: {error.strerror}") from None
        if done.returncode != 0:
            raise LundframeError(f"{command[0]} failed: {' '.join((done.stderr or done.stdout).split())}")
        return done.stdout


class HTCondor(System):
    def check(self) -> None:
        if any(len(directive.splitlines()) != 1 or "=" not in directive for directive in self.directives):
            raise ConfigurationError("for HTCondor, each --directive is one line of the form name = value")

    def write(self, numbers: Sequence[int]) -> list[list[str]]:
        # A job that fails early must still leave the folder that is fetched, or HTCondor would hold it.
        scripts.write(self.folder / "htcondor.sh", f"mkdir -p {OUTPUTS}", f'exec bash {SCRIPT} --part "$1"')
        settings: dict[str, Any] = {
            "executable": "htcondor.sh",
            "arguments": "$(job)",
            "batch_name": self.label,
            "My.LundframeSubmission": f'"{self.label}"',
            "My.LundframeJob": '"$(job)"',
            "should_transfer_files": "YES",
            "when_to_transfer_output": "ON_EXIT",
            "transfer_input_files": f"{ARCHIVE}, {SCRIPT}",
            "transfer_output_files": OUTPUTS,
            "output": f"{LOGS}/$(job).out",
            "error": f"{LOGS}/$(job).log",
            "log": f"{LOGS}/htcondor.log",
            "request_cpus": self.threads,
            "request_memory": self.threads * _MEGABYTES_PER_CORE,
        }
        lines = [*(f"{name} = {value}" for name, value in settings.items()), *self.directives]
        (self.folder / "htcondor.sub").write_text("\n".join([*lines, "queue job in (", *map(job_name, numbers), ")\n"]))
        return [["condor_submit", "htcondor.sub"]]

    def queue(self) -> dict[int, str]:
        constraint = f'LundframeSubmission == "{self.label}"'
        printed = self.call(["condor_q", "-constraint", constraint, "-af", "LundframeJob", "JobStatus"])
        states = {"1": "queued", "2": "running", "5": "held", "6": "running", "7": "held"}  # 3 and 4 have ended
        rows = (line.split() for line in printed.splitlines() if line.strip())
        return {int(number): states[state] for number, state in rows if state in states}


class Slurm(System):
    """Arrays have indices up to 1000 by default, so there is one for each thousand of the jobs' numbers."""

    def check(self) -> None:
        if "\\" in str(self.folder.resolve()):
            raise ConfigurationError(f"Slurm cannot write logs in {self.folder}, since its path has a backslash")
        for directive in self.directives:
            try:
                shlex.split(directive)
            except ValueError as error:
                raise ConfigurationError(f"the directive {directive} cannot be split into words: {error}") from None

    def write(self, numbers: Sequence[int]) -> list[list[str]]:
        scripts.write(
            self.folder / "slurm.sh",
            f"#SBATCH --nodes=1 --ntasks=1 --cpus-per-task={self.threads} --mem={self.threads * _MEGABYTES_PER_CORE}",
            f'exec bash {SCRIPT} --part "$(($1 * 1000 + SLURM_ARRAY_TASK_ID))"',
        )
        own = [word for directive in self.directives for word in shlex.split(directive)]
        logs = str(self.folder.resolve() / LOGS).replace("%", "%%")  # Slurm reads the whole path as a pattern
        return [
            [
                "sbatch",
                *own,
                f"--job-name={self.label}-{thousands}",
                f"--array={as_ranges([number % 1000 for number in group])}",
                f"--output={logs}/{thousands:02}%3a.log",
                "slurm.sh",
                str(thousands),
            ]
            for thousands, group in groupby(numbers, lambda number: number // 1000)
        ]

    def queue(self) -> dict[int, str]:
        printed = self.call(["squeue", "--noheader", "--all", "--array", "--format=%j %K %T"])
        rows = (line.split() for line in printed.splitlines() if line.startswith(f"{self.label}-"))
        return {
            int(name.rpartition("-")[2]) * 1000 + int(index): "queued" if state == "PENDING" else "running"
            for name, index, state in rows
        }


SYSTEMS = {"htcondor": HTCondor, "slurm": Slurm}


def as_ranges(numbers: Sequence[int]) -> str:
    """As in 0-3,7."""
    runs = [[n for _, n in run] for _, run in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0])]
    return ",".join(f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)
