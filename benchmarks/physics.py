"""Agreement with FastJet contrib and with arXiv:1807.04758 at 2 TeV, on jets that no shipped model was trained on."""

from __future__ import annotations

import tempfile
from pathlib import Path
from typing import Any

import awkward as ak
import numpy as np
from scipy.optimize import curve_fit

import lundframe
from benchmarks.common import print_table, simulated
from lundframe import Jets, Job, LikelihoodTagger, LundDeclusterer, Spra
from support import files, oracle


def _run(last: Any, path: Path) -> Any:
    with tempfile.TemporaryDirectory(dir=path.parent) as folder:
        return lundframe.read(Job(chain=[last], inputs=[path], output=Path(folder, "out.root"), threads=2).run().output)


def _agreement(path: Path) -> None:
    rows = []
    for level, name in (("", "detector"), ("Gen", "particle")):
        found = ak.flatten(_run(LundDeclusterer("Lund", Jets("LundJet", collection=f"{level}Jet")), path).Lund)[
            :100_000
        ]
        jets = ak.flatten(files.simulated(path, level, slice(100_000)))[: len(found)]
        found = found[: len(jets)]
        expected = oracle.fastjet_planes(files.momenta(jets))
        same = ak.num(found) == ak.num(expected)
        close = [
            abs(found[same][v] - expected[same][v]) <= 1e-6 * abs(expected[same][v]) + 1e-5 * (v in ("psi", "mass"))
            for v in oracle.VARIABLES
        ]
        differing = len(found) - ak.sum(np.all([ak.all(each, axis=1) for each in close], axis=0))
        rows.append([name, f"{len(found):,}", f"{ak.count(expected.kt):,}", str(differing)])
    print_table(["Level", "Jets", "Emissions", "Jets that differ from LundGenerator"], rows)


def _peak(lund: Any) -> list[str]:
    """A Gaussian fitted to the mMDT mass between 50 and 110 GeV, as for the paper's Fig. 17."""
    mass = ak.to_numpy(ak.drop_none(ak.firsts(lund.mass[lund.z > 0.025])))
    counts, edges = np.histogram(mass, 120, (50, 110))
    (_, mean, width), covariance = curve_fit(
        lambda x, height, centre, sigma: height * np.exp(-0.5 * ((x - centre) / sigma) ** 2),
        (edges[1:] + edges[:-1]) / 2,
        counts,
        [counts.max(), 80, 5],
    )
    return [f"{mean:.1f}", f"{abs(width):.2f} ± {covariance[2, 2] ** 0.5:.2f}"]


def main(samples: Path) -> None:
    qcd, w = simulated(samples, "dijet", 200_000, 11), simulated(samples, "ww", 50_000, 12)
    _agreement(qcd)

    detector = Jets("LundJet")
    levels = {"truth": Jets("LundJet", collection="GenJet"), "particle flow": detector}
    levels |= {variant: Spra("Spra", detector, variant=variant) for variant in ("spra1", "spra2", "charged")}
    print_table(
        ["Level", "mMDT W peak, GeV", "Width, GeV"],
        ([name, *_peak(ak.flatten(_run(LundDeclusterer("Lund", jets), w).Lund))] for name, jets in levels.items()),
    )

    tagger = LikelihoodTagger("WTag", LundDeclusterer("Lund", levels["spra1"]))
    signal, background = (_scores(_run(tagger, path)) for path in (w, qcd))
    rows = []
    for efficiency in (0.3, 0.4, 0.5, 0.6, 0.7):
        cut = np.quantile(signal[0], 1 - efficiency, weights=signal[1], method="inverted_cdf")
        passing = background[1][background[0] >= cut]
        rejection = background[1].sum() / passing.sum()
        rows.append(
            [
                str(efficiency),
                f"{cut:.2f}",
                f"{rejection:.0f} ± {rejection * np.linalg.norm(passing) / passing.sum():.0f}",
            ]
        )
    print_table(["W efficiency", "Lowest score", "QCD rejection"], rows)


def _scores(events: Any) -> list[Any]:
    return [ak.to_numpy(ak.flatten(values)) for values in ak.broadcast_arrays(events.WTag.score, events.Input.weight)]
