"""Every command but `run`'s event loop, at a usual size and at ten times that."""

from __future__ import annotations

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import chdir
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import uproot

from benchmarks.common import (
    BY_ENTRY,
    CHECKOUT,
    LUNDFRAME,
    Cost,
    copies,
    dijets,
    glob_of_copies,
    job_command,
    measure,
    print_table,
    repeated,
)
from lundframe import read_metadata
from lundframe.backend import interpreter
from lundframe.chain.headers import builtin_headers
from lundframe.files import formats
from lundframe.presets import even_edges
from lundframe.run.batch import files, scripts

_HELP_SECONDS = 0.3
#: Memory may grow by this share beyond what a job needs.
_SLACK = 0.1

_SIMULATE = [str(CHECKOUT / "scripts" / "lundframe"), "simulate", "dijet"]  # which has an environment of its own

#: The least that a command could do with each of these.
_LEAST = {
    "Python": "pass",
    "ROOT": "import ROOT; ROOT.gInterpreter.Declare('')",
    "matplotlib": "from matplotlib.figure import Figure; f = Figure(); f.subplots(); f.savefig('floor.pdf')",
    **{library: f"import {library}" for library in ("uproot", "xgboost", "torch")},
}


@dataclass(frozen=True)
class Case:
    name: str
    size: str
    command: Sequence[str]
    #: The name and the command of the least that it could do.
    floor: tuple[str, Sequence[str]]
    #: What it has to hold at this size.
    bytes_needed: float = 0


def _lundframe(arguments: str) -> list[str]:
    return [*LUNDFRAME, *arguments.split()]


def _floor(*libraries: str, reads: Sequence[tuple[Path, list[str]]] = ()) -> tuple[str, list[str]]:
    """Each of `reads` is an output and the patterns of the branches to read from it."""
    statements = [_LEAST[library] for library in libraries]
    statements += [f"uproot.open('{path}')['lund'].arrays(filter_name={branches})" for path, branches in reads]
    return ", ".join(libraries), [sys.executable, "-c", "; ".join(statements)]


def _prepare(sample: Path) -> None:
    """What all sizes are made of, in the working folder."""
    for name in ("signal", "background"):
        Path(f"{name}.root").symlink_to(sample)
    measure(*_SIMULATE, "--jets=10", "--output=tiny.root")
    for arguments in (
        "run options/compare_taggers.py --input signal.root --set Likelihood.contributions=true --output scores.root",
        "run options/unfolding_inputs.py --input signal.root --output levels.root",
    ):
        measure(*_lundframe(arguments))
    scripts.write(Path("squeue"))  # an empty queue, so that no batch system is asked


def _single(scale: int) -> Iterator[Case]:
    yield Case("--help", "", _lundframe("--help"), _floor("Python"))
    yield Case("list", "", _lundframe("list"), _floor("Python"))
    names, root = sorted(builtin_headers())[:scale], _floor("ROOT")
    yield Case("describe", f"{scale} algorithms", [*LUNDFRAME, "describe", *names], root)
    path = repeated(Path("signal.root"), scale)
    yield Case("inspect", f"{10_000 * scale:,} jets", _lundframe(f"inspect {path}"), root)
    yield Case("simulate", f"{50 * scale} jets", [*_SIMULATE, f"--jets={50 * scale}"], root)


def _batch(scale: int) -> Iterator[Case]:
    jobs, folder = 1000 * scale, Path(f"jobs_{scale}")
    job = f"options/tag_w.py --input {glob_of_copies(Path('tiny.root'), jobs)}"
    for name, arguments in {
        "run --dry-run": "",
        "bundle": f"--folder bundle_{scale}",
        "submit": f"--batch slurm --files-per-job 1 --no-submit --folder {folder}",
    }.items():
        yield Case(name, f"{jobs:,} files", _lundframe(f"{name} {job} {arguments}"), _floor("ROOT"))

    # One job runs, and half of them are given its output.
    subprocess.run([f"./{files.SCRIPT}", "--part=0"], cwd=folder, check=True, capture_output=True)
    report = json.loads((folder / files.report_of(0)).read_text())
    for number in range(2, jobs, 2):
        (folder / files.report_of(number)).write_text(json.dumps(report | {"part": number}))
        os.link(folder / files.output_of(0), folder / files.output_of(number))
    for name in ("status", "resubmit --no-submit"):
        command = ["env", f"PATH={Path.cwd()}:{os.environ['PATH']}", *_lundframe(f"{name} {folder}")]
        yield Case(name, f"{jobs:,} jobs", command, _floor("Python"))

    outputs, [record] = copies(Path("levels.root"), 10 * scale), read_metadata("levels.root").jobs
    for number, path in enumerate(outputs):
        record["inputs"][0]["id"], record["seeds"] = number, {}  # as if each had an input of its own
        interpreter.cpp().writeRecord(path, formats.JOB_RECORD, json.dumps(record))
    command = [*LUNDFRAME, "merge", *outputs, "--output=merged.root"]
    yield Case("merge", f"{len(outputs)} files", command, ("hadd", ["hadd", "-fk", "floor.root", *outputs]))


def _training(scale: int) -> Iterator[Case]:
    jets = 2 * 10_000 * scale
    samples = " ".join(f"--{name} {repeated(Path(f'{name}.root'), scale)}" for name in ("signal", "background"))
    for name, options, floor in (
        ("train likelihood", "--output model.root", _floor("ROOT")),
        ("train bdt --epochs 20", "--output model.onnx", _floor("ROOT", "xgboost")),
        ("train dnn --epochs 1", "--output model.onnx", _floor("ROOT", "torch")),
    ):
        yield Case(name, f"{jets:,} jets", _lundframe(f"{name} {samples} {options}"), floor)


def _reading(scale: int) -> Iterator[Case]:
    jets, path = 100_000 * scale, repeated(Path("scores.root"), 10 * scale)
    size, read = f"{jets:,} jets", [sys.executable, "-c", f"import lundframe; lundframe.read('{path}')"]
    with uproot.open(path) as file:
        stored = sum(branch.uncompressed_bytes for branch in file[formats.TREE].branches)
    yield Case("lundframe.read", size, read, _floor("uproot", reads=[(path, ["*"])]), 2 * stored)

    both = ["signal", "background"]
    for name, samples, columns in (
        ("evaluate roc", both, 4),
        ("evaluate sculpting", both, 5),
        ("evaluate resilience", [*both, "parton-signal", "parton-background"], 8),
    ):
        command = [*_lundframe(name), *(f"--{sample}={path}" for sample in samples)]
        floor = _floor("uproot", "matplotlib", reads=[(path, ["*_score", "Input_weight"])] * len(samples))
        # Each of four taggers has its columns of scores, weights and masses, and one at a time a curve of twenty.
        yield Case(name, size, command, floor, 8 * (4 * columns + 20) * jets)
    yield Case("evaluate maps", "", _lundframe("evaluate maps"), _floor("ROOT", "matplotlib"))
    for name in ("evaluate jet", "plot jet"):
        yield Case(name, size, _lundframe(f"{name} {path} --entry 1"), _floor("uproot", "matplotlib"))

    jets, path = 30_000 * scale, Path(f"levels_{scale}.root")
    measure(*job_command("unfolding_inputs", repeated(Path("signal.root"), 3 * scale), path, *BY_ENTRY))
    floor = _floor("uproot", reads=[(path, ["*Lund_*"])])
    yield Case("export omnifold", f"{jets:,} jets", _lundframe(f"export omnifold {path}"), floor)


def _filled(pt_bins: int, replicas: int) -> str:
    """Unfolding inputs with 200 bins in each bin of pt."""
    axes = {"angle_edges": (0, 4, 10), "edges": (-1, 5, 20), "pt_edges": (2000, 2500, pt_bins)}
    values = {axis: ",".join(map(str, even_edges(*span))) for axis, span in axes.items()} | {"replicas": str(replicas)}
    settings = " ".join(f"--set {step}.{k}={v}" for step in ("Measured", "Response") for k, v in values.items())
    path = f"sums_{pt_bins}_{replicas}.root"
    _cost(*_lundframe(f"run options/unfolding_inputs.py --input signal.root --drop * {settings} --output {path}"))
    return path


def _measuring(scale: int) -> Iterator[Case]:
    path, bins, replicas = _filled(scale, 100), 200 * scale, 100 * scale
    command = _lundframe(f"unfold {_filled(1, replicas)}")
    yield Case("unfold", f"{replicas:,} replicas", command, _floor("uproot"), 8 * 200**2 * replicas)

    # Each matrix that is read, written or drawn is there four times: its sums and squares, as bytes and as numbers.
    picture = _floor("uproot", "matplotlib")
    for name, arguments, floor, matrices in (
        ("unfold", path, _floor("uproot"), 5),
        ("unfold --hepdata", f"hepdata_{scale} {path}", _floor("uproot"), 5),
        ("export roounfold", path, _floor("uproot"), 4),
        ("export tunfold", path, _floor("uproot"), 4),
        ("plot plane", path, picture, 1),
        ("plot ratio", f"{path} other={path}", picture, 2),
        ("plot slices", f"{path} --angle 1.2 --predict 2000", picture, 1),
        ("plot response", path, picture, 2),
        ("plot purity", path, picture, 1),
        ("plot efficiency", path, picture, 1),
    ):
        yield Case(name, f"{bins:,} bins", _lundframe(f"{name} {arguments}"), floor, 4 * matrices * 8 * bins**2)


@cache
def _cost(*command: str) -> Cost:
    return measure(*command)


def _row(usual: Case, large: Case) -> list[str]:
    def figures(costs: Sequence[Cost]) -> list[str]:
        return [" → ".join(f"{c.seconds:.2f}" for c in costs), " → ".join(f"{c.megabytes:.0f}" for c in costs)]

    costs, floors = (
        [_cost(*command) for command in dict.fromkeys(map(tuple, commands))]
        for commands in ((usual.command, large.command), (usual.floor[1], large.floor[1]))
    )
    first, last = costs[0], costs[-1]
    allowed = (1 + _SLACK) * (first.megabytes + (large.bytes_needed - usual.bytes_needed) / 2**20)
    marks = {
        f"misses {_HELP_SECONDS} s": usual.name == "--help" and first.seconds > _HELP_SECONDS,
        "time grows over tenfold": last.seconds > 10 * first.seconds,
        f"memory grows beyond {allowed:.0f} MB": last.megabytes > allowed,
    }
    size = usual.size and f"{usual.size.split()[0]} → {large.size}"
    return [
        f"`{usual.name}`",
        size,
        *figures(costs),
        usual.floor[0],
        *figures(floors),
        "; ".join(filter(marks.get, marks)),
    ]


def main(samples: Path) -> None:
    sample = dijets(samples)
    with tempfile.TemporaryDirectory(dir=samples) as folder, chdir(folder):
        _prepare(sample)
        # A group's next case is made only after the last has run, so that it can use what that one wrote.
        groups = (_single, _batch, _training, _reading, _measuring)
        print_table(
            ["Command", "Size", "Seconds", "MB", "Floor", "Its seconds", "Its MB", ""],
            (_row(*cases) for group in groups for cases in zip(group(1), group(10), strict=True)),
        )
