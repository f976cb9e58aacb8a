"""Each method beside FastJet's or contrib's on the same events, in CPU time and from each side's own particles."""

from __future__ import annotations

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.backgrounds.samples import Samples
from benchmarks.common import judged, output_of, print_table
from lundframe import Constituents, Embedding, Filter, Jets
from support import backgrounds

Method = Callable[[Any], Any]
_NEUTRINO = 6  # as a kind of Constituents

_EXACT: dict[str, Method] = {
    "ρ and ρ_m, grid": lambda event: event.grid(4, 0.55),
    "ρ and ρ_m, kt jets with the same ghosts": lambda event: event.kt(4, 0.4, 2, False, "same"),
    "SoftKiller": lambda event: event.softKiller(4, 0.4, False),
    "constituent subtraction": lambda event: event.subtractEvent(4, backgrounds.rules()),
    "constituent subtraction, iterated": lambda event: event.subtractEvent(
        4, backgrounds.rules([0.15, 0.2], ghost_area=0.004)
    ),
    "constituent subtraction in jets": lambda event: event.subtractJets(
        0.4, _jet_cut(event), backgrounds.rules(masses="subtracted")
    ),
    "area subtraction of jets": lambda event: event.areaSubtraction(0.4, _jet_cut(event)),
    "area subtraction of prongs": lambda event: event.prongs(0.4, _jet_cut(event)),
}
_RANDOM: dict[str, Method] = {
    "ρ, active areas, against active ones": lambda event: event.kt(4, 0.4, 2, False, "own"),
    "ρ, passive areas, against active ones": lambda event: event.kt(4, 0.4, 2, True, "own"),
    "ρ, passive areas, against Voronoi ones": lambda event: event.kt(4, 0.4, 0, True, "voronoi"),
}
_TARGETS = dict.fromkeys(["constituent subtraction", "constituent subtraction, iterated", *_RANDOM], 5)


def _events(path: Path, particles: Any, count: int) -> list[Any]:
    events = output_of(path, Filter("First", f"Input_entry < {count}"), Constituents("All", particles)).All[:, 0]
    visible = events[events.kind != _NEUTRINO]
    return [backgrounds.event(p.pt, p.eta, p.phi, np.maximum(p.mass, 0), p.charge) for p in visible]


def inputs(samples: Samples) -> dict[str, list[Any]]:
    whole = Jets("Event", whole_event=True)
    embedded = Embedding("Busy", whole, "Input_seed", file=str(samples.minbias()), events=60, poisson=True)
    chosen: list[tuple[str, Path, Any, int]] = [
        ("dijets", samples.dijets(), whole, 100),
        ("Delphes, pile-up 60", samples.detector_ww(60), whole, 100),
        ("Delphes, pile-up 200", samples.detector_ww(200), whole, 30),
        ("lead-lead", samples.heavy_ion(), whole, 6),
    ]
    if data := os.environ.get("LUNDFRAME_TEST_DATA"):
        chosen += [
            ("pp_1tev.hepmc3.gz", Path(data, "pp_1tev.hepmc3.gz"), whole, 100),
            ("ee_higgs.hepmc3.zst", Path(data, "ee_higgs.hepmc3.zst"), whole, 100),
            ("pp_1tev.hepmc3.gz in pile-up 60", Path(data, "pp_1tev.hepmc3.gz"), embedded, 30),
        ]
    return {name: _events(path, particles, count) for name, path, particles, count in chosen}


def _jet_cut(event: Any) -> float:
    """A pt in GeV that leaves an event a few jets of radius 0.4, whatever its background."""
    return float(min(3 + 0.8 * event.grid(2.5, 0.55).ours[0], 160))


def _differing(comparisons: list[Any]) -> str:
    """Events for which both sides give nothing but zeros show nothing, and so are not counted."""
    telling = [(a, b) for a, b in map(backgrounds.sides, comparisons) if a.any() or b.any()]
    same = sum(len(a) == len(b) and np.allclose(a, b, rtol=1e-5, atol=1e-5) for a, b in telling)
    return f"{len(telling) - same} of {len(telling)}"


def _area_difference(events: list[Any], algorithm: int) -> str:
    ours, theirs = np.hstack(
        [backgrounds.sides(event.areas(algorithm, 0.4, _jet_cut(event), False)) for event in events[:30]]
    )
    return f"{np.mean(ours - theirs):+.3f} ± {np.std(ours - theirs):.3f} ({len(ours)} jets)"


def agreement(samples: dict[str, list[Any]]) -> None:
    exact, random, areas = [], [], []
    for name, events in samples.items():
        results = {title: [method(event) for event in events] for title, method in (_EXACT | _RANDOM).items()}
        exact.append([name, str(len(events)), *(_differing(results[title]) for title in _EXACT)])
        rho = [np.array([(each.ours[0], each.theirs[0]) for each in results[title]]).T for title in _RANDOM]
        random.append(
            [name, f"{rho[0][1].mean():.2f}", *(f"{np.mean(a - b):+.2f} ± {np.std(a - b):.2f}" for a, b in rho)]
        )
        areas.append([name, *(_area_difference(events, algorithm) for algorithm in range(3))])
    print("Events in which any number differs by more than 1e-5:\n")
    print_table(["Sample", "Events", *_EXACT], exact)
    print("The mean and the standard deviation of lundframe's ρ less FastJet's, in GeV:\n")
    print_table(["Sample", "FastJet's ρ", *_RANDOM], random)
    print("The same for the areas of jets of radius 0.4, with different ghosts on each side:\n")
    print_table(["Sample", "Cambridge/Aachen", "kt", "anti-kt"], areas)


def speed(samples: dict[str, list[Any]]) -> None:
    times = []
    for name in ("Delphes, pile-up 60", "Delphes, pile-up 200", "lead-lead"):
        for title in (*_TARGETS, "constituent subtraction in jets", "SoftKiller"):
            results = map((_EXACT | _RANDOM)[title], samples[name])
            ours, theirs = np.median([(each.our_seconds, each.their_seconds) for each in results], axis=0)
            ratio = judged(theirs / ours, _TARGETS.get(title, 0))
            times.append([name, title, f"{1e3 * ours:.2f}", f"{1e3 * theirs:.2f}", ratio])
    print_table(["Sample", "Work", "lundframe, ms per event", "FastJet, ms per event", "Ratio"], times)
