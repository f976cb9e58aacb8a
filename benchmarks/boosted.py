"""options/tag_boosted.py on anti-kt jets of radius 0.8 that its model was not trained on.

As a program, `python -m benchmarks.boosted SAMPLES` adds the figures in bins of pt to a new model's card.
"""

from __future__ import annotations

import dataclasses
import sys
import tempfile
from itertools import pairwise
from math import inf
from pathlib import Path

import onnx

from benchmarks.common import judged, print_table, simulated
from benchmarks.taggers import timed
from lundframe import Jets, LundDeclusterer, Spra, evaluation, installation, options
from lundframe.backend import interpreter
from lundframe.evaluation.report import written
from lundframe.evaluation.scores import UNSCORED, Sample, roc_of
from lundframe.tables import markdown_table

_JETS = ("--algorithm=antikt", "--radius=0.8")
_BIASES = {"ww": 4.3, "top": 5.3, "dijet": 5.5}
#: Each mean number of pile-up collisions has a sample of each of those processes.
_JETS_AND_SEEDS = {0: ((2000, 921), (2000, 922), (6000, 923)), 50: ((1000, 1012), (1000, 1014), (2000, 1011))}
_PT_EDGES = (200, 500, 1000, inf)


def _scored(*paths: Path, weighted: bool = True) -> Sample:
    job = options.load(options.find("tag_boosted"))
    with tempfile.TemporaryDirectory(dir=paths[0].parent) as folder:
        job = dataclasses.replace(job, inputs=paths, output=Path(folder, "out.root"), weight=None if weighted else ())
        return evaluation.read_scores([str(job.run().output)], extra="SoftDrop_mass", pt="LundJet_pt")


def _figures(name: str, signal: Sample, background: Sample) -> list[str]:
    roc = roc_of(name, signal, background)
    sizes = (f"{len(sample[name].score):,}" for sample in (signal, background))
    return [*sizes, f"{roc.auc:.3f} ± {roc.auc_error:.3f}", *(written(roc.rejection(each)) for each in (0.5, 0.7))]


def _above_500(w_files: list[Path], qcd_files: list[Path]) -> None:
    w, qcd = _scored(*w_files), _scored(*qcd_files)
    windowed = [evaluation.with_mass_window(sample, (65, 105)) for sample in (w, qcd)]
    rejections = [
        ("W", 120, roc_of("W", w, qcd).rejection(0.5)),
        ("TwoProng, soft-drop mass of 65 to 105 GeV", 80, roc_of("TwoProng", *windowed).rejection(0.5)),
        ("W, in the same window", 0, roc_of("W", *windowed).rejection(0.5)),
    ]
    print(f"{len(w['W'].score):,} W and {len(qcd['W'].score):,} QCD jets above 500 GeV, with no pile-up:\n")
    print_table(
        ["Score", "Rejection at 0.5"],
        (
            [name, written(found) + f" (misses {target})" * bool(found.value < target)]
            for name, target, found in rejections
        ),
    )
    print(f"The window holds {(windowed[0]['W'].score != UNSCORED).mean():.0%} of the W jets.\n")
    print("The QCD jets with a soft-drop mass of 40 to 200 GeV, at a mistag rate of 0.1:\n")
    print(evaluation.sculpting(None, qcd, mistag=0.1, mass_window=(40, 200)))


def _rows(samples: Path, pileup: int) -> list[list[str]]:
    """The events are not weighted, like those of the training, so a bin has the spectrum that --bias gives it."""
    w, top, qcd = (
        _scored(
            simulated(samples, process, jets, seed, 200, *_JETS, f"--bias={bias}", f"--pileup={pileup}"),
            weighted=False,
        )
        for (process, bias), (jets, seed) in zip(_BIASES.items(), _JETS_AND_SEEDS[pileup], strict=True)
    )
    return [
        [
            name,
            f"{low} to {high}" if high < inf else f"above {low}",
            str(pileup),
            *_figures(name, *(evaluation.in_pt_window(each, (low, high)) for each in (signal, qcd))),
        ]
        for name, signal in (("W", w), ("Top", top), ("TwoProng", w))
        for low, high in pairwise(_PT_EDGES)
    ]


def _in_bins_of_pt(samples: Path) -> str:
    heads = ["Score", "pt, GeV", "Pile-up", "Signal jets", "QCD jets", "AUC", "Rejection at 0.5", "At 0.7"]
    rows = [row for alike in zip(*(_rows(samples, each) for each in _JETS_AND_SEEDS), strict=True) for row in alike]
    return (
        "These are independent anti-kt jets of radius 0.8, and those with pile-up are PUPPI's.\n"
        f"The signal of TwoProng is W jets, with no cut on the mass.\n\n{markdown_table(heads, rows)}\n"
    )


def main(samples: Path) -> None:
    w = [simulated(samples, "ww", jets, seed, 500, *_JETS) for jets, seed in ((2000, 901), (10_000, 904))]
    qcd = [simulated(samples, "dijet", jets, seed, 500, *_JETS) for jets, seed in ((10_000, 902), (20_000, 903))]
    _above_500(w, qcd)
    print(_in_bins_of_pt(samples))
    lund = LundDeclusterer("Lund", Spra("Spra", Jets("LundJet")))
    cost = timed(
        "timeOnnxTagger", "boosted_tree", lund.apply(interpreter.root().RDataFrame("Events", str(qcd[0])).Range(1000))
    )
    print(f"The three scores take {judged(cost, 60, at_most=True)} µs per QCD jet.")


if __name__ == "__main__":
    shipped = installation.SAMPLE.with_name("boosted_tree.onnx")
    model = onnx.load(shipped)
    model.doc_string += _in_bins_of_pt(Path(sys.argv[1]))
    onnx.save(model, shipped)
