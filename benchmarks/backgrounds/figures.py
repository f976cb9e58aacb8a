"""The areas of prongs, and the Lund plane and the mass of W jets before and after each treatment of a background."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import awkward as ak
import numpy as np
from matplotlib.colors import PowerNorm
from PIL import Image

import lundframe as lf
from benchmarks.backgrounds.samples import Samples
from benchmarks.common import output_of, print_table
from lundframe.plots import style

_ANGLES, _KT = np.arange(0, 4.1, 0.4), np.arange(-3, 5.6, 0.5)


def _save(samples: Samples, figure: Any, name: str) -> None:
    style.save(figure, path := samples.folder / f"{name}.png")
    small = Image.open(path).convert("RGB").quantize(256, Image.Quantize.MAXCOVERAGE)  # for the manual
    small.save(path, optimize=True)
    print(f"Drew {path}.\n")


def figure_14(samples: Samples) -> None:
    event = lf.Jets("Event", whole_event=True)
    rho = lf.BackgroundDensity("Rho", event)
    labels: dict[Any, str] = {"cambridge": "Cambridge/Aachen jets", "antikt": "Anti-$k_t$ jets, reclustered"}
    chain = []
    for name in labels:
        found = lf.JetFinder(f"{name}Found", event, algorithm=name, radius=1, pt_min=2000)
        areas = lf.JetAreas(
            f"{name}Areas",
            lf.JetSelection(f"{name}Central", found, rapidity_max=2.5),
            event,
            ghost_area=0.003,
            rapidity_max=4.5,
        )
        chain.append(lf.AreaDeclusterer(name, areas, rho, subtract=False))
    output, edges = output_of(samples.dijets(), *chain), np.arange(0, 2.01, 0.1)
    centres = (edges[1:] + edges[:-1]) / 2
    with style.styled():
        figure = style.new_figure()
        axes = figure.subplots()
        for (name, label), colour in zip(labels.items(), style.COLOURS, strict=False):
            angle, area = (
                ak.to_numpy(ak.ravel(values)) for values in (-np.log(output[name].delta), output[name].softArea)
            )
            groups = [area[np.digitize(angle, edges) == i + 1] for i in range(len(centres))]
            mean, spread = np.array([(each.mean(), each.std()) for each in groups]).T
            axes.fill_between(centres, np.maximum(mean - spread, 1e-9), mean + spread, color=colour, alpha=0.25, lw=0)
            axes.plot(centres, mean, "o", color=colour, label=label)
        axes.plot(centres, 1.8 * np.exp(-2 * centres), "k--", lw=1, label=r"$1.8\,\Delta^2$")
        axes.set(xlabel=r"$\ln(R/\Delta)$", ylabel="Area of the softer prong", yscale="log", ylim=(0.02, 3))
        axes.set(title="QCD jets, $R = 1$, $p_t > 2$ TeV")
        axes.legend()
    _save(samples, figure, "fig14")


@dataclass(frozen=True)
class _Matched:
    """One method's jets that are nearest to the true ones."""

    emissions: Any
    mass: Any
    pt_ratio: Any


def _methods(event: Any, found: dict[str, Any], softkiller: dict[str, Any]) -> dict[str, tuple[Any, Any]]:
    """For each method, the algorithms that give its jets and their emissions."""
    rho, jets = lf.BackgroundDensity("Rho", event, rapidity_max=2.5), lf.JetFinder("Jets", event, **found)
    areas = lf.JetAreas("Areas", jets, event)
    events = {
        "SoftKiller": lf.SoftKiller("Killer", event, rapidity_max=2.5, **softkiller),
        "Constituents, event": lf.ConstituentSubtractor("Once", event, rho),
        "Constituents, iterated": lf.ConstituentSubtractor(
            "Twice", event, rho, distances=[0.15, 0.2], ghost_area=0.004
        ),
    }
    return {
        "Before": _declustered(jets),
        "Area subtraction": (lf.AreaSubtractor("Area", areas, rho), lf.AreaDeclusterer("Prongs", areas, rho)),
        "Constituents, jet": _declustered(lf.ConstituentSubtractor("InJets", areas, rho)),
    } | {label: _declustered(lf.JetFinder(f"{each.name}Jets", each, **found)) for label, each in events.items()}


def _declustered(jets: Any) -> tuple[Any, Any]:
    return jets, lf.LundDeclusterer(f"{jets.name}Lund", jets)


def _match(path: Any, truth: Any, methods: dict[str, tuple[Any, Any]]) -> dict[str, _Matched]:
    """Takes the true jets with |η| < 1.7, which stay within the range of the background's estimate."""
    output = output_of(path, truth, *(algorithm for pair in methods.values() for algorithm in pair))
    true = output[truth.name][abs(output[truth.name].eta) < 1.7]
    matched = {}
    for label, (jets, lund) in methods.items():
        a, b = ak.unzip(ak.cartesian([true, output[jets.name]], nested=True))
        distance = np.hypot(a.eta - b.eta, (a.phi - b.phi + np.pi) % (2 * np.pi) - np.pi)
        nearest = ak.mask(ak.argmin(distance, axis=2), ak.min(distance, axis=2) < 0.3)
        chosen, emissions = output[jets.name][nearest], ak.drop_none(ak.flatten(output[lund.name][nearest]), axis=0)
        matched[label] = _Matched(
            emissions, *(ak.to_numpy(ak.drop_none(ak.flatten(x))) for x in (chosen.mass, chosen.pt / true.pt))
        )
    return matched


def _draw(samples: Samples, matched: dict[str, _Matched], radius: float, title: str, name: str) -> None:
    """The planes are on the left and the mass peaks on the right. The first method is the reference."""
    reference, masses = next(iter(matched.values())), np.arange(0, 401, 10)
    columns = 3 if len(matched) == 9 else 4
    rows = -(-len(matched) // columns)
    with style.styled():
        figure = style.new_figure((15, 2.6 * rows + 1))
        left, right = figure.subfigures(1, 2, width_ratios=[1.1, 1], squeeze=False)[0]
        planes, peaks = (part.subplots(rows, columns, sharex=True, sharey=True).ravel() for part in (left, right))
        for (label, jets), plane, peak in zip(matched.items(), planes, peaks, strict=False):
            angle, kt = (
                ak.to_numpy(ak.ravel(x)) for x in (np.log(radius / jets.emissions.delta), np.log(jets.emissions.kt))
            )
            density = np.histogram2d(angle, kt, [_ANGLES, _KT])[0] / (len(jets.mass) * 0.4 * 0.5)
            mesh = plane.pcolormesh(_ANGLES, _KT, np.ma.masked_equal(density.T, 0), norm=PowerNorm(0.5, 0, 3))
            for shown, drawing in (
                (reference, {"fill": True, "color": "0.8"}),
                (jets, {"color": style.COLOURS[1], "lw": 2}),
            ):
                peak.stairs(np.histogram(np.minimum(shown.mass, 399), masses)[0] / len(shown.mass), masses, **drawing)
            for axes in (plane, peak):
                axes.set_title(label, fontsize=12)
        for panels in (planes, peaks):
            for unused in range(len(matched), len(panels)):
                panels[unused].remove()
                panels[unused - columns].tick_params(labelbottom=True)
        peaks[0].set(xticks=[0, 150, 300])
        left.colorbar(mesh, ax=planes[: len(matched)], label="Emissions per jet and unit area", extend="max", aspect=40)
        left.supxlabel(r"$\ln(R/\Delta)$"), left.supylabel(r"$\ln(k_t/\mathrm{GeV})$")
        right.supxlabel("Jet mass [GeV]; the last bin has the overflow"), right.supylabel("Share of jets")
        figure.suptitle(title)
    print_table(
        [title, "Jets", "Median mass, GeV", "Half of the interquartile range, GeV", "Median pt / true pt"],
        (
            [label, str(len(jets.mass)), f"{middle:.1f}", f"{(high - low) / 2:.1f}", f"{np.median(jets.pt_ratio):.3f}"]
            for label, jets in matched.items()
            for low, middle, high in [np.percentile(jets.mass, [25, 50, 75])]
        ),
    )
    _save(samples, figure, name)


def pileup(samples: Samples, collisions: int) -> None:
    found: dict[str, Any] = {"radius": 0.8, "pt_min": 250}
    truth, event = lf.Jets("True", collection="GenJet"), lf.Jets("Event", whole_event=True)
    weighted = lf.Jets("Weighted", whole_event=True, weight="Particle_puppiWeight")
    everything = _declustered(lf.JetFinder("All", event, **found))
    methods = _methods(
        lf.PileupTrackRemover("Primary", event, "Particle_fromPileup"), found, {"neutral_only": True, "spacing": 0.5}
    )
    methods = {
        "Before": everything,
        "Tracks removed": methods.pop("Before"),
        **methods,
        "PUPPI": _declustered(lf.JetFinder("Puppi", weighted, **found)),
    }
    matched = _match(samples.detector_ww(0), truth, {"No pile-up": everything})
    matched |= _match(samples.detector_ww(collisions), truth, methods)
    _draw(samples, matched, 0.8, f"W jets above 500 GeV in pile-up {collisions}", f"pileup{collisions}")


def heavy_ion(samples: Samples) -> None:
    truth = lf.Jets("True")
    embedded = lf.Embedding("Busy", lf.Jets("Event", whole_event=True), "Input_seed", file=str(samples.heavy_ion()))
    methods = _methods(
        lf.ParticleSelection("Central", embedded, eta_max=4), {"radius": 0.4, "pt_min": 500}, {"spacing": 0.3}
    )
    matched = _match(samples.particle_ww(), truth, {"No background": _declustered(truth), **methods})
    _draw(samples, matched, 0.4, "W jets above 1 TeV in central lead-lead events", "heavy_ion")
