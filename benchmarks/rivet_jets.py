"""Soft-drop observables and angularities against two analyses of Rivet, on the same Pythia events."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Final

import numpy as np

import lundframe as lf
from benchmarks.common import print_table
from benchmarks.rivet import in_rivets_environment, rivets_yoda, whole_events
from lundframe.measurement import read_measured
from lundframe.statistics.sample import Array

ATLAS, CMS = "ATLAS_2019_I1772062", "CMS_2021_I1920187"
_CHARGED: Final = ("charged_hadron", "electron")
# These are the bins of jet pt in CMS's analysis that the sample fills, by their numbers there.
_CMS_PT = {8: (408, 481), 9: (481, 614), 10: (614, 800)}

#: For each row of the table: our histogram, and the objects of Rivet whose sum it is.
Pairs = Iterator[tuple[str, lf.Histograms, list[str]]]


class _Rivet:
    """The histograms before Rivet normalises them."""

    def __init__(self, sample: Path) -> None:
        text = rivets_yoda(sample, ATLAS, CMS)
        blocks = re.findall(r"^BEGIN YODA_HISTO1D\S* /RAW/(\S+)\n(.*?)^END", text, re.M | re.S)
        self._blocks = dict(blocks)

    def edges(self, name: str) -> list[float]:
        return list(map(float, re.findall(r"Edges\(A1\): \[(.*)\]", self._blocks[name])[0].split(",")))

    def sums(self, name: str) -> Array:
        rows = self._blocks[name].partition("# sumW")[2].splitlines()[2:-1]
        return np.array([row.split()[0] for row in rows], float)


def _atlas(rivet: _Rivet, event: Any) -> tuple[list[Any], Pairs]:
    """The routine grooms the hardest Cambridge/Aachen jet of radius 0.8 among a jet's constituents.

    It also drops a jet whose tracks make no jet of 10 GeV, which is not done here.
    """
    visible = lf.ParticleSelection("Visible", event, eta_max=5, kinds=(*_CHARGED, "photon", "neutral_hadron"))
    found = lf.JetFinder("Found", visible, algorithm="antikt", radius=0.8, pt_min=200)
    dijet = lf.JetSelection("Dijet", found, jets_max=2, balance_max=1.5)
    central = lf.Filter("Central", "Dijet_eta.size() == 2 && All(abs(Dijet_eta) < 1.5)")
    hardest = lf.Trimming("Hardest", lf.LundDeclusterer("Whole", dijet), radius=0.8, f_cut=0.5)
    lund = lf.LundDeclusterer("Lund", hardest)

    def pairs() -> Pairs:
        for beta in range(3):
            groomed = lf.SoftDrop(f"Groomed{beta}", lund, beta=beta, z_cut=0.1, radius=1)
            rho = lf.Define(f"rho{beta}", f"pow(Groomed{beta}_mass / Dijet_axisPt, 2)")
            chain.extend([groomed, rho])
            axes: dict[str, tuple[int, tuple[Any, ...], Any]] = {
                "log₁₀ ρ²": (1, (rho,), "log10"),
                "z_g": (7, (groomed, "zg"), "none"),
                "log₁₀ r_g": (13, (groomed, "rg"), "log10"),
            }
            for label, (first, source, transform) in axes.items():
                name = f"{ATLAS}/d{first + 2 * beta:02}-x01-y01"
                histogram = lf.Histogram("x", lf.Axis(*source, edges=rivet.edges(name), transform=transform))
                filler = lf.Histograms(f"H{first}_{beta}", lund, histogram, pt_edges=[300, np.inf])
                yield f"ATLAS: {label}, β = {beta}", filler, [name]

    chain: list[Any] = [dijet, central]
    return chain, pairs()


def _cms(rivet: _Rivet, event: Any) -> tuple[list[Any], Pairs]:
    """The central and the forward jet of radius 0.8 are added up, in each bin of pt with Rivet's own edges."""
    source = Path(in_rivets_environment("rivet-config --datadir"), f"{CMS}.cc").read_text()
    tables = {int(key): int(table) for key, table in re.findall(r"\{(\d+), (\d+)\}", source)}
    found = lf.JetFinder(
        "Found", lf.ParticleSelection("Seen", event, eta_max=5), algorithm="antikt", radius=0.8, pt_min=15
    )
    dijet = lf.JetSelection("Dijet", found, jets_max=2, balance_max=1.3 / 0.7)
    pair = "ROOT::Math::PtEtaPhiMVector(Dijet_pt[{0}], Dijet_eta[{0}], Dijet_phi[{0}], Dijet_mass[{0}]).Rapidity()"
    cuts = [f"abs({pair.format(jet)}) < 1.7" for jet in (0, 1)]
    cuts.append("abs(ROOT::VecOps::DeltaPhi(Dijet_phi[0], Dijet_phi[1])) > 2")
    lund = lf.LundDeclusterer("Lund", dijet)

    def pairs() -> Pairs:
        for groomed, jets in enumerate([dijet, lf.SoftDrop("Groomed", lund, z_cut=0.1, radius=0.8)]):
            about_winner = lf.Angularities(f"Wta{groomed}", jets, axis="wta_antikt", beta=[0.5, 1], radius=0.8)
            about_sum = lf.Angularities(f"Sum{groomed}", jets, axis="e_scheme", kappa=[1, 2], beta=[0, 2], radius=0.8)
            hard = lf.Angularities(f"Hard{groomed}", lf.ParticleSelection(f"Above{groomed}", jets, pt_min=1))
            observables = {
                "multiplicity": (hard, "multiplicity"),
                "(pT^D)²": (about_sum, "kappa2_beta0"),
                "LHA": (about_winner, "kappa1_beta0p5"),
                "width": (about_winner, "kappa1_beta1"),
                "thrust": (about_sum, "kappa1_beta2"),
            }
            for number, (label, column) in enumerate(observables.items()):
                for pt_bin, span in _CMS_PT.items():
                    key = 100 + 10 * groomed + 1000 * number + 10_000 * pt_bin
                    names = [f"{CMS}/d{tables[key + side]:02}-x01-y01" for side in (1, 2)]
                    histogram = lf.Histogram("x", lf.Axis(*column, edges=rivet.edges(names[0])))
                    filler = lf.Histograms(f"H{key}", lund, histogram, pt_edges=span)
                    yield f"CMS: {'groomed ' * groomed}{label}", filler, names

    return [dijet, lf.Filter("Balanced", " && ".join(["Dijet_pt.size() == 2", *cuts]))], pairs()


def main(samples: Path) -> None:
    sample = whole_events(samples, 3000, 42, radius=0.8, hard_pt_min=400)
    rivet, output = _Rivet(sample), samples / "rivet_jets.root"
    totals: dict[str, Array] = {}
    for analysis in (_atlas, _cms):
        chain, made = analysis(rivet, lf.Jets("Event", whole_event=True))
        pairs = list(made)
        lf.Job(chain=[*chain, *(filler for _, filler, _ in pairs)], inputs=[sample], output=output, drop="*").run()
        for label, filler, names in pairs:
            ours, theirs = read_measured(f"{output}:{filler.name}/x").yields.emissions, sum(map(rivet.sums, names))
            totals[label] = totals.get(label, 0) + np.array([np.sum(theirs), ours.sum(), np.abs(ours - theirs).sum()])
    print_table(
        ["Observable", "Jets in Rivet's bins", "In lundframe's", "Sum of the bins' differences"],
        ([label, *(f"{number:,.0f}" for number in numbers)] for label, numbers in totals.items()),
    )
