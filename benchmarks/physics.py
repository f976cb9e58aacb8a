"""Agreement with FastJet contrib and with arXiv:1807.04758 at 2 TeV, on jets that no shipped model was trained on."""

from __future__ import annotations

import tempfile
from pathlib import Path

import awkward as ak
import numpy as np

from benchmarks.common import output_of, print_table, simulated
from lundframe import Jets, Job, LikelihoodTagger, LundDeclusterer, Spra
from lundframe.evaluation.report import written
from lundframe.evaluation.scores import read_scores, roc_of
from support import files, oracle


def _agreement(path: Path) -> None:
    rows = []
    for level, name in (("", "detector"), ("Gen", "particle")):
        lund = LundDeclusterer("Lund", Jets("LundJet", collection=f"{level}Jet"))
        found = ak.flatten(output_of(path, lund, threads=2).Lund)[:100_000]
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


def main(samples: Path) -> None:
    qcd, w = simulated(samples, "dijet", 200_000, 11), simulated(samples, "ww", 50_000, 12)
    _agreement(qcd)

    tagger = LikelihoodTagger("WTag", LundDeclusterer("Lund", Spra("Spra", Jets("LundJet"))))
    with tempfile.TemporaryDirectory(dir=samples) as folder:
        jobs = (Job(chain=[tagger], inputs=[path], output=Path(folder, path.name), threads=2) for path in (w, qcd))
        roc = roc_of(tagger.name, *(read_scores([str(job.run().output)]) for job in jobs))
    print_table(
        ["W efficiency", "Lowest score", "QCD rejection"],
        ([str(e), f"{roc.threshold(e):.2f}", written(roc.rejection(e))] for e in (0.3, 0.4, 0.5, 0.6, 0.7)),
    )
