"""Performance against resilience. Every tagger is trained on particles, and then also shown partons."""

from __future__ import annotations

import math
from typing import Any

from benchmarks.paper.study import Study
from lundframe import Define, Ecf, Jets, LundDeclusterer, SoftDrop, evaluation

_PARTICLES = ("--options", "options/lund.py", "--set", "LundJet.collection=GenJet")
#: The cuts on ln kt, in tenths. None means no cut.
_LIKELIHOOD_CUTS, _LSTM_CUTS = (None, -10, 0, 5, 10, 20), (None, -10, 0, 10)


def _scan(study: Study, lund: Any, label: str, kind: str, *options: str) -> list[Any]:
    step, cuts = ("Train", _LIKELIHOOD_CUTS) if kind == "likelihood" else ("Features", _LSTM_CUTS)
    return [
        study.tagger(
            f"{label}_{'all' if cut is None else str(cut).replace('-', 'm')}",
            lund,
            kind,
            *_PARTICLES,
            *options,
            f"--set={step}.kt_min={0 if cut is None else math.exp(cut / 10)}",
        )
        for cut in cuts
    ]


def _chain(study: Study, collection: str) -> list[Any]:
    lund = LundDeclusterer("Lund", Jets("LundJet", collection=collection))
    return [
        *_scan(study, lund, "Window", "likelihood", "--set=Train.mass_window=65,105"),
        Ecf("Ecf", SoftDrop("Loose", lund, beta=2, z_cut=0.05)),
        Define("D2Window_score", "ROOT::VecOps::Where(Loose_mass > 65 && Loose_mass < 105, -Ecf_d2, -1e30f)"),
        *_scan(study, lund, "Likelihood", "likelihood"),
        *_scan(study, lund, "Lstm", "lstm", "--entries=45000", "--epochs=8"),
        study.tagger("ParticleBdt", lund, "bdt", *_PARTICLES),
    ]


def figure_11(study: Study) -> None:
    outputs = [
        *study.outputs("resilience", _chain(study, "GenJet")),
        *study.outputs("resilience", _chain(study, "Jet"), "partons"),
    ]
    panels = {
        "fig11a": ("$65 < m < 105$ GeV", {"Likelihood": "Window_*"}, "D2Window"),
        "fig11b": ("With the full mass", {"Likelihood": "Likelihood_*", "LSTM": "Lstm_*"}, "ParticleBdt"),
    }
    for name, (title, scans, shape) in panels.items():
        w, qcd, parton_w, parton_qcd = (evaluation.read_scores(paths, [*scans.values(), shape]) for paths in outputs)
        study.show(name, evaluation.resilience(w, qcd, parton_w, parton_qcd, 0.4, scans, title))
