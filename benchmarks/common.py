"""Inputs, timing and tables."""

from __future__ import annotations

import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import lundframe
from lundframe.simulation.sample import BACKGROUNDS

HERE = Path(__file__).parent
CHECKOUT = HERE.parent
LUNDFRAME = [sys.executable, "-m", "lundframe"]
#: A job that draws random numbers needs this on a `repeated` input, whose event numbers repeat.
BY_ENTRY = ["--event-id", "Input_file", "Input_entry"]


def simulated(folder: Path, process: str, jets: int, seed: int, pt_min: int = 2000, *options: str) -> Path:
    """A file of jets, made if it is not there yet. Its name is the one that scripts/samples.sh gives it."""
    path = folder / f"{process}_{pt_min}_{seed}.root"
    if not path.exists():
        values = {
            "events" if process in BACKGROUNDS else "jets": jets,
            "seed": seed,
            "pt-min": pt_min,
            "threads": os.cpu_count(),
            "output": path,
        }
        arguments = [process, *options, *(f"--{key}={value}" for key, value in values.items())]
        subprocess.run([CHECKOUT / "scripts" / "lundframe", "simulate", *arguments], check=True, stdout=sys.stderr)
    return path


def dijets(folder: Path) -> Path:
    """The input of the speed benchmarks."""
    return simulated(folder, "dijet", 10_000, 31)


def repeated(source: Path, times: int) -> Path:
    target = source.with_suffix(f".x{times}.root")
    subprocess.run(["hadd", "-fk", target, *[source] * times], check=True, capture_output=True)
    return target


def copies(source: Path, count: int) -> list[str]:
    """They are in a new folder beside the source."""
    (folder := source.with_name(f"{source.stem}_{count}")).mkdir()
    return [shutil.copyfile(source, f"{folder}/{number:05}.root") for number in range(count)]


def glob_of_copies(source: Path, count: int) -> str:
    return str(Path(copies(source, count)[0]).with_name("*.root"))


@dataclass(frozen=True)
class Cost:
    seconds: float
    #: The peak resident memory of the largest process.
    megabytes: float
    printed: str
    #: The time that all of its processes spent on a core.
    cpu_seconds: float

    @property
    def loop_seconds(self) -> float:
        """As a job's summary gives it."""
        return float(re.findall(r"the loop took ([\d.]+) s", self.printed)[0])


# A process starts with its parent's peak memory, so a small one stands between.
_WATCHER = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], check=True)
used = resource.getrusage(resource.RUSAGE_CHILDREN)
print(time.perf_counter() - start, used.ru_maxrss / 1024, used.ru_utime + used.ru_stime)
"""


def measure(*command: str | Path) -> Cost:
    variables = os.environ | {"PYTHONDONTWRITEBYTECODE": ""}  # an installed package has its bytecode
    watched = [sys.executable, "-c", _WATCHER, *command]
    *printed, usage = subprocess.check_output(watched, env=variables, text=True).splitlines()
    seconds, megabytes, cpu_seconds = map(float, usage.split())
    return Cost(seconds, megabytes, "\n".join(printed), cpu_seconds)


def best_of_three(*command: str | Path) -> Cost:
    costs = [measure(*command) for _ in range(3)]
    return replace(min(costs, key=lambda cost: cost.seconds), cpu_seconds=min(cost.cpu_seconds for cost in costs))


def least_cpu_seconds(commands: Sequence[Sequence[str | Path]]) -> list[float]:
    """The best of three for each command. They take turns, since a shared machine's speed drifts."""
    rounds = [[measure(*command).cpu_seconds for command in commands] for _ in range(3)]
    return list(map(min, *rounds))


def job_command(options: str | Path, source: str | Path, output: Path, *words: str) -> list[str | Path]:
    """`options` is an option file, or the name of a shipped one."""
    return [*LUNDFRAME, "run", options, "--input", source, "--output", output, *words]


def run_job(options: str | Path, source: str | Path, output: Path, *words: str) -> Cost:
    return best_of_three(*job_command(options, source, output, *words))


def output_of(source: Path, *chain: Any, **settings: Any) -> Any:
    """Runs a job, and returns what `lundframe.read` gives for its output."""
    with tempfile.TemporaryDirectory() as folder:
        job = lundframe.Job(chain=list(chain), inputs=[source], output=Path(folder, "out.root"), **settings)
        return lundframe.read(job.run().output)


def by_hand(layout: str, source: Path, output: str | Path) -> list[str | Path]:
    return [sys.executable, HERE / "handwritten.py", layout, "Events", output, source]


def run_by_hand(layout: str, source: Path, output: str | Path) -> Cost:
    return best_of_three(*by_hand(layout, source, output))


def built(program: str) -> Path:
    build = CHECKOUT / "build" / "benchmarks"
    configure = ["--fresh", "-S", str(HERE), "-B", str(build)]
    for step in (configure, ["--build", str(build), "--parallel", "2", "--target", program]):
        subprocess.run(["cmake", *step], check=True, stdout=subprocess.DEVNULL)
    return build / program


def judged(ratio: float, target: float, at_most: bool = False) -> str:
    reached = ratio <= target if at_most else ratio >= target
    return f"{ratio:.2f}" + ("" if reached else f" (misses {target:g})")


def print_table(heads: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    print("| " + " | ".join(heads) + " |\n|" + "---|" * len(heads))
    for row in rows:
        print("| " + " | ".join(row) + " |", flush=True)
    print()
