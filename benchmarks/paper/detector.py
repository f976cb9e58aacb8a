"""What the detector costs, and what rescaling wins back."""

from __future__ import annotations

from typing import Any, Literal

import awkward as ak
import numpy as np
from scipy.optimize import curve_fit

import lundframe
from benchmarks.paper.study import Study
from lundframe import Jets, LundDeclusterer, SoftDrop, Spra, evaluation
from lundframe.evaluation.report import written
from lundframe.plots import style
from lundframe.statistics import Estimate


def _levels() -> dict[str, tuple[Any, list[str]]]:
    """Each level's declusterer, and the options that give a training the same preprocessing."""
    detector, plain = Jets("LundJet"), ["--options", "options/lund.py"]
    variants: list[Literal["spra1", "spra2", "charged"]] = ["spra1", "spra2", "charged"]
    jets = {
        "Truth": (Jets("TruthJet", collection="GenJet"), [*plain, "--set", "LundJet.collection=GenJet"]),
        "ParticleFlow": (detector, plain),
        **{
            variant.title(): (Spra(f"{variant}Jet", detector, variant=variant), ["--set", f"Spra.variant={variant}"])
            for variant in variants
        },
    }
    return {name: (LundDeclusterer(f"{name}Lund", each), options) for name, (each, options) in jets.items()}


def _gaussian(x: Any, height: float, centre: float, width: float) -> Any:
    return height * np.exp(-0.5 * ((x - centre) / width) ** 2)


def figure_17(study: Study) -> None:
    groomers = [SoftDrop(name, lund, z_cut=0.025) for name, (lund, _) in _levels().items()]
    [[path], _] = study.outputs("masses", groomers, entries=25_000)
    events, table = lundframe.read(path), [["Level", "Peak, GeV", "Width, GeV"]]
    with style.styled():
        figure = style.new_figure()
        axes = figure.subplots()
        for name, colour in zip(_levels(), style.COLOURS, strict=False):
            mass, weight = (
                np.asarray(ak.flatten(v)) for v in ak.broadcast_arrays(events[name].mass, events.Input.weight)
            )
            sums, edges = np.histogram(mass, 120, (50, 110), weights=weight / weight.sum())
            density = sums / np.diff(edges)
            values, covariance = curve_fit(_gaussian, (edges[1:] + edges[:-1]) / 2, density, [density.max(), 80, 5])
            table.append([name, *(written(Estimate(abs(values[i]), covariance[i, i] ** 0.5)) for i in (1, 2))])
            axes.stairs(density, edges, color=colour, linewidth=1.8, label=name)
        axes.set(xlabel="mMDT mass [GeV]", ylabel="Share of the W jets per GeV", xlim=(50, 110), title="$p_t > 2$ TeV")
        axes.legend()
    study.show("fig17", evaluation.Report(figure, table))


def figure_20(study: Study) -> None:
    taggers = [study.tagger(name, lund, "likelihood", *options) for name, (lund, options) in _levels().items()]
    # The truth level has other jets than the detector, so each tagger is read by itself.
    signal, background = (
        {name: evaluation.read_scores(paths, [name])[name] for name in _levels()}
        for paths in study.outputs("levels", taggers)
    )
    study.show("fig20", evaluation.roc(signal, background, reference="Spra1", title="The likelihood, $p_t > 2$ TeV"))
