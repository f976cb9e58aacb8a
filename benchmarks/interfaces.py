"""Each chain of features.py through each interface, beside a hand-written RDataFrame job with FastJet.

All run in this process, except for chain.cpp. A figure is the CPU time that further events take, without any start-up.
"""

from __future__ import annotations

import re
import subprocess
import time
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import awkward as ak

import lundframe as lf
from benchmarks import features, handwritten, inputs
from benchmarks.backgrounds.samples import Samples
from benchmarks.common import HERE, built, judged, print_table
from benchmarks.features import Feature, Input
from benchmarks.forked_jobs import return_free_memory
from lundframe.backend import interpreter
from lundframe.chain import order
from lundframe.chain.algorithm import Algorithm
from lundframe.run import preparation

#: This runs the first so many events, and returns the CPU seconds that they took.
Run = Callable[[int], float]
#: This gives the features that start at a reader.
Features = Callable[[Any], Iterable[Feature]]

_SECONDS = 0.15
_COPIED = ["run", "event", "genWeight"]
_COLUMNS: dict[str, Any] = {key: f"Particle_{key}" for key in ("pt", "eta", "phi", "mass", "charge")}
_PARTICLES = handwritten.JETS["simulated"].replace("Jet_nConstituents", "counts")


def _timed(action: Callable[[int], object]) -> Run:
    def run(events: int) -> float:
        start = time.process_time()
        action(events)
        return time.process_time() - start

    return run


def _job(feature: Feature, file: Input) -> Run:
    """The event loop of the command, as its runner starts that for each slice."""
    dropped = [f"{each.name}_*" for each in order.booked(feature.chain) if each not in feature.chain]
    settings = {"drop": dropped, **feature.settings}
    output = file.path.with_name("samples" if "samples" in settings else "job.root")
    [(job, paths)] = lf.Job(chain=feature.chain, inputs=file.path, output=output, **settings).checked_parts()
    plan = preparation.make_plan(job, opened := preparation.open_inputs(job, paths))
    return _timed(lambda events: plan.task(opened[0], range(events), str(file.path.parent), "slice").run())


def _snapshot(file: Input, book: Callable[[Any], Any], branches: list[str], varied: bool = False) -> Run:
    root = interpreter.root()
    options = root.RDF.RSnapshotOptions()
    options.fCompressionAlgorithm, options.fCompressionLevel = root.RCompressionSetting.EAlgorithm.kZSTD, 1
    options.fIncludeVariations = varied

    def run(events: int) -> None:
        frame = book(root.RDF.AsRNode(root.RDataFrame("Events", str(file.path)).Range(events)))
        frame.Snapshot("lund", str(file.path.with_name("snapshot.root")), [*_COPIED, *branches], options)

    return _timed(run)


def _applied(feature: Feature, file: Input) -> Run:
    def book(frame: Any) -> Any:
        for component in order.booked(feature.chain):
            frame = component.apply(frame)
        return frame

    columns = interpreter.texts(book(interpreter.root().RDataFrame("Events", str(file.path))).GetDefinedColumnNames())
    written = "|".join(each.name for each in feature.chain)
    branches = [column for column in columns if re.fullmatch(rf"({written})_[^_].*", column) and "__" not in column]
    return _snapshot(file, book, branches, varied=any(each.description.is_variation for each in feature.chain))


def _by_hand(feature: Feature, file: Input) -> Run:
    code = f"using namespace peers; return ofEach({_PARTICLES}, [](const auto& p) {{ return {feature.peer}; }});"
    return _snapshot(file, lambda frame: frame.Define("numbers", code), ["numbers"])


def _compiled(feature: Feature, file: Input, program: subprocess.Popen[str]) -> Run:
    lines = []
    for each in order.booked(feature.chain):
        is_reader = isinstance(each, lf.Jets)
        values = each.own_reading() if is_reader else each.located_values()  # type: ignore[attr-defined]
        lines += [["set", key, *each.properties[key].words(value)] for key, value in values.items()]
        lines.append(["step", "JetReader" if is_reader else type(each).__name__, each.name, *each.input_names])
        lines += [["write"]] * (each in feature.chain)

    def run(events: int) -> float:
        assert program.stdin
        assert program.stdout
        for words in [*lines, ["run", file.path, file.path.with_name("snapshot.root"), events]]:
            print(*words, sep="\t", file=program.stdin, flush=True)
        return float(program.stdout.readline())

    return run


def _on_arrays(feature: Feature, file: Input, *, whole_event: bool) -> Run:
    chain = order.booked(feature.chain)
    particles = ak.to_packed(file.particles[:, 0]) if whole_event else file.particles
    read = {name: file.columns[name] for each in chain for name in each.input_names if name in file.columns}

    def run(events: int) -> None:
        columns = {name: values[:events] for name, values in read.items()}
        for variation in ("", *(each.name for each in chain if each.description.is_variation)):
            lf.compute(particles[:events], feature.chain, variation=variation, **columns)

    return _timed(run)


def _events_for(run: Run, available: int) -> int:
    """As many as take about _SECONDS."""
    run(1)  # which compiles whatever the chain needs
    events, start = 20, run(1)
    while events < available and (taken := run(events) - start) < _SECONDS / 2:
        events = min(available, int(events * _SECONDS / max(taken, _SECONDS / 20)))
    return events


def _microseconds(run: Run, events: int) -> float:
    """For each further event, from a tenth of the events to all of them."""
    short, long = (min(run(count) for _ in range(2)) for count in (events // 10, events))
    return 1e6 * (long - short) / (events - events // 10)


def _peak_megabytes(run: Run, events: int) -> float:
    return_free_memory()
    Path("/proc/self/clear_refs").write_text("5")  # which resets the peak
    run(events)
    return int(re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[0]) / 1024


def _rows(of: Features, file: Input, program: subprocess.Popen[str], *, whole_event: bool) -> Iterator[list[str]]:
    stored = lf.Jets("LundJet", **_COLUMNS, pdg_id="Particle_pdgId", counts="" if whole_event else "counts")
    for feature, of_arrays in zip(of(stored), of(lf.Jets("LundJet", whole_event=whole_event)), strict=True):
        steps = [each for each in order.booked(feature.chain) if each is not stored]
        is_built_in = not feature.settings and all(isinstance(s, Algorithm) and s.runs_on_arrays() for s in steps)
        runs = [
            job := _job(feature, file),
            None if feature.settings else _applied(feature, file),
            _compiled(feature, file, program) if is_built_in else None,
            _on_arrays(of_arrays, file, whole_event=whole_event) if is_built_in else None,
        ]
        events, jets = _events_for(job, len(file.particles)), float(ak.mean(ak.num(file.particles)))
        costs = [_microseconds(run, events) / jets if run else 0 for run in runs]
        theirs = 0.0
        if feature.peer:
            theirs = _microseconds(peer := _by_hand(feature, file), _events_for(peer, len(file.particles))) / jets
        few, many = (_peak_megabytes(job, count) for count in (events // 10, events))
        cells = [f"{cost:,.1f}" if cost else "" for cost in (*costs, theirs)]
        yield [feature.name, *cells, judged(theirs / max(costs), 3) if theirs else "", f"{many - few:.0f}"]


def main(samples: Path) -> None:
    handwritten.load(interpreter.root())
    interpreter.include(HERE / "peers.h")
    events = Samples(samples)
    with (
        inputs.made_in(samples) as made,
        subprocess.Popen([built("chain")], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as program,
    ):
        groups: list[tuple[Features, Iterable[Input], str]] = [
            (partial(features.of_jets, folder=made.folder), features.jet_inputs(made), "jet"),
            (
                partial(features.of_events, minbias=events.minbias()),
                features.event_inputs(events, made.folder),
                "event",
            ),
            (features.of_ee_events, features.ee_inputs(made.folder), "event"),
        ]
        heads = ["Command", "`apply`", "C++", "Arrays", "By hand", "By hand over our slowest", "The job's growth, MB"]
        for of, files, unit in groups:
            for file in files:
                rows = _rows(of, file, program, whole_event=unit == "event")
                print_table([f"{file.name}: µs per {unit}", *heads], rows)
