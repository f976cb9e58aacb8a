"""What a job costs before its first event, and for each further file. The times are CPU time."""

from __future__ import annotations

import shutil
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from benchmarks import inputs
from benchmarks.common import (
    HERE,
    by_hand,
    glob_of_copies,
    job_command,
    judged,
    least_cpu_seconds,
    measure,
    print_table,
)
from lundframe import installation

#: For each job, these are its option file, and the most that its start-up may take, in hand-written jobs.
_JOBS: dict[str, tuple[str | Path, float]] = {
    "options/lund.py": ("lund", 0.55),
    "options/tag_w.py": ("tag_w", 0.65),
    "options/observables.py": ("observables", 1.5),
    "the observables and all taggers": (HERE / "options" / "many.py", 1.5),
}
_FILES = 50
_SECONDS_PER_FILE = 0.03


def _start_ups(made: inputs.Inputs) -> Iterator[list[str]]:
    def ours(options: str | Path) -> list[str | Path]:
        return job_command(options, made.tiny.path, made.output)

    def row(name: str, seconds: float, target: float) -> list[str]:
        return [name, f"{seconds:.2f}", judged(seconds / peer, target, at_most=True)]

    libraries = shutil.ignore_patterns("liblundframe_root*")
    lacking = shutil.copytree(installation.libraries(), made.folder / "lib", ignore=libraries)
    unbuilt = ["env", f"LUNDFRAME_LIBRARIES={lacking}", f"LUNDFRAME_CACHE={made.folder / 'cache'}", *ours("lund")]
    first = measure(*unbuilt)
    peer, later, *usual = least_cpu_seconds(
        [by_hand("simulated", made.tiny.path, made.other_output), unbuilt, *(ours(each) for each, _ in _JOBS.values())]
    )
    yield ["hand-written, with LundGenerator", f"{peer:.2f}", ""]
    for (name, (_, target)), seconds in zip(_JOBS.items(), usual, strict=True):
        yield row(name, seconds, target)
    yield [
        f"options/lund.py with no library for this ROOT: the first run, in {first.megabytes:.0f} MB",
        f"{first.cpu_seconds:.0f}",
        "",
    ]
    yield row("its later runs", later, 1)


def _further_files(made: inputs.Inputs) -> Iterator[list[str]]:
    def row(name: str, source: Path, options: str | Path = "lund") -> list[str]:
        commands = [job_command(options, files, made.output) for files in (source, copied(source))]
        one, many = least_cpu_seconds(commands)
        seconds = (many - one) / _FILES
        return [name, f"{seconds:.3f}" + (f" (misses {_SECONDS_PER_FILE})" if seconds > _SECONDS_PER_FILE else "")]

    copied = cache(lambda source: glob_of_copies(source, 1 + _FILES))
    yield row("10 simulated jets", made.tiny.path)
    yield row("the same behind a `Filter`", made.tiny.path, HERE / "options" / "filtered.py")
    if nano := inputs.public_file(inputs.NANO):
        yield row("200 events of NanoAOD, with only the branches of its jets", made.real_nano(nano).path)
        yield row("the same with all of its branches", shutil.copyfile(nano, made.folder / nano.name))


def main(samples: Path) -> None:
    with inputs.made_in(samples) as made:
        print_table(["Job on 10 jets", "Seconds", "Over the hand-written job"], _start_ups(made))
        print_table(["Input", "Seconds for each further file"], _further_files(made))
