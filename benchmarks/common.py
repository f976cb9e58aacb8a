"""Inputs, timing and tables."""

from __future__ import annotations

import os
import subprocess
import sys
import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).parent
CHECKOUT = HERE.parent
LUNDFRAME = [sys.executable, "-m", "lundframe"]


def simulated(folder: Path, process: str, jets: int, seed: int) -> Path:
    """Jets above 2 TeV, made if they are not there yet."""
    path = folder / f"{process}_2000_{seed}.root"
    if not path.exists():
        options = ["--jets", str(jets), "--seed", str(seed), "--threads", str(os.cpu_count()), "--output", str(path)]
        subprocess.run(
            [CHECKOUT / "scripts" / "lundframe", "simulate", process, *options], check=True, stdout=sys.stderr
        )
    return path


def dijets(folder: Path) -> Path:
    """The input of the speed benchmarks. Nothing was tuned on this seed."""
    return simulated(folder, "dijet", 10_000, 31)


def repeated(source: Path, times: int) -> Path:
    target = source.with_suffix(f".x{times}.root")
    subprocess.run(["hadd", "-fk", target, *[source] * times], check=True, capture_output=True)
    return target


@dataclass(frozen=True)
class Cost:
    seconds: float
    #: The peak resident memory of the largest process.
    megabytes: float
    printed: str


def measure(*command: str | Path) -> Cost:
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        assert process.stdout
        printed = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        raise subprocess.CalledProcessError(status, [str(word) for word in command])
    return Cost(time.perf_counter() - start, usage.ru_maxrss / 1024, printed)


def judged(ratio: float, target: float) -> str:
    return f"{ratio:.2f}" + ("" if ratio >= target else f" (misses {target:g})")


def print_table(heads: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    print("| " + " | ".join(heads) + " |\n|" + "---|" * len(heads))
    for row in rows:
        print("| " + " | ".join(row) + " |", flush=True)
    print()
